"""What a scene supplies for its guided turn, which teaches a new player on the real board."""

from dataclasses import dataclass

from playhall.i18n import gettext
from playhall_client.base.rect import Rect


@dataclass(frozen=True)
class GuideWords:
    """The words around a guided turn. A game may replace any of them.

    `offer` has the buttons `accept` and `skip`. `waiting` is shown before the player's turn, and
    `done` after it. `again` is the label of the button that starts another.
    """

    offer: str = gettext("New to this game? Play your first turn with a guide.")
    accept: str = gettext("Guide me")
    skip: str = gettext("Skip")
    waiting: str = gettext("The guide begins when it is your turn.")
    done: str = gettext("That was a whole turn. The rules are under the question mark, or F1.")
    again: str = gettext("Play a guided turn")


@dataclass(frozen=True)
class Instruction:
    """The next thing for the player to do, as a sentence in `text`."""

    text: str
    target: Rect | None = None
    """The control or the piece to highlight."""
