"""The options, state, actions and events of Mini Kale."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator
from typing_extensions import TypedDict

from playhall.game import Action, Options
from playhall.games.kale.pitch import (
    CENTRE,
    KEEPERS,
    LEAST_PIPS,
    POWER,
    STARTS,
    STEP,
    STRIDE,
    TACTICAL_MOVES,
    Point,
)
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
    tactical: bool = Field(
        default=False,
        title="Tactical",
        description="Four moves for your player and keeper. Players block. You choose the power",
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


@dataclass
class TacticalState(State):
    """The state of a match with the `tactical` option.

    It only adds fields to the classic state, so a client that lacks the option can still watch.
    """

    keepers: list[Point] = field(default_factory=lambda: list(KEEPERS))
    kick_off: bool = True
    """Whether the ball has not been kicked since the start or the last goal."""

    @property
    def moves_left(self) -> int:
        return TACTICAL_MOVES - self.moves

    @property
    def step(self) -> int:
        """The length of the longest move."""
        return STRIDE

    @property
    def pips(self) -> range:
        """The powers that a shot can have now. Each move that is left adds one to the die."""
        most = LEAST_PIPS if self.kick_off else max(self.die + self.moves_left, LEAST_PIPS)
        return range(LEAST_PIPS, most + 1)

    @property
    def power(self) -> int:
        return self.pips[-1] * POWER


def _form(state: object) -> str:
    fields = state if isinstance(state, dict) else getattr(state, "__dict__", ())
    return "tactical" if "keepers" in fields else "classic"


AnyState = Annotated[
    Annotated[State, Tag("classic")] | Annotated[TacticalState, Tag("tactical")],
    Discriminator(_form),
]


def keepers_of(state: State) -> Sequence[Point]:
    return state.keepers if isinstance(state, TacticalState) else KEEPERS


class Move(Action):
    """Walk by (dx, dy), which must be one step long. In a tactical match it may be shorter."""

    type: Literal["move"] = "move"
    dx: float
    dy: float


class Shoot(Action):
    """Shoot in the direction (dx, dy), which may have any length but zero."""

    type: Literal["shoot"] = "shoot"
    dx: float
    dy: float


class Kick(Action):
    """In a tactical match, shoot with a chosen power, in pips. `Shoot` always has the most."""

    type: Literal["kick"] = "kick"
    dx: float
    dy: float
    pips: int


class MoveKeeper(Action):
    """In a tactical match, spend a move to take your keeper to the next spot."""

    type: Literal["keeper"] = "keeper"
    direction: Literal["up", "down"]


class Pass(Action):
    type: Literal["pass"] = "pass"


KaleAction = Move | Shoot | Pass | Kick | MoveKeeper


class Moved(TypedDict):
    type: Literal["moved", "keeper_moved"]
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
