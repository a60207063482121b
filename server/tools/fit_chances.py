"""What the tools that fit evaluators share: a conditional logit, fitted to who won.

A game's `evaluator` module has `FEATURES`, and `sample(view)`, which returns a stage and each
seat's features.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from playhall.replay import Replay
from playhall_server.games.evaluation import Contenders

POSITIONS_PER_MATCH = 60
RIDGE = 0.02

Row = tuple[Contenders, int, float]
"""Each seat's features, the winner, and how many steps of its match the position stands for."""


def rows_of(module: Any, replay: Replay) -> Iterator[tuple[int, Row]]:
    """Yield some evenly spaced positions of a match that had a winner, each after its stage."""
    assert replay.result
    if (winner := replay.result["winner"]) is not None:
        every = -(-len(replay.steps) // POSITIONS_PER_MATCH) | 1  # Odd, to catch both turns.
        for step in replay.steps[:-1:every]:
            stage, contenders = module.sample(step.view)
            yield stage, (contenders, winner, every)


def fit(rows: list[Row], features: int) -> Any:
    """Fit a conditional logit by Newton's method."""
    seats = max(len(contenders) for contenders, _, _ in rows)
    x, playing = np.zeros((len(rows), seats, features)), np.zeros((len(rows), seats), bool)
    for row, (contenders, _, _) in enumerate(rows):
        for seat, values in enumerate(contenders):
            if values is not None:
                x[row, seat], playing[row, seat] = values, True
    won = x[np.arange(len(rows)), [winner for _, winner, _ in rows]]
    counts = np.array([count for _, _, count in rows])
    counts, weights = counts / counts.mean(), np.zeros(features)
    ridge = RIDGE * POSITIONS_PER_MATCH
    for _ in range(30):
        scores = np.where(playing, x @ weights, -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        mean = np.einsum("rs,rsf->rf", shares, x)
        spread = (x - mean[:, None]) * np.sqrt(shares * counts[:, None])[..., None]
        flat = spread.reshape(-1, features)
        gradient = counts @ (mean - won) + ridge * weights
        weights -= 0.7 * np.linalg.solve(flat.T @ flat + ridge * np.eye(features), gradient)
    return weights


def by_stage(rows: Iterable[tuple[int, Row]]) -> list[list[Row]]:
    """Group rows by the stage that comes with each, the lowest stage first."""
    groups = defaultdict[int, list[Row]](list)
    for stage, row in rows:
        groups[stage].append(row)
    return [groups[stage] for stage in sorted(groups)]
