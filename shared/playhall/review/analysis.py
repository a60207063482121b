"""Reviews a replay with its game's evaluator."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from playhall.catalog import games, not_installed
from playhall.errors import PlayhallError, quote
from playhall.i18n import gettext
from playhall.match import RESIGN
from playhall.replay import Replay, StepRecord
from playhall.review.evaluator import Evaluator, evaluators
from playhall.review.model import Review, Swing
from playhall.variants import header_version

LEAST_WEIGHT = 0.02
"""How much a decision counts toward accuracy in a decided match. In an even one it counts 1."""


def why_no_review(replay: Replay) -> str | None:
    """Return why a replay cannot be reviewed, or `None` if it can."""
    header = replay.header
    if not (game := games().get(header.game)):
        return not_installed(header.game)
    if game.key not in evaluators():
        return gettext(
            "{game} has no way to tell who is winning, so it has no review.", game=game.title
        )
    if replay.result is None or len(replay.steps) < 2:
        return gettext("This match is unfinished. It can be reviewed once it is over.")
    if header.upgraded_from or header.version != header_version(game, header.options):
        return gettext(
            "This match was played under other rules of {game}, so it has no review.",
            game=game.title,
        )
    return None


def review_match(
    replay: Replay,
    progress: Callable[[float], object] = lambda share: None,
    evaluator: Evaluator | None = None,
) -> Review:
    """Review a finished match, or raise `PlayhallError`. It takes up to a few seconds.

    `progress` is called with the share of the work that is done.
    """
    if evaluator is None and (why := why_no_review(replay)):
        raise PlayhallError("no_review", why)
    try:
        return _review(replay, evaluator or evaluators()[replay.header.game], progress)
    except Exception as error:  # A file can hold anything, and an evaluator may be a plug-in's.
        raise PlayhallError(
            "no_review",
            gettext(
                "The review failed on {kind} {error}. The replay has been altered, or the game's "
                "evaluator has a bug.",
                kind=type(error).__name__,
                error=quote(error),
            ),
        ) from error


def _review(replay: Replay, evaluator: Evaluator, progress: Callable[[float], object]) -> Review:
    steps, names, winner = replay.steps, replay.header.names, (replay.result or {})["winner"]
    if not (winner is None or (type(winner) is int and 0 <= winner < len(names))):
        raise ValueError("the winner is not in the match")
    chances = [_checked(evaluator.chances_after(steps[0], len(names)), len(names))]
    swings: list[Swing] = []
    for turn in _turns(steps):
        for number in turn:
            chances.append(_checked(evaluator.chances_after(steps[number], len(names)), len(names)))
        swings += _swings(turn, steps, chances, evaluator)
        progress(len(chances) / len(steps))
    accuracy = [_accuracy(seat, swings, chances, evaluator.mistake) for seat in range(len(names))]
    return Review(names, winner, chances, swings, accuracy)


def _turns(steps: Sequence[StepRecord]) -> Iterator[range]:
    """Yield the step numbers of each turn. A step that is no seat's move is a turn by itself."""

    def turn_of(number: int) -> object:
        step = steps[number]
        return (steps[number - 1].turn, step.seat) if _is_move(step) else number

    for _, run in groupby(range(1, len(steps)), turn_of):
        numbers = list(run)
        yield range(numbers[0], numbers[-1] + 1)


def _is_move(step: StepRecord) -> bool:
    return step.seat is not None and step.action not in (None, RESIGN)


def _swings(
    turn: range,
    steps: Sequence[StepRecord],
    chances: Sequence[Sequence[float]],
    evaluator: Evaluator,
) -> Iterator[Swing]:
    first, seat = turn.start, steps[turn.start].seat
    is_move = _is_move(steps[first])
    for decision in evaluator.decisions(steps[first - 1 : turn.stop]) if is_move else ():
        if (last := first + decision.steps - 1) not in range(first, turn.stop):
            raise ValueError(f"the decision at step {first} is outside its turn")
        json.dumps(decision.best, allow_nan=False)  # It may be copied from the replay's actions.
        expected = _checked(decision.expected, len(chances[0]))
        chosen, rolled = _minus(expected, chances[first - 1]), _minus(chances[last], expected)
        yield Swing(first, last, seat, chosen, rolled, _bounded(decision.cost), decision.best)
        first = last + 1
    for number in range(first, turn.stop):  # An action that was not judged, or a tick.
        change, nothing = _minus(chances[number], chances[number - 1]), [0.0] * len(chances[0])
        chosen, rolled = (change, nothing) if steps[number].action else (nothing, change)
        yield Swing(number, number, seat, chosen, rolled)


def _accuracy(
    seat: int, swings: Sequence[Swing], chances: Sequence[Sequence[float]], mistake: float
) -> float | None:
    """Return a seat's mean accuracy. That of a decision halves with each `mistake` that it costs.

    In a match that is already decided no move costs much, so a decision counts as far as the
    result was still open.
    """
    accurate = total = 0.0
    for swing in swings:
        if swing.seat == seat and swing.best:
            chance = chances[swing.step - 1][seat]
            weight = max(4 * chance * (1 - chance), LEAST_WEIGHT)
            accurate += weight * 0.5 ** (swing.cost / mistake)
            total += weight
    return 100 * accurate / total if total else None


def _checked(chances: Sequence[float], sides: int) -> list[float]:
    if len(chances) != sides or not all(-1e-6 <= chance <= 1 + 1e-6 for chance in chances):
        raise ValueError(f"expected {sides} chances from 0 to 1")
    return [_bounded(chance) for chance in chances]


def _bounded(chance: float) -> float:
    return min(max(0.0, chance), 1.0)


def _minus(later: Sequence[float], earlier: Sequence[float]) -> list[float]:
    return [after - before for after, before in zip(later, earlier, strict=True)]
