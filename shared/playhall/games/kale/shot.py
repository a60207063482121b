"""The path of a shot. Collisions are solved exactly, so the ball cannot skip a wall or a piece."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

from playhall.games.kale.pitch import (
    BALL,
    BOTTOM,
    CENTRE,
    HALF_GOAL,
    KEEPERS,
    LEFT,
    PLAYER,
    RIGHT,
    TOP,
    Point,
)

__all__ = ["trace"]

RESTITUTION = 0.75
"""The share of its remaining run that the ball keeps after a bounce."""
RUN = 2
"""The ball runs this many times the shot's power, less what it loses in bounces."""
WOBBLE = 0.08748866352592401
"""The most that a shot strays from its aim, as the tangent of 5°."""
NET_DEPTH = 28

CONTACT = BALL + PLAYER
"""The distance between the centres of the ball and a piece that it touches."""
MOST_BOUNCES = 24
"""A ball that is wedged between pieces stops after this many. It has under a pixel left to run."""


class Path(NamedTuple):
    points: list[list[float]]
    """Each point is x, y and the run that remains after it. The last is where the ball stops."""
    scorer: int | None


def trace(start: Point, direction: Point, run: float) -> Path:
    """Follow a shot until it stops or scores. `direction` must be a unit vector."""
    return trace_among(start, direction, run, KEEPERS)


def trace_among(start: Point, direction: Point, run: float, pieces: Sequence[Point]) -> Path:
    """Follow a shot as `trace` does, with these pieces in its way instead of the two keepers."""
    (x, y), (ux, uy) = start, direction
    points = [[x, y, run]]
    while True:
        across, down = _to_wall(x, ux, LEFT, RIGHT), _to_wall(y, uy, TOP, BOTTOM)
        to_piece, piece = inf, start
        for each in pieces:
            if (away := _to_piece(x, y, ux, uy, each)) < to_piece:
                to_piece, piece = away, each
        leg = min(run, across, down, to_piece)
        x, y = x + ux * leg, y + uy * leg
        if leg == run or len(points) > MOST_BOUNCES:
            return Path([*points, [x, y, 0.0]], None)
        run -= leg
        if leg == across and abs(y - CENTRE[1]) <= HALF_GOAL:
            return Path([*points, [x, y, run], _in_net(x, y, ux, uy)], 0 if ux > 0 else 1)
        if leg == to_piece:
            nx, ny = (x - piece[0]) / CONTACT, (y - piece[1]) / CONTACT
            into = ux * nx + uy * ny
            ux, uy = ux - 2 * into * nx, uy - 2 * into * ny
        else:
            ux, uy = -ux if leg == across else ux, -uy if leg == down else uy
        run *= RESTITUTION
        points.append([x, y, run])


def _to_wall(at: float, toward: float, low: float, high: float) -> float:
    """Return how far the ball runs before it reaches a wall on one axis."""
    if not toward:
        return inf
    return max(((high - BALL if toward > 0 else low + BALL) - at) / toward, 0.0)


def _to_piece(x: float, y: float, ux: float, uy: float, piece: Point) -> float:
    """Return how far the ball runs before it hits this piece, or infinity if it misses."""
    dx, dy = piece[0] - x, piece[1] - y
    along, aside = dx * ux + dy * uy, dx * uy - dy * ux
    if along <= 0 or abs(aside) >= CONTACT:
        return inf
    return max(along - sqrt(CONTACT * CONTACT - aside * aside), 0.0)


def _in_net(x: float, y: float, ux: float, uy: float) -> list[float]:
    """Return the point in the net at which a goal comes to rest."""
    inside = HALF_GOAL - BALL
    y = min(max(y + uy * NET_DEPTH, CENTRE[1] - inside), CENTRE[1] + inside)
    return [x + (NET_DEPTH if ux > 0 else -NET_DEPTH), y, 0.0]
