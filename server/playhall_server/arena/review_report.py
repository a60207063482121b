"""The text that `playhall review` prints."""

from collections.abc import Iterator

from playhall.game import Data
from playhall.replay import Replay
from playhall.review import Review, Swing

GRAPH_WIDTH = 60
BARS = "▁▂▃▄▅▆▇█"


def report(replay: Replay, review: Review) -> Iterator[str]:
    """Yield the lines. They may hold anything that a name can."""
    names, turning = review.names, review.turning_point
    width, last = max(map(len, names)), len(review.chances) - 1
    yield "A draw." if review.winner is None else f"{names[review.winner]} won."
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
                f"the start, everyone's choices made {chosen} points, and the dice {rolled}."
            )
            for move in review.costliest(seat):
                yield from _mistake(replay, move, seat)


def _mistake(replay: Replay, move: Swing, seat: int) -> Iterator[str]:
    more = f" and {move.last - move.step} more" if move.last > move.step else ""
    yield (
        f"  Step {move.step} cost {100 * move.cost:.0f} points "
        f"(chosen {_points(move.chosen[seat])}, rolled {_points(move.rolled[seat])})."
    )
    yield f"    Played: {_action(replay.steps[move.step].action or {})}{more}"
    yield f"    Better: {'; '.join(map(_action, move.best))}"


def _action(action: Data) -> str:
    details = (
        f"{key} {value:.4g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in action.items()
        if key != "type"
    )
    return f"{action.get('type')} {', '.join(details)}".strip()


def _points(change: float) -> str:
    return f"{round(100 * change):+}"
