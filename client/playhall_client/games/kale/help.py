"""The topics of the help panel."""

from playhall_client.look import gettext

HELP = (
    (
        gettext("The aim"),
        gettext("Score five goals. L, or the TR / EN switch, changes this game’s language."),
    ),
    (
        gettext("A turn"),
        gettext(
            "The die sets your stride (12 pixels a pip) and your power (58 a pip). Walk into "
            "the ring round the ball, aim and press SHOOT, or end the turn with PASS. A shot "
            "strays up to 5°, runs twice its power, and bounces off the walls and the keepers."
        ),
    ),
    (
        gettext("Keys"),
        gettext(
            "C walks to the ball. WASD or the arrows walk, and set the aim. Q and E turn it. "
            "Space or Enter shoots, and X passes. With two at one keyboard, the right-hand team "
            "has M, the arrows, comma and full stop, Enter and Backspace."
        ),
    ),
    (
        gettext("Pointer and touch"),
        gettext(
            "Click the ball or any spot to walk there. Outside the ring, a drag walks that way. "
            "Inside it, a click sets the aim, and a drag shoots when you let go."
        ),
    ),
    (
        gettext("A tactical match"),
        gettext(
            "A turn has four moves of up to 120 pixels. A move walks your player or shifts your "
            "keeper (R, F; I, K for the right-hand team). A shot has from 3 pips up to the die "
            "plus the moves that are left (1, 2; or 9, 0). A kick-off always has 3. The ball "
            "bounces off every player. Your opponent cannot get beyond the dashed line in one "
            "turn."
        ),
    ),
)
