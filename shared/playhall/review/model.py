"""What a review has found, and what follows from that."""

from collections.abc import Sequence
from dataclasses import dataclass

from playhall.game import Data

NOTICEABLE = 0.005
"""A smaller change in a chance rounds to no percentage point, and is not worth showing."""


@dataclass(frozen=True)
class Swing:
    """What one decision, or one step that nobody decided, did to everyone's chances.

    For each seat, `chosen` and `rolled` add up to the change from before `step` to after `last`.
    """

    step: int
    """The number of its first step."""
    last: int
    seat: int | None
    chosen: Sequence[float]
    """The change in each seat's chance that the choice made."""
    rolled: Sequence[float]
    """The change in each seat's chance that the dice then made."""
    cost: float = 0.0
    """The chance to win that the player gave up against the best choice."""
    best: Sequence[Data] = ()
    """The best choice, as in `Decision.best`. It is empty if there was nothing to judge."""

    def change(self, seat: int) -> float:
        return self.chosen[seat] + self.rolled[seat]

    @property
    def size(self) -> float:
        """The largest change in anyone's chance."""
        return max(abs(self.change(seat)) for seat in range(len(self.chosen)))


@dataclass(frozen=True)
class Review:
    names: Sequence[str]
    winner: int | None
    chances: Sequence[Sequence[float]]
    """For each step from 0, each seat's or side's chance to win."""
    swings: Sequence[Swing]
    """They are in order, and each step after the setup is in exactly one."""
    accuracy: Sequence[float | None]
    """Each seat's accuracy from 0 to 100, or `None` if it made no decision."""

    @property
    def moves(self) -> list[Swing]:
        """The decisions that were judged."""
        return [swing for swing in self.swings if swing.best]

    @property
    def turning_point(self) -> Swing:
        """The largest swing toward the winner. In a draw it is the largest before the end."""
        if (winner := self.winner) is None:
            return max(self.swings[:-1] or self.swings, key=lambda swing: swing.size)
        return max(self.swings, key=lambda swing: swing.change(winner))

    def costliest(self, seat: int, count: int = 3) -> list[Swing]:
        """Return a seat's worst decisions, with the worst first."""
        own = (move for move in self.moves if move.seat == seat and move.cost >= NOTICEABLE)
        return sorted(own, key=lambda move: -move.cost)[:count]

    def biggest(self, count: int) -> list[Swing]:
        """Return the largest swings, in the order of play. One of them is the turning point."""
        turning_point = self.turning_point
        others = (s for s in self.swings if s is not turning_point and s.size >= NOTICEABLE)
        largest = sorted(others, key=lambda swing: -swing.size)[: count - 1]
        return sorted([turning_point, *largest], key=lambda swing: swing.step)

    def rolled(self, seat: int) -> float:
        """Return what all the dice of the match did to a seat's chance."""
        return sum(swing.rolled[seat] for swing in self.swings)

    def chosen(self, seat: int) -> float:
        """Return what everyone's choices did to a seat's chance. The dice did the rest."""
        return sum(swing.chosen[seat] for swing in self.swings)

    def as_json(self) -> Data:
        seats = range(len(self.names))
        return {
            "names": list(self.names),
            "chances": [_rounded(row) for row in self.chances],
            "turning_point": self.turning_point.step,
            "accuracy": [None if each is None else round(each, 1) for each in self.accuracy],
            "chosen": _rounded([self.chosen(seat) for seat in seats]),
            "rolled": _rounded([self.rolled(seat) for seat in seats]),
            "moves": [
                {
                    "step": move.step,
                    "last": move.last,
                    "seat": move.seat,
                    "cost": round(move.cost, 4),
                    "best": move.best[0],
                    "then": list(move.best[1:]),
                    "chosen": _rounded(move.chosen),
                    "rolled": _rounded(move.rolled),
                }
                for move in self.moves
            ],
        }


def _rounded(values: Sequence[float]) -> list[float]:
    return [round(value, 4) + 0.0 for value in values]  # Adding zero turns -0.0 into 0.0.
