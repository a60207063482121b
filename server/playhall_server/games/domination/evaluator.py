"""World DOM-ination's chances, and the cost of each action, over the exact odds of its battle.

The chances come from `hard`'s features, and are corrected near the round limit. The weights are
fitted to matches between all levels, by `server/tools/fit_domination_chances.py`.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from operator import mul
from typing import NamedTuple, Self

from playhall.game import Data
from playhall.games.domination import Domination
from playhall.games.domination.model import ACTIONS_PER_TURN, ROUND_LIMIT, EndTurn, Send
from playhall.replay import StepRecord
from playhall.review import Decision, Evaluator
from playhall_server.games.domination import evaluation
from playhall_server.games.domination.evaluation import Board
from playhall_server.games.domination.hard import Position, Route, outcomes, recruited
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME, Contenders, chance, read_weights

FEATURES = (*evaluation.FEATURES, "board_size", "log_squares_by_size", "log_armies_by_size")
WEIGHTS = read_weights(__file__, EVALUATOR_FILE_NAME)
"""The weights for 1, 2 and 3 actions left."""
USUAL_SQUARES = 20

LIMIT_FILE_NAME = "limit_weights.json"
LIMIT_FEATURES = ("constant", "without_limit", "lead", "leading", "more_armies", "actions_left")
LIMIT_WEIGHTS = read_weights(__file__, LIMIT_FILE_NAME)
"""The weights for 1 turn left, for 2, and so on up to `LIMIT_TURNS`."""
LIMIT_TURNS = 12
"""With more turns left than this, the round limit makes no difference to the chances."""
MOST_GAIN = 4
"""The most that one action adds to a lead: it takes one enemy square and steals another."""

_RULES = Domination()

Choice = Route | None
"""An action. `None` ends the turn."""


class Chances(NamedTuple):
    """The chances of the seat to move, and of the other seat."""

    ours: float
    theirs: float

    def by_seat(self, mover: int) -> list[float]:
        return [self.theirs, self.ours] if mover else [self.ours, self.theirs]


class Situation(NamedTuple):
    """A position, and how near it is to the round limit."""

    position: Position
    turns_left: int | None
    """The turns of both seats that are left, including this one, or `None` with no limit."""

    @classmethod
    def of(cls, view: Data) -> Self:
        state = _RULES.load(view)
        turns_left = 2 * (ROUND_LIMIT - state.round) + 1 + (state.seat == state.opener)
        return cls(Position.of(state, state.seat), turns_left if state.limit else None)


class DominationEvaluator(Evaluator):
    mistake = 0.03

    def chances(self, view: Data) -> list[float]:
        return _chances(Situation.of(view)).by_seat(view["seat"])

    def decisions(self, turn: Sequence[StepRecord]) -> Iterator[Decision]:
        for before, step in pairwise(turn):
            assert step.action is not None
            situation, action = Situation.of(before.view), step.action
            played = (action["source"], action["target"]) if action["type"] == "send" else None
            values = _values(situation)
            best = max([played, *values], key=lambda choice: values[choice].ours)
            line, value = [best], values[best].ours
            if played is None:
                line, value = _rest_of_turn(situation, best, value)
            yield Decision(
                1,
                values[played].by_seat(before.view["seat"]),
                value - values[played].ours,
                [_action(choice) for choice in line] if len(values) > 1 else [],
            )


def sample(view: Data) -> tuple[int, Contenders]:
    """Return the stage and each seat's features. The mover's stand for the whole position."""
    position = Situation.of(view).position
    contenders = [_features(position), (0.0,) * len(FEATURES)]
    return position.actions_left - 1, contenders[::-1] if view["seat"] else contenders


def limit_features(position: Position) -> tuple[float, ...]:
    """Return the values of `LIMIT_FEATURES`."""
    score = sum(map(mul, WEIGHTS[position.actions_left - 1], _features(position)))
    lead = _lead(position.board)
    return 1, score, lead, _sign(lead), _sign(sum(position.board)), position.actions_left


def leader(board: Board) -> int:
    """Return 1 if the mover would win at the round limit, -1 if the other would, or else 0."""
    return _sign(_lead(board) or sum(board))


def _features(position: Position) -> tuple[float, ...]:
    board = position.board
    ours, theirs = [n for n in board if n > 0], [-n for n in board if n < 0]
    size = log(len(board) / USUAL_SQUARES)
    return (
        *evaluation.features(board, position.grid),
        size,
        size * log(len(ours) / len(theirs)),
        size * log(sum(ours) / sum(theirs)),
    )


def _chances(situation: Situation) -> Chances:
    """Return the chances in a position in which the match goes on and the mover has an action."""
    position, turns_left = situation
    if turns_left is None or turns_left > LIMIT_TURNS:
        ours = chance(WEIGHTS[position.actions_left - 1], _features(position))
    elif turns_left == 1 and not -MOST_GAIN * position.actions_left <= _lead(position.board) <= 0:
        ours = float(_lead(position.board) > 0)  # Nobody loses a square in their own turn.
    else:
        ours = chance(LIMIT_WEIGHTS[turns_left - 1], limit_features(position))
    return Chances(ours, 1 - ours)


def _values(situation: Situation) -> dict[Choice, Chances]:
    """Return the expected chances after each legal action."""
    position, turns_left = situation
    values: dict[Choice, Chances] = {None: _after_turn(situation)}
    for source, armies in enumerate(position.board):
        for target in position.grid[source] if armies > 1 else ():
            ours = theirs = 0.0
            for odds, after in outcomes(position, (source, target), exact=True):
                then = _after_action(Situation(after, turns_left))
                ours, theirs = ours + odds * then.ours, theirs + odds * then.theirs
            values[source, target] = Chances(ours, theirs)
    return values


def _after_action(situation: Situation) -> Chances:
    if min(situation.position.board) >= 0:
        return Chances(1.0, 0.0)
    return _chances(situation) if _goes_on(situation.position) else _after_turn(situation)


def _after_turn(situation: Situation) -> Chances:
    """Return the mover's and the other's chances once the new armies have been placed."""
    position, turns_left = situation
    board = recruited(position)
    if turns_left == 1:
        return Chances(float(leader(board) > 0), float(leader(board) < 0))
    reply = Position([-armies for armies in board], position.grid, ACTIONS_PER_TURN, ())
    theirs, ours = _chances(Situation(reply, turns_left and turns_left - 1))
    return Chances(ours, theirs)


def _goes_on(position: Position) -> bool:
    """Return whether the mover acts again after the action that led to this position."""
    return position.actions_left > 0 and max(position.board) > 1 and min(position.board) < 0


def _rest_of_turn(situation: Situation, first: Choice, value: float) -> tuple[list[Choice], float]:
    """Return `first` and the best actions after it, and the mover's chance with all of them.

    `value` is the chance after `first`, which expects only ordinary play for the rest of the turn.
    Each later action adds what it gains over that, where each battle has its likeliest outcome.
    """
    line, likelihood = [first], 1.0
    while route := line[-1]:
        odds, after = max(outcomes(situation.position, route), key=lambda outcome: outcome[0])
        if not _goes_on(after):
            break
        situation, likelihood = situation._replace(position=after), likelihood * odds
        values = _values(situation)
        if (best := max(values, key=lambda choice: values[choice].ours)) is None:
            break
        line.append(best)
        value += likelihood * max(values[best].ours - _chances(situation).ours, 0.0)
    return line, value


def _action(choice: Choice) -> Data:
    return (Send(source=choice[0], target=choice[1]) if choice else EndTurn()).model_dump()


def _lead(board: Board) -> int:
    """Return how many more squares the mover has than the other seat."""
    return sum(map(_sign, board))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
