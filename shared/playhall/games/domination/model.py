"""The game's nouns. Squares are numbered row by row, from 0 at the top left."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import BeforeValidator, Field

from playhall.game import Action, Options
from playhall.games.domination.battle import Outcome

ACTIONS = 3
ROUND_LIMIT = 40

Size = Annotated[
    Literal["4x4", "4x5", "4x6", "5x4", "5x5", "5x6", "6x4", "6x5", "6x6"],
    BeforeValidator(lambda text: "".join(str(text).lower().replace("×", "x").split())),
]


class DominationOptions(Options):
    size: Size = Field(default="5x4", title="Board", description="Columns by rows")
    fair_start: bool = Field(
        default=False, title="Fair start", description="The very first turn has one action"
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
    """Also the view: nothing is hidden."""

    width: int
    squares: list[Square]
    limit: bool
    opener: int
    seat: int
    actions_left: int
    turn: int = 1
    round: int = 1
    ends: list[int] = field(default_factory=list)
    """Where each of this turn's actions ended."""
    over: bool = False
    resigned: int | None = None

    def owned(self, seat: int) -> list[int]:
        return [n for n, square in enumerate(self.squares) if square.owner == seat]

    def armies(self, seat: int) -> int:
        return sum(square.armies for square in self.squares if square.owner == seat)

    def neighbours(self, number: int) -> list[int]:
        column = number % self.width
        beside = [number - 1] * (column > 0) + [number + 1] * (column < self.width - 1)
        around = (number - self.width, *beside, number + self.width)
        return [other for other in around if 0 <= other < len(self.squares)]

    def on_front(self, number: int) -> bool:
        """Whether it touches a square that its owner does not hold."""
        owner = self.squares[number].owner
        return any(self.squares[other].owner != owner for other in self.neighbours(number))


def square_name(number: int, width: int) -> str:
    return f"{'ABCDEF'[number % width]}{number // width + 1}"


class Send(Action):
    """All but one army go to a neighbouring square."""

    type: Literal["send"] = "send"
    source: int
    target: int


class EndTurn(Action):
    type: Literal["end_turn"] = "end_turn"


DominationAction = Send | EndTurn


class Change(TypedDict):
    square: int
    owner: int | None
    armies: int
    gained: int
    """Its armies less those that it had, whoever's they were."""


class Marched(TypedDict):
    type: Literal["expanded", "merged", "battle", "stole"]
    seat: int
    source: int
    target: int
    changes: list[Change]
    outcome: NotRequired[Outcome]
    """With `attackers` and `defenders`, the armies beforehand, only in a battle."""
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
