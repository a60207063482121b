"""Fits World DOM-ination's evaluator: on every size of board, and then near the round limit.

    cd server && python -m tools.fit_domination_chances

Few matches reach the limit, but no bot plays differently near it. So any position shows who would
have won, had the limit come a few turns later.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import reload

from playhall.replay import Replay
from playhall_server.arena.mixed import FIRST_FITTING_SEED, mixed_spec, record
from playhall_server.arena.runner import MatchSpec
from playhall_server.games.domination import evaluator
from playhall_server.games.domination.evaluator import LIMIT_FEATURES, LIMIT_TURNS, Situation
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME, write_weights
from tools.fit_chances import Row, by_stage, fit, rows_of

USUAL_MATCHES, OTHER_MATCHES = 1200, 560
OTHER_SIZES = ("4x4", "4x6", "5x5", "6x6", "4x4", "6x5", "6x6")
FIRST_ROUND = 6
"""Before this round the board is still filling up, as it never is near the limit."""


def spec_of(number: int) -> MatchSpec:
    """Return one of the matches to fit to. `mixed_spec` by itself has only the usual board."""
    spec = mixed_spec("domination", FIRST_FITTING_SEED + number)
    if number < USUAL_MATCHES:
        return spec
    return replace(spec, options={**spec.options, "size": OTHER_SIZES[number % len(OTHER_SIZES)]})


def limit_rows_of(replay: Replay) -> Iterator[tuple[int, Row]]:
    """Yield a row for each position and each number of turns left. The mover is contender 0."""
    assert replay.result
    views = [step.view for step in replay.steps[:-1]]
    leaders: dict[int, int | None] = {}
    for view in views:
        if view["turn"] not in leaders:
            ahead = evaluator.leader(Situation.of(view).position.board)
            leaders[view["turn"]] = {1: view["seat"], -1: 1 - view["seat"]}.get(ahead)
    for view in views:
        if view["round"] >= FIRST_ROUND:
            features = evaluator.limit_features(Situation.of(view).position)
            contenders = [features, [0.0] * len(features)]
            for turns in range(1, LIMIT_TURNS + 1):
                winner = leaders.get(view["turn"] + turns, replay.result["winner"])
                if winner is not None:
                    yield turns, (contenders, int(winner != view["seat"]), 1)


def fit_and_write(name: str, features: Sequence[str], rows: Iterable[tuple[int, Row]]) -> None:
    fitted = [fit(stage, len(features)) for stage in by_stage(rows)]
    write_weights(evaluator.__file__, name, features, fitted)


def main(replays: Sequence[Replay]) -> None:
    rows = (row for replay in replays for row in rows_of(evaluator, replay))
    fit_and_write(EVALUATOR_FILE_NAME, evaluator.FEATURES, rows)
    reload(evaluator)  # The limit's features include the weights that were just written.
    rows = (row for replay in replays for row in limit_rows_of(replay))
    fit_and_write(evaluator.LIMIT_FILE_NAME, LIMIT_FEATURES, rows)


if __name__ == "__main__":
    main([record(spec_of(number)) for number in range(USUAL_MATCHES + OTHER_MATCHES)])
