"""Who wins a match of Mini Kale, as far as the score and the turn can tell.

Each pairing of strengths scores goals at its own two rates. The score so far says how likely each
pairing is, so a quick 3-0 counts for more than its three goals.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from playhall.games.kale.model import LAST_TURN, TURN_LIMIT
from playhall.games.kale.pitch import WINNING_GOALS

Pair = tuple[float, float]
"""A number for each seat."""
Score = tuple[int, int]


class Race(NamedTuple):
    pairings: Sequence[Pair]
    """The goals that each seat scores in a turn, for equally likely pairings of strengths."""
    sharpness: float
    """The power to which the odds are raised, since one goal is not independent of the last."""


def last_turn(score: Score) -> int:
    """Return the turn after which the limit would end a match with this score."""
    return LAST_TURN if score[0] == score[1] else TURN_LIMIT


def is_over(score: Score, turn: int, limit: bool) -> bool:
    """Return whether a match with this score ends before this turn."""
    return WINNING_GOALS in score or (limit and turn > last_turn(score))


def outlook(race: Race, score: Score, turn: int, limit: bool) -> Pair:
    """Return each seat's chance to win from the start of this turn, with neither better placed.

    If the match would have ended before this turn, its winner has 1.
    """
    home, away = score
    if is_over(score, turn, limit):
        return float(home > away), float(away > home)
    fits = [home * log(a) + away * log(b) - (turn - 1) * (a + b) for a, b in race.pairings]
    likeliest = max(fits)
    odds = [exp(fit - likeliest) for fit in fits]
    clock, first, second = turn if limit else None, 0.0, 0.0
    for (a, b), likelihood in zip(race.pairings, odds, strict=True):
        first += likelihood * _wins(a + b, a / (a + b), home, away, clock)
        second += likelihood * _wins(a + b, b / (a + b), away, home, clock)
    decided = (first + second) / sum(odds)
    first, second = (max(each, 0) ** race.sharpness for each in (first, second))
    return decided * first / (first + second), decided * second / (first + second)


def _wins(rate: float, share: float, ours: int, theirs: int, turn: int | None) -> float:
    """Return the chance of a side that scores this share of the goals. `None` means no limit."""
    most = 2 * WINNING_GOALS - 1 - ours - theirs
    outright, _ = _after_goals(share, ours, theirs, most)
    if turn is None:
        return outright
    golden_goal = share * (1 - exp(-rate * (LAST_TURN - max(turn - 1, TURN_LIMIT))))
    mean = rate * max(TURN_LIMIT + 1 - turn, 0)
    chance, exactly, more = 0.0, exp(-mean), 1.0
    for goals in range(most):  # The number of goals before the limit has a Poisson distribution.
        ahead, level = _after_goals(share, ours, theirs, goals)
        chance += exactly * (ahead + level * golden_goal)
        exactly, more = exactly * mean / (goals + 1), more - exactly
    return chance + more * outright


@lru_cache(maxsize=16384)
def _after_goals(share: float, ours: int, theirs: int, goals: int) -> tuple[float, float]:
    """Return the chances of being ahead and of being level, after at most this many more goals."""
    if not goals or WINNING_GOALS in (ours, theirs):
        return float(ours > theirs), float(ours == theirs)
    scored = _after_goals(share, ours + 1, theirs, goals - 1)
    conceded = _after_goals(share, ours, theirs + 1, goals - 1)
    ahead, level = (share * a + (1 - share) * b for a, b in zip(scored, conceded, strict=True))
    return ahead, level
