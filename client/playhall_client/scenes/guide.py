"""What a scene supplies for its guided turn, which teaches a new player on the real board."""

from dataclasses import dataclass

from playhall_client.base.rect import Rect


@dataclass(frozen=True)
class GuideWords:
    """The words around a guided turn. A game in another language replaces them.

    `offer` has the buttons `accept` and `skip`. `waiting` is shown before the player's turn, and
    `done` after it. `again` is the label of the button that starts another.
    """

    offer: str = "New to this game? Play your first turn with a guide."
    accept: str = "Guide me"
    skip: str = "Skip"
    waiting: str = "The guide begins when it is your turn."
    done: str = "That was a whole turn. The rules are under the question mark, or F1."
    again: str = "Play a guided turn"


@dataclass(frozen=True)
class Instruction:
    """The next thing for the player to do, as a sentence in `text`."""

    text: str
    target: Rect | None = None
    """The control or the piece to highlight."""
