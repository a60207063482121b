"""The contract by which a game's views become numbers, and numbers its actions."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import SupportsIndex

from playhall.errors import ErrorCode, Invalid, Refused, quote
from playhall.game import AnyGame, Data

Features = Sequence[float] | Sequence["Features"]

HALF_SCALE = 10
"""The count that `squash` turns into 0.5."""


def squash(count: int) -> float:
    """Map a count with no upper limit onto the range from 0 to 1."""
    return count / (count + HALF_SCALE)


def one_hot(index: int, size: int) -> list[float]:
    return [float(index == each) for each in range(size)]


class Encoding(ABC):
    """A turn-based game as a learner sees it. Name a subclass in `playhall.encodings`.

    It sees only views, so it cannot show a seat anything hidden, and a bot can use it too. The
    shape of the features and the length of the mask may depend on the options and the number of
    seats, but on nothing else.
    """

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    @abstractmethod
    def features(self, view: Data, seat: int) -> Features:
        """Return the view from this seat's side, as a list or nested lists of numbers in ±1."""

    @abstractmethod
    def mask(self, view: Data) -> Sequence[bool]:
        """Return, for each index, whether the rules accept its action from the seat to move."""

    @abstractmethod
    def action(self, view: Data, index: int) -> Data:
        """Return the action that an index means for the seat to move, in a new dict."""

    def seat(self, view: Data) -> int:
        """Return the seat to move."""
        seat: int = view["seat"]
        return seat

    def is_over(self, view: Data) -> bool:
        return bool(view.get("over"))

    # The platform calls this. An encoding does not override it.

    def checked_action(self, view: Data, index: SupportsIndex) -> Data:
        """Return the action for an index, or raise `Refused` unless it is in the mask."""
        if self.is_over(view):
            raise Refused(ErrorCode.MATCH_OVER, "The match is over.")
        mask, number = self.mask(view), _whole_number(index)
        if number is None or not 0 <= number < len(mask):
            raise Invalid(
                ErrorCode.BAD_ACTION,
                f"An action is a whole number from 0 to {len(mask) - 1}, not {quote(index)}.",
            )
        action = self.action(view, number)
        if not mask[number]:
            raise Refused(
                ErrorCode.ILLEGAL,
                f"Action {number} is {action}, which is not legal now. "
                "Choose one whose action_mask is 1.",
            )
        return action


def _whole_number(value: SupportsIndex) -> int | None:
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None
