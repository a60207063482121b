"""The state of a match. Distances are in the pitch's units, and speeds in units per second."""

from dataclasses import dataclass, field
from typing import Final, Literal

from playhall.games.nations.pitch import TEAM_SIZE
from playhall.games.nations.styles import Style

NOBODY: Final = -1
GESTURES: Final = 4
"""How many of the latest gestures are kept, and sent in each pose."""

Phase = Literal["lineup", "kickoff", "play", "goal", "shootout", "over"]
Outcome = Literal["flying", "goal", "saved", "blocked", "woodwork", "close", "wide"]
Intent = Literal["dribble", "pass", "through", "cutback", "lofted", "cross", "shoot"]
Flight = Intent | Literal["loose", "rebound", "missed"]
"""Why the ball is where it is. After a miss, the side that shot leaves it to the other."""
How = Literal["", "header", "distance", "through", "cutback", "cross", "rebound"]
"""What was notable about a shot, or about the pass that led to it."""
Move = Literal["kick", "header", "tackle", "dive_left", "dive_right"]
"""A movement to animate. Left is toward -y."""

MOST_BOLDNESS: Final = 0.9

NORMAL: Final = 0
PUSHING_UP: Final = 1
ALL_OUT: Final = 2


@dataclass(slots=True)
class Passing:
    """A side's counts of passes."""

    tried: int = 0
    completed: int = 0
    backward: int = 0
    lofted: int = 0
    through: int = 0
    crosses: int = 0


@dataclass(slots=True)
class Team:
    name: str
    code: str
    rating: int
    """The overall rating that spectators are shown."""
    attack: float
    defence: float
    """A contest depends on one side's attack minus the other's defence, which is its edge."""
    pace: float
    style: Style
    form: int = 0
    stance: int = NORMAL
    """How many risks it takes, because it is behind."""
    goals: int = 0
    passing: Passing = field(default_factory=Passing)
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
    """With `roam_x`, how far the player strays from the formation, to offer a pass."""
    runs_until: int = 0
    """Until this tick the player sprints to (`to_x`, `to_y`), whatever the formation does."""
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
    flight: Flight = "loose"
    passer: int = NOBODY
    """The player whose pass is under way."""
    won_at: int = 0
    """The tick at which `side` won the ball."""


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
    came_by: Flight = "loose"
    came_from: int = NOBODY
    """With `came_by`, the team-mate who passed to this player, and how."""
    dwells_until: int = 0
    """Until this tick the player keeps the ball and looks around, unless an opponent comes near."""


@dataclass(slots=True)
class Shot:
    player: int
    clock: int
    x: float
    y: float
    outcome: Outcome = "flying"
    expected: float = 0.0
    """Its expected goals: how often such a shot goes in between equal sides."""
    how: How = ""
    assist: int = NOBODY


@dataclass(slots=True)
class Gesture:
    player: int
    move: Move
    age: int = 0
    """The ticks since it began."""


@dataclass(slots=True)
class Penalty:
    """A kick of a shoot-out."""

    player: int
    outcome: Outcome = "flying"
    struck: bool = False


@dataclass(slots=True)
class Entry:
    """A line of the match feed."""

    type: str
    clock: int
    side: int
    player: int
    score: list[int]
    how: str = ""
    """For a shot or a goal, a `How`. For a penalty, its `Outcome`."""
    assist: int = NOBODY


@dataclass(slots=True)
class State:
    teams: list[Team]
    players: list[Player]
    ball: Ball = field(default_factory=Ball)
    carry: Carry | None = None
    phase: Phase = "kickoff"
    wait: int = 0
    """The ticks that are left of the line-up, a kick-off, a celebration or a penalty."""
    clock: int = 0
    """The ticks of open play so far."""
    take: int = 0
    """The number of times that the players were placed, which is the `take` of each pose."""
    restarts: int = 0
    """The side that kicks off."""
    rethink: bool = True
    """Whether the ball has changed course, so that all players must choose new positions."""
    dive_at: int = 0
    """The tick at which the keeper reacts to the shot in flight."""
    react_at: int = 0
    """The tick at which the other side reacts to the pass in flight."""
    gestures: list[Gesture] = field(default_factory=list)
    celebrating: int = NOBODY
    """The side that is celebrating."""
    close: list[tuple[int, int]] = field(default_factory=list)
    """The pairs of players who are near enough to collide before this list is next rebuilt."""
    shots: list[Shot] = field(default_factory=list)
    goals: list[list[int]] = field(default_factory=list)
    """The side and the clock of each goal."""
    scorers: list[int] = field(default_factory=list)
    """The player who scored each goal, or `NOBODY` if no shot led to it."""
    knockout: bool = False
    penalties: list[Penalty] = field(default_factory=list)
    momentum: list[float] = field(default_factory=list)
    on_the_wings: int = 0
    """The number of samples in which the ball was in the two outer fifths of the width."""
    feed: list[Entry] = field(default_factory=list)
    remarks: list[Entry] = field(default_factory=list)
    """The latest lines of the kinds that a client of rules version 1 does not know."""


def edge(state: State, attackers: int) -> float:
    """Return how much better this side attacks than the other defends."""
    return state.teams[attackers].attack - state.teams[1 - attackers].defence


def boldness(state: State, attackers: int) -> float:
    """Return a side's edge as far as it changes tactics. Beyond that, it is only more skill."""
    return clamp(edge(state, attackers), -MOST_BOLDNESS, MOST_BOLDNESS)


def squad_of(state: State, side: int) -> list[Player]:
    return state.players[TEAM_SIZE:] if side else state.players[:TEAM_SIZE]


def make_entry(state: State, kind: str, side: int, player: int = NOBODY, how: str = "") -> Entry:
    return Entry(kind, state.clock, side, player, [team.goals for team in state.teams], how)


def start_gesture(state: State, player: Player, move: Move) -> None:
    state.gestures = [*state.gestures[1 - GESTURES :], Gesture(player.number, move)]


def shot_in_flight(state: State) -> Shot | None:
    return state.shots[-1] if state.shots and state.shots[-1].outcome == "flying" else None


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
