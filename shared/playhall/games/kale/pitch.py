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
_LEAST_X, _MOST_X = float(LEFT + MARGIN), float(RIGHT - MARGIN)
_LEAST_Y, _MOST_Y = float(TOP + MARGIN), float(BOTTOM - MARGIN)
STARTS: tuple[Point, Point] = ((250.0, 300.0), (750.0, 300.0))
KEEPERS: tuple[Point, Point] = ((110.0, 300.0), (890.0, 300.0))

STEP = 12
"""The length of a move, for each pip of the die."""
POWER = 58
"""The power of a shot, for each pip of the die."""
REACH = 115
"""How near the ball a player must be to shoot."""
WINNING_GOALS = 5

# The `tactical` option.
TACTICAL_MOVES = 4
STRIDE = 120
"""The longest move, whatever the die."""
CLEARANCE = 100
"""A move ends this far from the ball or more, walls allowing, so that nobody can smother it."""
KEEPER_STEP = 30
KEEPER_SPOTS = tuple(CENTRE[1] + n * KEEPER_STEP for n in range(-2, 3))
"""The values of y at which a keeper can stand."""
LEAST_PIPS = 3
"""The power of the softest shot, and of every kick-off, which therefore cannot reach a goal.

After a softer shot the shooter would stand so near the ball as to hide the whole goal.
"""


def distance(a: Point, b: Point) -> float:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return sqrt(dx * dx + dy * dy)


def unit(dx: float, dy: float) -> Point:
    """Return the unit vector in the direction (dx, dy), which must not be zero.

    The vector is scaled first, so that its square cannot overflow or underflow.
    """
    across, down = abs(dx), abs(dy)
    largest = down if down > across else across
    dx, dy = dx / largest, dy / largest
    length = sqrt(dx * dx + dy * dy)
    return dx / length, dy / length


def toward(start: Point, end: Point) -> Point:
    """Return the unit vector from one point to another, or to the right if they are the same."""
    return (1.0, 0.0) if start == end else unit(end[0] - start[0], end[1] - start[1])


def position_after_move(start: Point, dx: float, dy: float) -> Point:
    """Return where a move ends. A player stops at the margin."""
    x, y = float(start[0] + dx), float(start[1] + dy)
    return (
        _LEAST_X if x < _LEAST_X else _MOST_X if x > _MOST_X else x,
        _LEAST_Y if y < _LEAST_Y else _MOST_Y if y > _MOST_Y else y,
    )


def target_goal(seat: int) -> Point:
    """Return the middle of the goal that this seat attacks."""
    return (LEFT if seat else RIGHT), CENTRE[1]
