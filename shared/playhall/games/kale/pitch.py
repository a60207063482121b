"""The pitch, in the pixels of a 1000x600 canvas with y downward. Seat 0 defends the left goal."""

from math import sqrt

Point = tuple[float, float]

WIDTH, HEIGHT = 1000, 600
LEFT, RIGHT, TOP, BOTTOM = 45, 955, 45, 555
CENTRE: Point = (500.0, 300.0)
HALF_GOAL = 80

BALL = 9
"""The radius of the ball."""
PLAYER = 20
"""The radius of a player or a keeper."""
MARGIN = 20
"""Players stay this far from the walls."""
STARTS: tuple[Point, Point] = ((250.0, 300.0), (750.0, 300.0))
KEEPERS: tuple[Point, Point] = ((110.0, 300.0), (890.0, 300.0))

STEP = 12
"""The length of a move, for each pip of the die."""
POWER = 58
"""The power of a shot, for each pip of the die."""
REACH = 115
"""How near the ball a player must be to shoot."""
WINNING_GOALS = 5


def distance(a: Point, b: Point) -> float:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return sqrt(dx * dx + dy * dy)


def unit(dx: float, dy: float) -> Point:
    """Return the unit vector in the direction (dx, dy), which must not be zero.

    The vector is scaled first, so that its square cannot overflow or underflow.
    """
    largest = max(abs(dx), abs(dy))
    dx, dy = dx / largest, dy / largest
    length = sqrt(dx * dx + dy * dy)
    return dx / length, dy / length


def position_after_move(start: Point, dx: float, dy: float) -> Point:
    """Return where a move ends. A player stops at the margin."""
    x = min(max(start[0] + dx, LEFT + MARGIN), RIGHT - MARGIN)
    return float(x), float(min(max(start[1] + dy, TOP + MARGIN), BOTTOM - MARGIN))


def target_goal(seat: int) -> Point:
    """Return the middle of the goal that this seat attacks."""
    return (LEFT if seat else RIGHT), CENTRE[1]
