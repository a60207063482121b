"""Fits World DOM-ination's evaluator: on every size of board, and then near the round limit.

    cd server && python -m tools.fit_domination_chances

Few matches reach the limit, but no bot plays differently near it. So any position shows who would
have won, had the limit come a few turns later. It uses seeds from one million upward, so measure on
others.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import reload
from pathlib import Path

from playhall.replay import Replay
from playhall_server.arena.mixed import mixed_spec, record
from playhall_server.arena.runner import MatchSpec
from playhall_server.games.domination import evaluator
from playhall_server.games.domination.evaluator import LIMIT_FEATURES, LIMIT_TURNS, Situation
from tools import fit_chances
from tools.fit_chances import FIRST_SEED, Row, fit

USUAL_MATCHES, OTHER_MATCHES = 1200, 560
OTHER_SIZES = ("4x4", "4x6", "5x5", "6x6", "4x4", "6x5", "6x6")
FIRST_ROUND = 6
"""Before this round the board is still filling up, as it never is near the limit."""


def spec_of(number: int) -> MatchSpec:
    """Return one of the matches to fit to. `mixed_spec` by itself has only the usual board."""
    spec = mixed_spec("domination", FIRST_SEED + number)
    if number < USUAL_MATCHES:
        return spec
    return replace(spec, options={**spec.options, "size": OTHER_SIZES[number % len(OTHER_SIZES)]})


def rows_of(replay: Replay) -> Iterator[tuple[int, Row]]:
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


def fit_limit(replays: Iterable[Replay]) -> None:
    by_turns = defaultdict[int, list[Row]](list)
    for replay in replays:
        for turns, row in rows_of(replay):
            by_turns[turns].append(row)
    fitted = [fit(by_turns[turns], len(LIMIT_FEATURES)) for turns in sorted(by_turns)]
    lines = (
        f'  "{name}": {json.dumps([round(float(stage[n]), 3) for stage in fitted])}'
        for n, name in enumerate(LIMIT_FEATURES)
    )
    path = Path(evaluator.__file__).with_name(evaluator.LIMIT_FILE_NAME)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main(replays: Sequence[Replay]) -> None:
    fit_chances.main("domination", replays)
    reload(evaluator)  # The limit's features include the weights that were just written.
    fit_limit(replays)


if __name__ == "__main__":
    main([record(spec_of(number)) for number in range(USUAL_MATCHES + OTHER_MATCHES)])
