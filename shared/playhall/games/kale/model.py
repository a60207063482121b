"""The game's nouns: its options, state, actions and events."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, Self, TypedDict, get_args

from pydantic import BeforeValidator, Field, model_validator

from playhall.game import Action, Options
from playhall.games.kale.pitch import CENTRE, POWER, STARTS, STEP, Point
from playhall.text import fold

ClubName = Literal["Galatasaray", "Fenerbahçe", "Beşiktaş"]
CLUBS: tuple[ClubName, ...] = get_args(ClubName)

FEW_MOVES = 3
TURN_LIMIT, LAST_TURN = 200, 300


def _club(text: object) -> object:
    return next((club for club in CLUBS if fold(club) == fold(str(text).strip())), text)


Club = Annotated[ClubName, BeforeValidator(_club)]


class KaleOptions(Options):
    home: Club = Field(default="Galatasaray", title="Left club")
    away: Club = Field(default="Fenerbahçe", title="Right club")
    pitch: Literal["classic", "night"] = Field(default="classic", title="Pitch")
    moves: Annotated[bool, BeforeValidator(lambda given: str(given) == str(FEW_MOVES) or given)] = (
        Field(default=False, title="Three moves", description="Otherwise a turn has any number")
    )
    limit: bool = Field(
        default=False,
        title="Turn limit",
        description=f"After {TURN_LIMIT} turns, whoever leads wins",
    )

    @model_validator(mode="after")
    def _two_different_clubs(self) -> Self:
        if self.home == self.away:  # The model is frozen, and this is still its construction.
            object.__setattr__(self, "away", other_club(self.home))
        return self


def other_club(club: ClubName) -> ClubName:
    return CLUBS[(CLUBS.index(club) + 1) % len(CLUBS)]


@dataclass
class State:
    """Also the view: nothing is hidden."""

    clubs: list[str]
    pitch: str
    most_moves: int | None
    limit: bool
    seat: int
    die: int
    aim: Point
    """The direction of the mover's last move, or before any, toward the goal."""
    ball: Point = CENTRE
    players: list[Point] = field(default_factory=lambda: list(STARTS))
    score: list[int] = field(default_factory=lambda: [0, 0])
    moves: int = 0
    """In this turn."""
    turn: int = 1
    over: bool = False
    resigned: int | None = None

    @property
    def step(self) -> int:
        return self.die * STEP

    @property
    def power(self) -> int:
        return self.die * POWER


class Move(Action):
    """(dx, dy) must be exactly one step long."""

    type: Literal["move"] = "move"
    dx: float
    dy: float


class Shoot(Action):
    """(dx, dy) is a direction, of any length."""

    type: Literal["shoot"] = "shoot"
    dx: float
    dy: float


class Pass(Action):
    type: Literal["pass"] = "pass"


KaleAction = Move | Shoot | Pass


class Moved(TypedDict):
    type: Literal["moved"]
    seat: int
    length: int


class Shot(TypedDict):
    type: Literal["shot"]
    seat: int
    power: int
    stands: list[float]
    """Where the shooter has stepped up to."""
    path: list[list[float]]
    scorer: int | None


class Goal(TypedDict):
    type: Literal["goal"]
    seat: int
    own: bool
    score: list[int]


class TurnBegan(TypedDict):
    type: Literal["turn"]
    seat: int
    die: int


class GaveWay(TypedDict):
    type: Literal["passed", "resigned"]
    seat: int


class Ended(TypedDict):
    type: Literal["ended"]
    winner: int | None


KaleEvent = Moved | Shot | Goal | TurnBegan | GaveWay | Ended
