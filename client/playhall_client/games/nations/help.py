"""The topics of the help panel."""

from playhall_client.look import gettext, pgettext

HELP = (
    (
        gettext("A match to watch"),
        gettext(
            "Two sides of nine play by themselves. The clock counts down from 90:00, which takes "
            "three minutes at 1x. There is no half-time, the ball rebounds off the lines, and a "
            "draw stands, unless Knockout is on: then it goes to penalties."
        ),
    ),
    (
        pgettext("football", "Strength"),
        gettext(
            "A nation's rating comes from its real results. The stronger side is quicker, and "
            "passes, tackles, shoots and saves better, but every goal has to be scored on the "
            "pitch."
        ),
    ),
    (
        gettext("Style and form"),
        gettext(
            "The card before kick-off shows each side's style, its strengths and its form on the "
            "day. A side that is behind late pushes players up, and risks the counter."
        ),
    ),
    (
        gettext("Controls"),
        gettext(
            "The room's owner can pause (P), change the speed (1, 2, 4), replay the fixture, draw "
            "the next at random, or choose one in Match Setup. That applies to everyone in the "
            "room. The camera (C) is your own."
        ),
    ),
)
