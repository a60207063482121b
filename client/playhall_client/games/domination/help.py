"""The topics of the help panel."""

from playhall_client.look import gettext

HELP = (
    (
        gettext("The aim"),
        gettext("Take every square of your opponent's. The empty ones then fall to you."),
    ),
    (
        gettext("A turn"),
        gettext(
            "You have up to three actions. Each sends all but one army from a square of yours to "
            "the next one up, down, left or right: it takes an empty square, joins your own, or "
            "fights."
        ),
    ),
    (
        gettext("Battles"),
        gettext(
            "A total win takes the square with no loss, and half the time steals the weakest enemy "
            "square beside it too. A partial win takes it with half your armies. A draw changes "
            "nothing. A partial loss halves both sides, and a total loss leaves you one army."
        ),
    ),
    (
        gettext("New armies"),
        gettext(
            "At the end of your turn you gain an army for each square. They go to the front line, "
            "where your actions ended."
        ),
    ),
    (
        gettext("Controls"),
        gettext(
            "Click a square, then its neighbour. Or move the cursor with the arrows or WASD, and "
            "choose with Space or Enter. E ends the turn."
        ),
    ),
)
