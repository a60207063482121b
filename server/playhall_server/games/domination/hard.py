"""World DOM-ination's `hard` bot: expectimax over two actions, with `win_chance` at the leaves."""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import NamedTuple, Self

from playhall.game import Data
from playhall.games.domination import Domination, battle
from playhall.games.domination.model import EndTurn, Send, State
from playhall_server.games.domination.evaluation import Board, Grid, win_chance

FIRST_CHOICES, SECOND_CHOICES = 4, 8
"""How many first actions are searched further, and how many second actions after each outcome."""

_RULES = Domination()

Route = tuple[int, int]


class Position(NamedTuple):
    board: Board
    grid: Grid
    actions_left: int
    ends: tuple[int, ...]

    @classmethod
    def of(cls, state: State, seat: int) -> Self:
        board = [s.armies if s.owner == seat else -s.armies for s in state.squares]
        grid = tuple(tuple(state.neighbours(number)) for number in range(len(board)))
        return cls(board, grid, state.actions_left, tuple(state.ends))


def hard(view: Data, legal: list[Data], rng: Random) -> Data:
    state = _RULES.load(view)
    position = Position.of(state, state.seat)
    values = {route: _value_one_ahead(position, route) for route in _routes(position)}
    if position.actions_left > 1:
        best = sorted(values, key=values.__getitem__, reverse=True)[:FIRST_CHOICES]
        values = {route: _value_two_ahead(position, route) for route in best}
    route = max(values, key=values.__getitem__, default=None)
    if route is None or values[route] < _value_at_turn_end(position):
        return EndTurn().model_dump()
    return Send(source=route[0], target=route[1]).model_dump()


def _value_one_ahead(position: Position, route: Route) -> float:
    """Return the expected chance of winning after this action."""
    return sum(chance * _value(after) for chance, after in outcomes(position, route))


def _value_two_ahead(position: Position, route: Route) -> float:
    """Return the expected chance of winning after this action and the best one to follow it."""
    total = 0.0
    for chance, after in outcomes(position, route):
        routes = sorted(_routes(after), key=lambda each: -after.board[each[0]])[:SECOND_CHOICES]
        total += chance * max(
            [_value_at_turn_end(after), *(_value_one_ahead(after, each) for each in routes)]
        )
    return total


def _value(position: Position) -> float:
    if position.actions_left and min(position.board) < 0:
        return win_chance(position.board, position.grid, position.actions_left)
    return _value_at_turn_end(position)


def _value_at_turn_end(position: Position) -> float:
    return win_chance(recruited(position), position.grid, 0) if min(position.board) < 0 else 1.0


def _routes(position: Position) -> Iterator[Route]:
    """Yield every action, except those that send a single army to a square behind the front."""
    board, grid = position.board, position.grid
    for source, armies in enumerate(board):
        for target in grid[source] if armies > 1 else ():
            if board[target] <= 0 or armies > 2 or _on_front(position, target):
                yield source, target


def outcomes(
    position: Position, route: Route, *, exact: bool = False
) -> Iterator[tuple[float, Position]]:
    """Yield each outcome of an action, as its probability and the resulting position.

    If several squares are equally likely to be stolen, the first is assumed unless `exact`.
    """
    (source, target), (board, grid, actions_left, ends) = route, position
    attackers, defenders = board[source], -board[target]

    def after(left: battle.After, stolen: int | None = None) -> Position:
        changed = board.copy()
        changed[source], changed[target] = left.source, left.target if left.taken else -left.target
        if stolen is not None:
            changed[stolen] = 1
        return Position(changed, grid, actions_left - 1, (*ends, target if left.taken else source))

    if defenders <= 0:
        yield 1.0, after(battle.After(1, board[target] + attackers - 1, taken=True))
        return
    beyond = [number for number in grid[target] if board[number] < 0]
    for outcome, chance in battle.chances(attackers, defenders).items():
        left = battle.after(outcome, attackers, defenders)
        stealing = battle.STEAL_CHANCE if outcome == "total_win" and beyond else 0
        if stealing:
            fewest = max(map(board.__getitem__, beyond))
            weakest = [number for number in beyond if board[number] == fewest]
            stolen = weakest if exact else weakest[:1]
            for number in stolen:
                yield chance * stealing / len(stolen), after(left, number)
        yield chance * (1 - stealing), after(left)


def recruited(position: Position) -> Board:
    """Return the board after the turn has ended and the new armies have been placed."""
    board = position.board.copy()
    owned = [number for number, armies in enumerate(board) if armies > 0]
    latest = [n for n in dict.fromkeys(reversed(position.ends)) if _on_front(position, n)]
    for number in islice(cycle(latest or [n for n in owned if _on_front(position, n)]), len(owned)):
        board[number] += 1
    return board


def _on_front(position: Position, number: int) -> bool:
    return min(map(position.board.__getitem__, position.grid[number])) <= 0
