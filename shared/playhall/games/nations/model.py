"""The state of a match. Distances are in the pitch's units, and speeds in units per second."""

from dataclasses import dataclass, field
from typing import Final, Literal

NOBODY: Final = -1
URGENCY: Final = 0.3
"""The edge that a side gains when it is one goal behind, and loses when it is one ahead.

Without it, fewer matches are drawn than in real football.
"""

Phase = Literal["kickoff", "play", "goal", "over"]
Outcome = Literal["flying", "goal", "saved", "blocked", "woodwork", "close", "wide"]
Intent = Literal["dribble", "pass", "chip", "shoot"]


@dataclass(slots=True)
class Team:
    name: str
    code: str
    rating: int
    """The rating that spectators are shown. It does not affect play."""
    attack: float
    defence: float
    """A contest depends on one side's attack minus the other's defence. 1 is 400 Elo points."""
    pace: float
    goals: int = 0
    nearest: int = 0
    """The number of samples in which one of its players was nearest to the ball."""
    chaser: int = NOBODY
    """The player who is going for the ball."""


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
    """The speed for each unit of distance to go. A higher value makes the player brake later."""
    roam_x: float = 0.0
    roam_y: float = 0.0
    """With `roam_x`, the offset of the player's own run from their place in the formation."""
    busy_until: int = 0
    """The player cannot play the ball before this tick, after a kick or a lost tackle."""


@dataclass(slots=True)
class Ball:
    x: float = 0.0
    y: float = 0.0
    height: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    rise: float = 0.0
    """The vertical speed."""
    side: int = 0
    """The side that last had possession."""
    receiver: int = NOBODY
    """The player that a pass is meant for."""


@dataclass(slots=True)
class Carry:
    """A player's possession of the ball. The ball moves round the player, never through them."""

    player: int
    ux: float
    uy: float
    """With `ux`, the unit vector from the player to the ball."""
    lead: float
    """The distance from the player to the ball."""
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
    """The ticks that are left of a kick-off or a celebration."""
    clock: int = 0
    """The ticks of open play so far."""
    take: int = 0
    """The number of kick-offs so far, which is the `take` of each pose."""
    restarts: int = 0
    """The side that kicks off."""
    rethink: bool = True
    """Whether the ball has changed course, so that all players must choose new positions."""
    dive_at: int = 0
    """The tick at which the keeper reacts to the shot in flight."""
    close: list[tuple[int, int]] = field(default_factory=list)
    """The pairs of players who are near enough to collide before this list is next rebuilt."""
    shots: list[Shot] = field(default_factory=list)
    goals: list[list[int]] = field(default_factory=list)
    """The side and the clock of each goal."""
    momentum: list[float] = field(default_factory=list)
    feed: list[Entry] = field(default_factory=list)


def edge(state: State, attackers: int) -> float:
    """Return how much better this side attacks than the other defends, given the score."""
    us, them = state.teams[attackers], state.teams[1 - attackers]
    lead = us.goals - them.goals
    return us.attack - them.defence + (-lead * URGENCY if abs(lead) == 1 else 0.0)


def shot_in_flight(state: State) -> Shot | None:
    return state.shots[-1] if state.shots and state.shots[-1].outcome == "flying" else None


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
