"""Works out the table that Mini Kale's `hard` bot reads, by value iteration over the real rules.

python server/tools/make_kale_chances.py
"""

from itertools import product
from math import atan2, copysign, sqrt, tau

import numpy as np
from numpy.typing import NDArray

from playhall.games.kale.pitch import (
    BALL,
    KEEPERS,
    PLAYER,
    POWER,
    WIDTH,
    Point,
    distance,
    target_goal,
)
from playhall.games.kale.shot import RUN, trace
from playhall_server.games.kale.hard import AIMS, CHANCES, COLUMNS, FIELD, ROWS, WOBBLE, around
from playhall_server.games.kale.simple import NORMAL_SPREAD

SKILL = 0.25
"""How often the opponent is assumed to find the best shot. Otherwise it aims as `normal` does."""
SWEEPS = 60

Values = NDArray[np.float64]


def grid() -> list[Point]:
    """Return the grid's points. A point under a keeper is moved sideways until it is clear."""
    points, clear = [], BALL + PLAYER + 0.1
    for y, x in product(np.linspace(*FIELD[1], ROWS), np.linspace(*FIELD[0], COLUMNS)):
        point = float(x), float(y)
        for kx, ky in (keeper for keeper in KEEPERS if distance((x, y), keeper) < clear):
            point = kx + copysign(sqrt(clear**2 - (y - ky) ** 2), x - kx), float(y)
        points.append(point)
    return points


def aims_at_goal(ball: Point) -> Values:
    """Return the probability that `normal` picks each of `AIMS` from this point."""
    (goal_x, goal_y), shares = target_goal(0), np.zeros(len(AIMS))
    for aim_offset in np.linspace(-NORMAL_SPREAD, NORMAL_SPREAD, 57):
        turn = atan2(goal_y + aim_offset - ball[1], goal_x - ball[0]) / tau
        shares[round(turn * len(AIMS)) % len(AIMS)] += 1
    return shares / float(shares.sum())


def main() -> None:
    points = grid()
    shape = (len(points), 6, len(AIMS))
    goals, ends, shares = np.zeros(shape), np.zeros((*shape, 4), int), np.zeros((*shape, 4))
    for point, die, aim in np.ndindex(shape):
        path, scorer = trace(points[point], AIMS[aim], RUN * POWER * (die + 1))
        if scorer is None:
            near = around((WIDTH - path[-1][0], path[-1][1]))
            ends[point, die, aim], shares[point, die, aim] = zip(*near, strict=True)
        goals[point, die, aim] = scorer == 0
    simple = np.array([aims_at_goal(point) for point in points])[:, None]

    def shots(other_side: Values) -> Values:
        exact = goals + (shares * (1 - other_side)[ends]).sum(-1)
        return np.asarray(np.mean([np.roll(exact, stray, -1) for stray in WOBBLE], axis=0))

    ours = theirs = np.full(len(points), 0.5)
    for _ in range(SWEEPS):  # Take half steps, since full ones oscillate between the two sides.
        ours = (ours + shots(theirs).max(-1).mean(-1)) / 2
        replies = shots(ours)
        played = SKILL * replies.max(-1) + (1 - SKILL) * (replies * simple).sum(-1)
        theirs = (theirs + played.mean(-1)) / 2
    np.savetxt(CHANCES, (1000 * theirs).round().reshape(ROWS, COLUMNS), "%d", ",")


if __name__ == "__main__":
    main()
