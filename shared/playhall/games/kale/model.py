"""The options, state, actions and events of Mini Kale."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, Self, TypedDict, get_args

from pydantic import BeforeValidator, Field, model_validator

from playhall.game import Action, Options
from playhall.games.kale.pitch import CENTRE, POWER, STARTS, STEP, Point
from playhall.text import fold

ClubName = Literal["Galatasaray", "Fenerbahçe", "Beşiktaş"]
CLUBS: tuple[ClubName, ...] = get_args(ClubName)

MOVE_LIMIT = 3
"""The number of moves in a turn, when the `moves` option limits them."""
TURN_LIMIT = 200
"""With the `limit` option, whoever leads after this many turns wins."""
LAST_TURN = 300
"""With the `limit` option, a match that is still level after this many turns is a draw."""


def _canonical_club(text: object) -> object:
    return next((club for club in CLUBS if fold(club) == fold(str(text).strip())), text)


Club = Annotated[ClubName, BeforeValidator(_canonical_club)]
MovesLimited = Annotated[
    bool, BeforeValidator(lambda given: str(given) == str(MOVE_LIMIT) or given)
]
"""A boolean that also accepts the number of moves as true."""


class KaleOptions(Options):
    home: Club = Field(default="Galatasaray", title="Left club")
    away: Club = Field(default="Fenerbahçe", title="Right club")
    pitch: Literal["classic", "night"] = Field(default="classic", title="Pitch")
    moves: MovesLimited = Field(
        default=False, title="Three moves", description="Otherwise a turn has any number"
    )
    limit: bool = Field(
        default=False,
        title="Turn limit",
        description=f"After {TURN_LIMIT} turns, whoever leads wins",
    )

    @model_validator(mode="after")
    def _two_different_clubs(self) -> Self:
        if self.home == self.away:
            # The model is frozen, but it is still being constructed.
            object.__setattr__(self, "away", other_club(self.home))
        return self


def other_club(club: ClubName) -> ClubName:
    return CLUBS[(CLUBS.index(club) + 1) % len(CLUBS)]


@dataclass
class State:
    """The state of a match. It is also the view, since nothing is hidden."""

    clubs: list[str]
    pitch: str
    most_moves: int | None
    limit: bool
    seat: int
    die: int
    aim: Point
    """The direction of this turn's last move. Before the first move, it points at the goal."""
    ball: Point = CENTRE
    players: list[Point] = field(default_factory=lambda: list(STARTS))
    score: list[int] = field(default_factory=lambda: [0, 0])
    moves: int = 0
    """The number of moves in this turn so far."""
    turn: int = 1
    over: bool = False
    resigned: int | None = None

    @property
    def step(self) -> int:
        """The length of a move in this turn."""
        return self.die * STEP

    @property
    def power(self) -> int:
        return self.die * POWER


class Move(Action):
    """Walk by (dx, dy), which must be exactly one step long."""

    type: Literal["move"] = "move"
    dx: float
    dy: float


class Shoot(Action):
    """Shoot in the direction (dx, dy), which may have any length but zero."""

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
    """The position at which the shooter stands after stepping up to the ball."""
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


class PassedOrResigned(TypedDict):
    type: Literal["passed", "resigned"]
    seat: int


class Ended(TypedDict):
    type: Literal["ended"]
    winner: int | None


KaleEvent = Moved | Shot | Goal | TurnBegan | PassedOrResigned | Ended
