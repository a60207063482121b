"""Estimates the mover's chance of winning from a board."""

from functools import lru_cache
from math import log
from typing import NamedTuple

from playhall.games.domination import battle
from playhall_server.games.evaluation import chance, read_weights

Board = list[int]
"""Each square's armies: the mover's positive, the other side's negative."""
Grid = tuple[tuple[int, ...], ...]
"""Each square's neighbours."""

WEIGHTS = read_weights(__file__)
"""The weights for 0, 1 and 2 actions left. With 0, the new armies are already on the board."""
LONG_RUN = 5
"""A stack of this size can take a weak square with every action of a turn."""


class Side(NamedTuple):
    """One side's features. The field names, with a prefix, are the keys in `weights.json`.

    Counts of squares are shares of the board, and counts of armies are shares of all armies.
    """

    squares: float
    log_squares: float
    armies: float
    log_armies: float
    largest: float
    at_the_front: float
    best_odds: float
    second_odds: float
    best_kill: float
    second_kill: float
    run: float
    room: float
    exposed: float


FEATURES = ("constant", *(f"{who}_{name}" for who in ("our", "their") for name in Side._fields))


def win_chance(board: Board, grid: Grid, actions_left: int) -> float:
    return chance(WEIGHTS[actions_left], features(board, grid))


def features(board: Board, grid: Grid) -> tuple[float, ...]:
    total = sum(map(abs, board))
    return (1, *_side(board, grid, total), *_side([-armies for armies in board], grid, total))


def _side(board: Board, grid: Grid, total: int) -> Side:
    squares = armies = largest = front = run = room = exposed = 0
    odds, kills = [0.0, 0.0], [0.0, 0.0]
    for number, here in enumerate(board):
        if here <= 0:
            continue
        squares += 1
        armies += here
        if here == 1:
            for other in grid[number]:
                if board[other] < 0:
                    exposed += 1
                    break
            continue
        best = kill = 0.0
        soft = 0
        for other in grid[number]:
            if (there := -board[other]) > 0:
                taking, gain = _attack(here, there)
                best, kill = max(best, taking), max(kill, gain)
            soft += 0 <= there <= 1
            room += not there
        largest = max(largest, here)
        if soft:
            run = max(run, min(here, LONG_RUN) - 1)
        if best:
            front += here - 1
            odds.append(best)
            kills.append(kill)
    odds.sort()
    kills.sort()
    size = len(board)
    return Side(
        squares / size, log(squares), armies / total, log(armies), largest / total, front / total,
        odds[-1], odds[-2], kills[-1] / total, kills[-2] / total, run / LONG_RUN, room / size,
        exposed / size,
    )  # fmt: skip


@lru_cache(1 << 14)
def _attack(attackers: int, defenders: int) -> tuple[float, float]:
    """Return the chance of taking the square, and the expected armies killed minus those lost."""
    gain = 0.0
    for outcome, odds in battle.chances(attackers, defenders).items():
        left = battle.after(outcome, attackers, defenders)
        theirs = -left.target if left.taken else left.target
        gain += odds * (left.source - attackers + defenders - theirs)
    return battle.chance_of_taking(attackers, defenders), gain
