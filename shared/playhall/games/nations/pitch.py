"""Sizes, times and the formation. The centre spot is (0, 0), and the home side attacks +x."""

from typing import Final, NamedTuple

HALF_LENGTH: Final = 24.0
HALF_WIDTH: Final = 14.0
HALF_GOAL: Final = 3.5
CROSSBAR: Final = 2.5
NET_DEPTH: Final = 2.0
BOX_LINE: Final = 16.6
HALF_BOX: Final = 8.4
PENALTY_SPOT: Final = 18.8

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
    shooting: float
    """How willing the player is to shoot, and also how good they are at it."""


SQUAD: Final = (
    Role("goalkeeper", 1, -22.5, 0.0, 0.0),
    Role("centre back", 4, -14.0, -4.0, 0.5),
    Role("centre back", 5, -14.0, 4.0, 0.5),
    Role("midfielder", 8, -5.5, -7.5, 0.8),
    Role("midfielder", 6, -8.0, 0.0, 0.7),
    Role("midfielder", 10, -5.5, 7.5, 0.8),
    Role("wide forward", 11, 1.5, -10.0, 0.9),
    Role("wide forward", 7, 1.5, 10.0, 0.9),
    Role("striker", 9, 4.5, 0.0, 1.0),
)
TEAM_SIZE: Final = len(SQUAD)
"""The number of players on a side.

Players 0 to 8 are the home side's, and 9 to 17 the away side's, each in the order of `SQUAD`.
"""
KEEPER: Final = 0
CENTRE_BACKS: Final = (1, 2)
HOLDING_MIDFIELDER: Final = 4
MIDFIELDERS: Final = (3, HOLDING_MIDFIELDER, 5)
WIDE_FORWARDS: Final = (6, 7)
STRIKER: Final = 8
FORWARD: Final = (1.0, -1.0)
"""The direction along x in which each side attacks.

Times a side's `FORWARD`, x and y become its own coordinates, `up` and `across`, in which it always
attacks toward +`up`.
"""


def in_box(up: float, across: float) -> bool:
    """Return whether a point is in the penalty box that a side attacks."""
    return up > BOX_LINE and -HALF_BOX < across < HALF_BOX
