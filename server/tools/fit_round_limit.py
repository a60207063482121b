"""Fits World DOM-ination's chances in the last turns before the round limit.

    cd server && python -m tools.fit_round_limit MATCHES

Run it after `fit_chances.py`, whose weights it builds on. Few matches reach the limit, but no bot
plays differently near it. So any position shows who would have won, had the limit come a few turns
later. It uses seeds from one million upward, so measure on others.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from playhall.replay import Replay
from playhall_server.arena.mixed import mixed_spec, record
from playhall_server.games.domination import evaluator
from playhall_server.games.domination.evaluator import LIMIT_FEATURES, LIMIT_TURNS, Situation
from tools.fit_chances import FIRST_SEED, Row, fit

FIRST_ROUND = 6
"""Before this round the board is still filling up, as it never is near the limit."""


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


def main(replays: Iterable[Replay]) -> None:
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


if __name__ == "__main__":
    seeds = range(FIRST_SEED, FIRST_SEED + int(sys.argv[1]))
    main(record(mixed_spec("domination", seed)) for seed in seeds)
