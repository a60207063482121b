"""Fits the weights of AtWar Mini's evaluator, including those for the rounds before the limit.

    cd server && python -m tools.fit_atwar_chances 800

Hardly any match reaches the limit. So each match is also used as if the limit had come early, which
is sound because no bot plays for the limit. No weight may be negative, since that could make a
review praise the loss of an army.
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

from playhall.games.atwar import AtWar
from playhall.games.atwar.model import ROUND_LIMIT
from playhall.replay import Replay
from playhall_server.arena.mixed import FIRST_FITTING_SEED, mixed_spec, record
from playhall_server.games.atwar import evaluator
from playhall_server.games.atwar.chances import FEATURES, LAST_ROUNDS
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME, write_weights
from tools.fit_chances import Row, by_stage, fit, rows_of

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


def fit_without_negatives(rows: list[Row]) -> list[float]:
    """Fit the weights, and leave out the feature with the most negative one until there is none."""
    kept = list(range(len(FEATURES)))
    while True:
        narrowed: list[Row] = [
            ([values and [values[n] for n in kept] for values in contenders], winner, count)
            for contenders, winner, count in rows
        ]
        if (weights := fit(narrowed, len(kept))).min() >= 0:
            return [weights[kept.index(n)] if n in kept else 0.0 for n in range(len(FEATURES))]
        del kept[weights.argmin()]


def main(replays: Iterable[Replay]) -> None:
    rows = (row for replay in with_early_limits(replays) for row in rows_of(evaluator, replay))
    fitted = [fit_without_negatives(stage) for stage in by_stage(rows)]
    write_weights(evaluator.__file__, EVALUATOR_FILE_NAME, FEATURES, fitted)


if __name__ == "__main__":
    seeds = range(FIRST_FITTING_SEED, FIRST_FITTING_SEED + int(sys.argv[1]))
    main(record(mixed_spec("atwar", seed)) for seed in seeds)
