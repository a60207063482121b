"""Fits Mini Kale's evaluator to matches between bots of mixed levels.

    python server/tools/fit_kale_chances.py

For each form of the game it counts the goals per turn of every pairing of levels, and finds the
weights that best predict who scores next, and then the sharpness that best predicts who wins.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import log

import numpy as np

from playhall.game import Data
from playhall.games.kale import Kale
from playhall.games.kale.model import State
from playhall.replay import Replay, StepRecord
from playhall_server.arena.mixed import FIRST_FITTING_SEED, mixed_spec, record
from playhall_server.games.kale.features import FEATURES, Position, features, form_of
from playhall_server.games.kale.forecast import FITTED, Fit, Forecast
from playhall_server.games.kale.race import Race

SEEDS = range(FIRST_FITTING_SEED, FIRST_FITTING_SEED + 2600)
RIDGE = 1e-4
TD_LAMBDA = 0.6
"""The lambda of TD(lambda): the share of a turn's target that is left to the turns after the next.

At 1 the target is simply who scored next, which is too noisy to tell similar shots apart.
"""
SWEEPS = 25
SHARPNESSES = [n / 20 for n in range(14, 33)]
STEPS_PER_SAMPLE = 61

Pairing = tuple[str, str]
"""The level of a side, and that of its opponent."""

_RULES = Kale()


@dataclass
class Tally:
    """What the matches of one form have shown."""

    goals: Counter[Pairing] = field(default_factory=Counter)
    turns: Counter[Pairing] = field(default_factory=Counter)
    rows: list[Sequence[float]] = field(default_factory=list)
    """The features at the start of each turn."""
    movers: list[Pairing] = field(default_factory=list)
    scored: list[int] = field(default_factory=list)
    """For each row, 1 if the mover scored in that turn, -1 if it conceded, and otherwise 0."""
    samples: list[tuple[State, int]] = field(default_factory=list)
    """Some states, each with the winner of its match."""

    def add(self, levels: Sequence[str], replay: Replay) -> None:
        steps, pairings = replay.steps, [(levels[0], levels[1]), (levels[1], levels[0])]
        for pairing, goals in zip(pairings, steps[-1].view["score"], strict=True):
            self.goals[pairing] += goals
            self.turns[pairing] += steps[-1].turn
        if replay.result and (winner := replay.result["winner"]) is not None:
            sampled = steps[len(self.samples) % STEPS_PER_SAMPLE : -1 : STEPS_PER_SAMPLE]
            self.samples += ((_RULES.load(step.view), winner) for step in sampled)
        goals_at = [n for n, step in enumerate(steps) if _scorer(step) is not None]
        for before, step in pairwise(steps[: max(goals_at, default=0) + 1]):
            if not before.view["moves"]:
                state = _RULES.load(before.view)
                self.rows.append(features(Position.of(state), (state.die,)))
                self.movers.append(pairings[state.seat])
                self.scored.append(0)
            if (scorer := _scorer(step)) is not None:
                self.scored[-1] = 1 if scorer == step.seat else -1

    def fit(self) -> Data:
        rates, weights = self._rates(), self._weights()

        def likelihood(sharpness: float) -> float:
            fit = Fit(Race(list(rates.values()), sharpness), list(weights.values()))
            total = 0.0
            for state, winner in self.samples:
                now = Forecast(fit, (state.score[0], state.score[1]), state.turn, state.limit)
                total += log(now.chances(Position.of(state), (state.die,))[winner] + 1e-6)
            return total

        return {"rates": rates, "sharpness": max(SHARPNESSES, key=likelihood), "weights": weights}

    def _rates(self) -> Data:
        rate = {pairing: self.goals[pairing] / self.turns[pairing] for pairing in self.turns}
        return {f"{a} {b}": [round(rate[a, b], 5), round(rate[b, a], 5)] for a, b in sorted(rate)}

    def _weights(self) -> Data:
        """Fit by least squares, with a term for each gap in levels, which the score stands for."""
        gaps = sorted({(a, b) for a, b in self.movers if a < b})
        stronger = [
            [(mover == gap) - (mover[::-1] == gap) for gap in gaps] for mover in self.movers
        ]
        x = np.hstack([self.rows, stronger])
        ridge = RIDGE * len(x) * np.eye(x.shape[1])
        solver, edges = np.linalg.solve(x.T @ x + ridge, x.T), np.zeros(len(x))
        for _ in range(SWEEPS):
            fitted = solver @ self._targets(edges.tolist())
            edges = x @ fitted
        return {name: round(float(fitted[n]), 3) for n, name in enumerate(FEATURES)}

    def _targets(self, edges: Sequence[float]) -> list[float]:
        """Return what each turn was worth to its mover: its goal, or minus the next one's worth."""
        targets, following = [], 0.0
        for goal, edge in zip(reversed(self.scored), reversed(edges), strict=True):
            targets.append(target := goal or -following)
            following = TD_LAMBDA * target + (1 - TD_LAMBDA) * edge
        return targets[::-1]


def _scorer(step: StepRecord) -> int | None:
    return next((event["seat"] for event in step.events if event["type"] == "goal"), None)


def main(matches: Iterable[tuple[Sequence[str], Replay]]) -> None:
    tallies = defaultdict[str, Tally](Tally)
    for levels, replay in matches:
        tallies[form_of(_RULES.load(replay.steps[0].view))].add(levels, replay)
    fits = {form: tallies[form].fit() for form in sorted(tallies)}
    FITTED.write_text(json.dumps(fits, indent=2) + "\n")


if __name__ == "__main__":
    specs = (mixed_spec("kale", seed) for seed in SEEDS)
    main((spec.seats, record(spec)) for spec in specs)
