"""What the tools that fit evaluators share: a conditional logit, fitted to who won.

A game's `evaluator` module has `FEATURES`, and `sample(view)`, which returns a stage and each
seat's features. Fitting uses seeds from one million upward, so measure on others.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from playhall.replay import Replay
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME, Contenders

FIRST_SEED = 1_000_000
POSITIONS_PER_MATCH = 60
RIDGE = 0.02

Row = tuple[Contenders, int, float]
"""Each seat's features, the winner, and how many steps of its match the position stands for."""


def rows_of(module: Any, replay: Replay) -> Iterator[tuple[int, Row]]:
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


def main(key: str, replays: Iterable[Replay]) -> None:
    module: Any = import_module(f"playhall_server.games.{key}.evaluator")
    by_stage = defaultdict[int, list[Row]](list)
    for replay in replays:
        for stage, row in rows_of(module, replay):
            by_stage[stage].append(row)
    fitted = [fit(by_stage[stage], len(module.FEATURES)) for stage in range(len(by_stage))]
    lines = (
        f'  "{name}": {json.dumps([round(float(stage[n]), 3) for stage in fitted])}'
        for n, name in enumerate(module.FEATURES)
    )
    path = Path(module.__file__).with_name(EVALUATOR_FILE_NAME)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
