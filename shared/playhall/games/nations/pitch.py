"""Sizes, times and the formation. The centre spot is (0, 0), and the home side attacks +x."""

from typing import Final, NamedTuple

HALF_LENGTH: Final = 24.0
HALF_WIDTH: Final = 14.0
HALF_GOAL: Final = 3.5
CROSSBAR: Final = 2.5
NET_DEPTH: Final = 2.0

BALL: Final = 0.22
"""The radius of the ball."""
BODY: Final = 0.4
"""The radius of a player."""
TOUCH: Final = BALL + BODY
"""The least distance between the centres of the ball and of a player."""
HEAD: Final = 2.0
"""A ball that is higher than this passes over an outfield player."""
MAX_X: Final = HALF_LENGTH - TOUCH - BALL - 0.05
MAX_Y: Final = HALF_WIDTH - TOUCH - BALL - 0.05
"""Players stay within these limits, so that the ball can never be trapped behind one."""

TICK: Final = 0.05
"""The length of a tick, in seconds."""
MATCH_TICKS: Final = 3600
MATCH_SECONDS: Final = 90 * 60
"""The time that the match clock shows after `MATCH_TICKS`."""


class Role(NamedTuple):
    """A position in the formation."""

    name: str
    number: int
    x: float
    y: float
    """With `x`, the role's base position, for a side that attacks +x."""
    follows: float
    """The share of the ball's movement along the pitch that the player follows."""
    joins: float
    """How much further forward the player stands when their side has the ball."""
    shooting: float
    """How willing the player is to shoot, and also how good they are at it."""


SQUAD: Final = (
    Role("goalkeeper", 1, -22.5, 0.0, 0.0, 0.0, 0.0),
    Role("centre back", 4, -14.0, -4.0, 0.42, 2.0, 0.3),
    Role("centre back", 5, -14.0, 4.0, 0.42, 2.0, 0.3),
    Role("midfielder", 8, -5.5, -7.5, 0.56, 4.0, 0.65),
    Role("midfielder", 6, -8.0, 0.0, 0.54, 3.5, 0.6),
    Role("midfielder", 10, -5.5, 7.5, 0.56, 4.0, 0.65),
    Role("wide forward", 11, 1.5, -10.0, 0.52, 6.5, 0.9),
    Role("wide forward", 7, 1.5, 10.0, 0.52, 6.5, 0.9),
    Role("striker", 9, 4.5, 0.0, 0.44, 6.0, 1.0),
)
TEAM_SIZE: Final = len(SQUAD)
"""The number of players on a side.

Players 0 to 8 are the home side's, and 9 to 17 the away side's, each in the order of `SQUAD`.
"""
KEEPER: Final = 0
STRIKER: Final = TEAM_SIZE - 1
FORWARD: Final = (1.0, -1.0)
"""The direction along x in which each side attacks."""
