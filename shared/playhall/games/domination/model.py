"""The options, state, actions and events of World DOM-ination.

Squares are numbered row by row, from 0 at the top left.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Literal, NotRequired

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from playhall.game import Action, Options
from playhall.games.domination.battle import Outcome

ACTIONS_PER_TURN = 3
"""The number of actions in a turn."""
ROUND_LIMIT = 40

Size = Annotated[
    Literal["4x4", "4x5", "4x6", "5x4", "5x5", "5x6", "6x4", "6x5", "6x6"],
    BeforeValidator(lambda text: "".join(str(text).lower().replace("×", "x").split())),
]


class DominationOptions(Options):
    size: Size = Field(default="5x4", title="Board", description="Columns by rows")
    fair_start: bool = Field(
        default=False,
        title="Fair start",
        description="The opener wins most matches. This gives their first turn one action.",
        json_schema_extra={"featured": True},
    )
    limit: bool = Field(
        default=False,
        title="Round limit",
        description=f"After {ROUND_LIMIT} rounds, most squares wins",
    )


@dataclass
class Square:
    owner: int | None = None
    armies: int = 0


@dataclass
class State:
    """The state of a match. It is also the view, since nothing is hidden."""

    width: int
    squares: list[Square]
    limit: bool
    opener: int
    """The seat that moved first."""
    seat: int
    actions_left: int
    turn: int = 1
    round: int = 1
    ends: list[int] = field(default_factory=list)
    """The square on which each of this turn's actions ended."""
    over: bool = False
    resigned: int | None = None

    def owned(self, seat: int) -> list[int]:
        return [n for n, square in enumerate(self.squares) if square.owner == seat]

    def armies(self, seat: int) -> int:
        return sum(square.armies for square in self.squares if square.owner == seat)

    def neighbours(self, number: int) -> list[int]:
        return list(grid(self.width, len(self.squares))[number])

    def on_front(self, number: int) -> bool:
        """Return whether the square is beside one that its owner does not hold."""
        squares = self.squares
        owner = squares[number].owner
        return any(
            squares[other].owner != owner for other in grid(self.width, len(squares))[number]
        )


@cache
def grid(width: int, squares: int) -> tuple[tuple[int, ...], ...]:
    """Return the neighbours of each square of a board, in rising order."""

    def neighbours(number: int) -> tuple[int, ...]:
        column = number % width
        beside = [number - 1] * (column > 0) + [number + 1] * (column < width - 1)
        return tuple(n for n in (number - width, *beside, number + width) if 0 <= n < squares)

    return tuple(neighbours(number) for number in range(squares))


def square_name(number: int, width: int) -> str:
    return f"{'ABCDEF'[number % width]}{number // width + 1}"


class Send(Action):
    """Send all but one army from a square to a neighbouring square."""

    type: Literal["send"] = "send"
    source: int
    target: int


class EndTurn(Action):
    type: Literal["end_turn"] = "end_turn"


DominationAction = Send | EndTurn


class Change(TypedDict):
    """The new contents of a square."""

    square: int
    owner: int | None
    armies: int
    gained: int
    """The change in the number of armies on the square, whoever owned them."""


class Marched(TypedDict):
    type: Literal["expanded", "merged", "battle", "stole"]
    seat: int
    source: int
    target: int
    changes: list[Change]
    outcome: NotRequired[Outcome]
    """Only a battle has this, and `attackers` and `defenders`, which are the armies before it."""
    attackers: NotRequired[int]
    defenders: NotRequired[int]


class Recruited(TypedDict):
    type: Literal["recruited"]
    seat: int
    changes: list[Change]


class TurnBegan(TypedDict):
    type: Literal["turn"]
    seat: int
    round: int


class Resigned(TypedDict):
    type: Literal["resigned"]
    seat: int


class Ended(TypedDict):
    type: Literal["ended"]
    winner: int | None
    capped: bool


DominationEvent = Marched | Recruited | TurnBegan | Resigned | Ended
