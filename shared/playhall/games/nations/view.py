"""The types of what a client is sent: the view, and the events."""

from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from playhall.games.nations.model import How, Outcome, Phase
from playhall.games.nations.styles import Style

Side = Literal[0, 1]


class NationsEvent(TypedDict):
    """Something that happened. Players 0 to 8 are the home side's, and 9 to 17 the away side's."""

    type: Literal[
        "kickoff", "restart", "shot", "goal", "saved", "blocked", "woodwork", "close", "wide",
        "push_up", "all_out", "shootout", "next_penalty", "penalty", "full_time",
    ]  # fmt: skip
    clock: int
    """The ticks of open play so far. The 90 minutes are 3600 of them."""
    side: Literal[-1, 0, 1]
    """The side that did it, with 0 for home. At full time it is the winner, or -1 for a draw."""
    player: int
    """The player who did it, or -1."""
    score: tuple[int, int]
    how: How | Outcome
    """What was notable about a shot or a goal, or how a penalty ended."""
    assist: int
    """The player whose pass led to the shot, or -1."""


class TeamView(TypedDict):
    name: str
    code: str
    rating: int
    """The overall rating, from 1 to 99."""
    ratings: tuple[int, int, int]
    """The ratings for attack, defence and pace, with the day's form."""
    style: Style
    form: int
    """The form on the day, in points of rating."""


class ShotView(NamedTuple):
    side: Side
    clock: int
    x: int
    """With `y`, where the shot was taken, in tenths of a unit."""
    y: int
    outcome: Outcome


class GoalView(NamedTuple):
    side: Side
    clock: int


class PassCount(NamedTuple):
    completed: int
    tried: int


class PenaltyView(NamedTuple):
    player: int
    outcome: Outcome


class NationsView(TypedDict):
    """The score and the statistics. Each pair has the home side first. Positions are in poses."""

    teams: tuple[TeamView, TeamView]
    score: tuple[int, int]
    clock: int
    """The ticks of open play so far. The 90 minutes are 3600 of them."""
    phase: Phase
    restarts: Side
    """The side that kicks off."""
    possession: tuple[int, int]
    """Each side's share, in percent."""
    shots: list[ShotView]
    goals: list[GoalView]
    momentum: list[int]
    """Which side has pressed in each three minutes so far. The home side's pressure is positive."""
    feed: list[NationsEvent]
    """The latest kick-offs, chances, goals and the final whistle, with the oldest first."""
    remarks: list[NationsEvent]
    """The latest changes of stance and events of the shoot-out, with the oldest first."""
    scorers: list[int]
    """The player who scored each goal, or -1 if no shot led to it."""
    expected: list[int]
    """The expected goals of each shot, in hundredths."""
    passes: tuple[PassCount, PassCount]
    stances: tuple[int, int]
    """How many risks each side takes: 0 as usual, 1 when it pushes up, and 2 when all out."""
    knockout: bool
    """Whether a draw goes to a shoot-out."""
    penalties: list[PenaltyView]
    """The kicks of the shoot-out."""
