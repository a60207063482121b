"""Fits the football evaluator's rates of goals and of scored penalties to simulated matches.

python server/tools/fit_goal_rates.py [MATCHES]
"""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from playhall.game import Data
from playhall.games.nations import pool
from playhall.games.nations.engine.play import ALL_OUT_AT, PUSH_UP_AT
from playhall.games.nations.pitch import MATCH_TICKS, TEAM_SIZE
from playhall.lookahead import new_match
from playhall_server.arena.mixed import FIRST_FITTING_SEED
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME
from playhall_server.games.nations import evaluator

MATCHES = 1700
CLOSE_GAP = 150
"""Every other match is between nations whose Elo ratings differ by less than this."""
RIDGE = 1.0

Row = tuple[Sequence[float], int, float]
"""A side's features, the goals that it scored, and the matches or kicks that it had for them."""


def final_view(seed: int) -> Data:
    rng = Random(seed)
    home = rng.choice(pool.nations())
    others = [nation for nation in pool.nations() if nation != home]
    close = [nation for nation in others if abs(nation.elo - home.elo) < CLOSE_GAP]
    away = rng.choice(close if seed % 2 and close else others)
    match = new_match("nations", 0, {"home": home.name, "away": away.name, "knockout": True}, seed)
    while not match.result:
        match.tick()
    return match.view()


def spells(view: Data) -> Iterator[Row]:
    """Yield two rows for each spell of play in which the score and the stances did not change."""
    goals = view["goals"]
    clocks = sorted({0, PUSH_UP_AT, ALL_OUT_AT, MATCH_TICKS, *(clock for _, clock in goals)})
    for start, end in pairwise(clocks):
        for side in (0, 1):
            lead = sum(1 if by == side else -1 for by, clock in goals if clock <= start)
            strength = evaluator.Strength.of(view["teams"], side)
            features = evaluator.goal_features(strength, lead, start)
            yield features, goals.count([side, end]), (end - start) / MATCH_TICKS


def kicks(view: Data) -> Iterator[Row]:
    for player, outcome in view["penalties"]:
        strength = evaluator.Strength.of(view["teams"], player // TEAM_SIZE)
        yield evaluator.penalty_features(strength), outcome == "goal", 1.0


def fit(rows: list[Row]) -> list[float]:
    """Fit a Poisson regression by Newton's method."""
    x, goals, exposure = (np.array(column, float) for column in zip(*rows, strict=True))
    weights = np.zeros(x.shape[1])
    for _ in range(60):
        expected = exposure * np.exp(x @ weights)
        gradient = x.T @ (expected - goals) + RIDGE * weights
        curvature = (x.T * expected) @ x + RIDGE * np.eye(len(weights))
        weights -= 0.5 * np.linalg.solve(curvature, gradient)
    return [round(float(weight), 3) for weight in weights]


def main(views: Iterable[Data]) -> None:
    played = list(views)
    fitted = {
        name: dict(zip(features, fit([row for v in played for row in rows(v)]), strict=True))
        for name, features, rows in (
            ("goal", evaluator.GOAL_FEATURES, spells),
            ("penalty", evaluator.PENALTY_FEATURES, kicks),
        )
    }
    path = Path(evaluator.__file__).with_name(EVALUATOR_FILE_NAME)
    path.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else MATCHES
    main(map(final_view, range(FIRST_FITTING_SEED, FIRST_FITTING_SEED + count)))
