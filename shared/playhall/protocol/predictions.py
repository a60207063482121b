"""What a server sends about viewers' predictions, in a room or in a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Pick(NamedTuple):
    pairing: int
    """The pairing's number in a tournament, and 0 in a room."""
    winner: str | None
    """The name of a side, or `None` for a draw."""


class Votes(NamedTuple):
    """How many viewers made one pick."""

    pairing: int
    winner: str | None
    viewers: int


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """A row of the points table."""

    player: str
    name: str
    points: int = 0
    """One for each right prediction, and one for each win of an adopted competitor."""
    made: int = 0
    """How many of their predictions have been settled."""
    adopted: str | None = None


@dataclass(frozen=True, kw_only=True)
class PredictionTable:
    leaders: list[Predictor]
    """The first few rows, with the most points first."""
    votes: list[Votes]
    """The picks for the latest match or round that has begun. Until then they are hidden."""
    sides: Sequence[str] = ()
    """In a room, the sides of the next match, for as long as it can be predicted."""


@dataclass(frozen=True, kw_only=True)
class OwnPredictions:
    """Your own picks and points, which are sent to nobody else."""

    type: Literal["predicted"] = "predicted"
    room: str
    picks: Sequence[Pick] = ()
    """The picks that have not been settled."""
    row: Predictor | None = None
