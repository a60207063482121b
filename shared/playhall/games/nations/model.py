"""The state of a match. Distances are in the pitch's units, and speeds in units a second."""

from dataclasses import dataclass, field
from typing import Final, Literal

NOBODY: Final = -1
URGENCY: Final = 0.3
"""A side that is one goal behind tries harder, and the other eases off. Without this, fewer matches
are drawn than in life."""

Phase = Literal["kickoff", "play", "goal", "over"]
Outcome = Literal["flying", "goal", "saved", "blocked", "woodwork", "close", "wide"]
Intent = Literal["dribble", "pass", "chip", "shoot"]


@dataclass(slots=True)
class Team:
    name: str
    code: str
    rating: int
    """For show."""
    attack: float
    defence: float
    """A contest turns on one side's attack less the other's defence. 1 is 400 points of Elo."""
    pace: float
    goals: int = 0
    nearest: int = 0
    """How many samples found one of its players closest to the ball."""
    chaser: int = NOBODY


@dataclass(slots=True)
class Player:
    number: int
    """The index in `State.players`."""
    side: int
    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    to_x: float = 0.0
    to_y: float = 0.0
    pace: float = 0.0
    haste: float = 2.0
    """Speed for each unit still to go. The higher it is, the later the player slows down."""
    roam_x: float = 0.0
    roam_y: float = 0.0
    """A run of the player's own, away from the anchor."""
    busy_until: int = 0
    """The tick before which the player cannot play the ball, after a kick or a lost duel."""


@dataclass(slots=True)
class Ball:
    x: float = 0.0
    y: float = 0.0
    height: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    rise: float = 0.0
    side: int = 0
    """Who touched it last."""
    receiver: int = NOBODY
    """Whom a pass is meant for."""


@dataclass(slots=True)
class Carry:
    """The ball at someone's feet. It moves round them, and so never through them."""

    player: int
    ux: float
    uy: float
    """The direction from the player to the ball."""
    lead: float
    decide_at: int
    intent: Intent = "dribble"
    aim_x: float = 0.0
    aim_y: float = 0.0
    receiver: int = NOBODY


@dataclass(slots=True)
class Shot:
    player: int
    clock: int
    x: float
    y: float
    outcome: Outcome = "flying"


@dataclass(slots=True)
class Entry:
    """A line of the match feed."""

    type: str
    clock: int
    side: int
    player: int
    score: list[int]


@dataclass(slots=True)
class State:
    teams: list[Team]
    players: list[Player]
    ball: Ball = field(default_factory=Ball)
    carry: Carry | None = None
    phase: Phase = "kickoff"
    wait: int = 0
    """Ticks until a kick-off or a celebration is over."""
    clock: int = 0
    """Ticks of play."""
    take: int = 0
    """Counts the kick-offs."""
    restarts: int = 0
    """The side that kicks off."""
    rethink: bool = True
    """Whether the ball has changed course, so that everyone reacts at once."""
    dive_at: int = 0
    """When the keeper reacts to the shot in flight."""
    close: list[tuple[int, int]] = field(default_factory=list)
    """The pairs of players who may bump before the next think."""
    shots: list[Shot] = field(default_factory=list)
    goals: list[list[int]] = field(default_factory=list)
    """The side and the clock of each."""
    momentum: list[float] = field(default_factory=list)
    feed: list[Entry] = field(default_factory=list)


def edge(state: State, attackers: int) -> float:
    """How much better this side attacks than the other defends, as the score stands."""
    us, them = state.teams[attackers], state.teams[1 - attackers]
    lead = us.goals - them.goals
    return us.attack - them.defence + (-lead * URGENCY if abs(lead) == 1 else 0.0)


def shot_in_flight(state: State) -> Shot | None:
    return state.shots[-1] if state.shots and state.shots[-1].outcome == "flying" else None


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
