"""Mini Kale's `hard` bot. Its play in a tactical match is in `hard_tactical`.

It simulates a shot in every direction, and takes the one that is best on average over the shot's
wobble. A shot is valued by its chance of a goal, and by where it leaves the ball if it misses.

`chances.csv` holds the chance, in thousandths, that the other side scores next if it is to move
with the ball at each point of a grid, attacking to the right. It is written by
`server/tools/make_kale_chances.py`.
"""

from functools import cache
from math import cos, sin, tau
from pathlib import Path
from random import Random

from playhall.game import Data
from playhall.games.kale.pitch import BALL, BOTTOM, LEFT, POWER, RIGHT, TOP, WIDTH, Point
from playhall.games.kale.shot import RUN, trace
from playhall_server.games.kale.hard_tactical import hard_tactical
from playhall_server.games.kale.positions import tactical_state

CHANCES = Path(__file__).with_name("chances.csv")
COLUMNS, ROWS = 46, 26
FIELD = (LEFT + BALL, RIGHT - BALL), (TOP + BALL, BOTTOM - BALL)
"""The ranges of x and y in which the centre of the ball can be."""
AIMS = [(cos(tau * n / 180), sin(tau * n / 180)) for n in range(180)]
WOBBLE = range(-2, 3)
"""The offsets in `AIMS`, from the chosen aim, that a shot may stray to."""


def hard(view: Data, legal: list[Data], rng: Random) -> Data:
    if state := tactical_state(view):
        return hard_tactical(state)
    if not any(action["type"] == "shoot" for action in legal):
        return legal[0]  # This is the move toward the ball, or a pass if no move is left.
    (x, y), mirrored = view["ball"], view["seat"] == 1
    ball, run = (WIDTH - x if mirrored else x, y), RUN * POWER * view["die"]
    worth = [_worth(ball, aim, run) for aim in AIMS]
    best = max(range(len(AIMS)), key=lambda n: sum(worth[(n + k) % len(AIMS)] for k in WOBBLE))
    dx, dy = AIMS[best]
    return {"type": "shoot", "dx": -dx if mirrored else dx, "dy": dy}


def _worth(ball: Point, aim: Point, run: float) -> float:
    """Return the chance of scoring next after this shot, for a side that attacks to the right."""
    path, scorer = trace(ball, aim, run)
    if scorer is not None:
        return 1 - scorer
    return 1 - table_chance((WIDTH - path[-1][0], path[-1][1]))


def table_chance(ball: Point) -> float:
    """Return the table's chance that a side scores next, if it shoots to the right from here."""
    chances = _chances()
    return sum(share * chances[n] for n, share in around(ball))


def around(ball: Point) -> list[tuple[int, float]]:
    """Return the four grid points around the ball, as row-major indexes with bilinear weights."""
    (column, right), (row, down) = (
        divmod(min(max((at - low) / (high - low), 0), 1 - 1e-9) * (count - 1), 1)
        for at, (low, high), count in zip(ball, FIELD, (COLUMNS, ROWS), strict=True)
    )
    first = int(row * COLUMNS + column)
    return [
        (first, (1 - right) * (1 - down)),
        (first + 1, right * (1 - down)),
        (first + COLUMNS, (1 - right) * down),
        (first + COLUMNS + 1, right * down),
    ]


@cache
def _chances() -> list[float]:
    return [int(cell) / 1000 for cell in CHANCES.read_text("ascii").replace(",", " ").split()]
