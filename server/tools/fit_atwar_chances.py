"""Fits the weights of AtWar Mini's evaluator, including those for the rounds before the limit.

    cd server && python -m tools.fit_atwar_chances 800

Hardly any match reaches the limit. So each match is also used as if the limit had come early, which
is sound because no bot plays for the limit. Unlike `fit_chances.py`, this allows no negative
weight, which could make a review praise the loss of an army.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from playhall.games.atwar import AtWar
from playhall.games.atwar.model import ROUND_LIMIT
from playhall.replay import Replay
from playhall_server.arena.mixed import mixed_spec, record
from playhall_server.games.atwar import evaluator
from playhall_server.games.atwar.chances import FEATURES, LAST_ROUNDS
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME
from tools.fit_chances import FIRST_SEED, Row, fit, rows_of

EARLY_LIMITS = (10, 18)


def cut_short(replay: Replay, limit: int) -> Replay:
    """Return the last rounds of a match as they would have been if round `limit` were the 100th."""
    rules, result, steps = AtWar(), replay.result, []
    for step in replay.steps:
        if (rounds_left := limit - step.view["round"]) <= max(LAST_ROUNDS):
            steps.append(step._replace(view=step.view | {"round": ROUND_LIMIT - rounds_left}))
        if rounds_left < 0:
            ended = rules.result(rules.load(step.view | {"over": True}))
            assert ended
            result = ended.as_data()
            break
    return replace(replay, steps=[*steps[:-1], *(s._replace(result=result) for s in steps[-1:])])


def with_early_limits(replays: Iterable[Replay]) -> Iterator[Replay]:
    for replay in replays:
        yield replay
        yield from (cut for limit in EARLY_LIMITS if (cut := cut_short(replay, limit)).steps)


def fit_without_negatives(rows: list[Row]) -> dict[str, float]:
    """Fit the weights, and leave out the feature with the most negative one until there is none."""
    kept = list(range(len(FEATURES)))
    while True:
        narrowed: list[Row] = [
            ([values and [values[n] for n in kept] for values in contenders], winner, count)
            for contenders, winner, count in rows
        ]
        if (weights := fit(narrowed, len(kept))).min() >= 0:
            return {FEATURES[n]: round(float(w), 3) for n, w in zip(kept, weights, strict=True)}
        del kept[weights.argmin()]


def main(replays: Iterable[Replay]) -> None:
    by_stage = defaultdict[int, list[Row]](list)
    for replay in with_early_limits(replays):
        for stage, row in rows_of(evaluator, replay):
            by_stage[stage].append(row)
    fitted = [fit_without_negatives(by_stage[stage]) for stage in range(len(by_stage))]
    lines = (f'  "{f}": {json.dumps([stage.get(f, 0.0) for stage in fitted])}' for f in FEATURES)
    path = Path(evaluator.__file__).with_name(EVALUATOR_FILE_NAME)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    seeds = range(FIRST_SEED, FIRST_SEED + int(sys.argv[1]))
    main(record(mixed_spec("atwar", seed)) for seed in seeds)
