"""The review's answer to "Was it me or the dice?"."""

from typing import NamedTuple

from playhall.i18n import gettext

CLEARLY = 0.1
"""Dice or choices count as having gone against the result if they did so by this much."""


class _Answer(NamedTuple):
    """One answer for each subject, since a verb may have to agree with it."""

    others: str
    you: str
    you_and_others: str


_WON = {
    "choices": _Answer(
        gettext("The choices. {name} won in spite of bad dice."),
        gettext("The choices. You won in spite of bad dice."),
        gettext("The choices. You and {name} won in spite of bad dice."),
    ),
    "dice": _Answer(
        gettext("The dice. {name} won in spite of the worse choices."),
        gettext("The dice. You won in spite of the worse choices."),
        gettext("The dice. You and {name} won in spite of the worse choices."),
    ),
    "mostly choices": _Answer(
        gettext("Mostly the choices. {name} won, and the dice mattered less."),
        gettext("Mostly the choices. You won, and the dice mattered less."),
        gettext("Mostly the choices. You and {name} won, and the dice mattered less."),
    ),
    "mostly dice": _Answer(
        gettext("Mostly the dice. {name} won with good rolls."),
        gettext("Mostly the dice. You won with good rolls."),
        gettext("Mostly the dice. You and {name} won with good rolls."),
    ),
    "both": _Answer(
        gettext("Both. {name} won by the choices and by the dice alike."),
        gettext("Both. You won by the choices and by the dice alike."),
        gettext("Both. You and {name} won by the choices and by the dice alike."),
    ),
}
_LOST = {
    "choices": _Answer(
        gettext("The choices. {name} lost in spite of good dice."),
        gettext("The choices. You lost in spite of good dice."),
        gettext("The choices. You and {name} lost in spite of good dice."),
    ),
    "dice": _Answer(
        gettext("The dice. {name} lost in spite of the better choices."),
        gettext("The dice. You lost in spite of the better choices."),
        gettext("The dice. You and {name} lost in spite of the better choices."),
    ),
    "mostly choices": _Answer(
        gettext("Mostly the choices. {name} lost, and the dice mattered less."),
        gettext("Mostly the choices. You lost, and the dice mattered less."),
        gettext("Mostly the choices. You and {name} lost, and the dice mattered less."),
    ),
    "mostly dice": _Answer(
        gettext("Mostly the dice. {name} lost with bad rolls."),
        gettext("Mostly the dice. You lost with bad rolls."),
        gettext("Mostly the dice. You and {name} lost with bad rolls."),
    ),
    "both": _Answer(
        gettext("Both. {name} lost by the choices and by the dice alike."),
        gettext("Both. You lost by the choices and by the dice alike."),
        gettext("Both. You and {name} lost by the choices and by the dice alike."),
    ),
}


def me_or_the_dice(name: str, chosen: float, rolled: float, *, won: bool, you: bool = False) -> str:
    """Say what decided one side's match, given what choices and dice did to its chance.

    If the side includes `you`, then `name` is only its other players, and may be empty.
    """
    answer = _WON[_cause(chosen, rolled)] if won else _LOST[_cause(-chosen, -rolled)]
    if you and not name:
        return answer.you
    return (answer.you_and_others if you else answer.others).format(name=name)


def _cause(chosen: float, rolled: float) -> str:
    """Take what the choices and the dice did towards the result."""
    if rolled <= -CLEARLY:
        return "choices"
    if chosen <= -CLEARLY:
        return "dice"
    if chosen >= 2 * rolled:
        return "mostly choices"
    return "mostly dice" if rolled >= 2 * chosen else "both"
