"""What `playhall review` prints."""

import json
import sys
from collections.abc import Iterator

from rich.console import Console
from rich.progress import Progress

from playhall.game import winners_of
from playhall.replay import Replay
from playhall.review import Review, Swing, review_match
from playhall.text import printable
from playhall_client.look import Cast, find_installed
from playhall_client.profile.preferences import Preferences

GRAPH_WIDTH = 60
BARS = "▁▂▃▄▅▆▇█"


def print_review(replay: Replay, *, as_json: bool) -> None:
    quiet = not sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=quiet) as progress:
        bar = progress.add_task("Reviewing", total=1)
        review = review_match(replay, lambda share: progress.update(bar, completed=share))
    if as_json:
        print(json.dumps(review.as_json()))
    else:
        print(*map(printable, _lines(replay, review)), sep="\n")


def _lines(replay: Replay, review: Review) -> Iterator[str]:
    names, turning = review.names, review.turning_point
    width, last = max(map(len, names)), len(review.chances) - 1
    winners = [names[seat] for seat in winners_of(replay.result or {})]
    yield f"{' and '.join(winners)} won." if winners else "A draw."
    yield ""
    yield f"Chances to win, from step 0 to step {last}:"
    rows = [review.chances[round(last * n / (GRAPH_WIDTH - 1))] for n in range(GRAPH_WIDTH)]
    for seat, name in enumerate(names):
        bars = (BARS[min(int(row[seat] * len(BARS)), len(BARS) - 1)] for row in rows)
        yield f"  {name:{width}}  {''.join(bars)}"
    gainer = max(range(len(names)), key=turning.change) if review.winner is None else review.winner
    before, after = (review.chances[n][gainer] for n in (turning.step - 1, turning.last))
    yield ""
    yield (
        f"The turning point is step {turning.step}, where {names[gainer]} went from {before:.0%} "
        f"to {after:.0%}."
    )
    for seat, accuracy in enumerate(review.accuracy):
        if accuracy is not None:
            chosen, rolled = _points(review.chosen(seat)), _points(review.rolled(seat))
            yield ""
            yield (
                f"{names[seat]}: accuracy {accuracy:.0f}. From {review.chances[0][seat]:.0%} at "
                f"the start, everyone's choices made {chosen}, and the dice {rolled}."
            )
            for move in review.costliest(seat):
                yield from _mistake(replay, move, seat)


def _mistake(replay: Replay, move: Swing, seat: int) -> Iterator[str]:
    game, look = find_installed(replay.header.game)
    cast = Cast(replay.header.names, None, Preferences.load()[0].games.get(game.key, {}))
    before, *steps = replay.steps[move.step - 1 : move.last + 1]
    yield (
        f"  Step {move.step} cost {move.cost:.1%} "
        f"(chosen {_points(move.chosen[seat])}, rolled {_points(move.rolled[seat])})."
    )
    yield f"    Played: {look.describe([step.action or {} for step in steps], before.view, cast)}"
    yield f"    Better: {look.describe(move.best, before.view, cast)}"


def _points(change: float) -> str:
    return f"{round(100 * change):+}%"
