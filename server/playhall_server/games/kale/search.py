"""Values the ways to end a turn of Mini Kale before their dice, and looks for the best.

It tries the shots and the blocks that `hard` would, but values them by the chance to win.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cache
from math import dist
from typing import NamedTuple

from playhall.games.kale.model import (
    KaleAction,
    Kick,
    Move,
    MoveKeeper,
    Pass,
    Shoot,
    State,
    TacticalState,
    keepers_of,
)
from playhall.games.kale.moves import (
    blockers,
    can_move,
    direction_of,
    in_reach,
    make_move,
    move_toward,
    shooting_position,
    turn_is_spent,
)
from playhall.games.kale.pitch import (
    CENTRE,
    HEIGHT,
    KEEPERS,
    POWER,
    STARTS,
    STEP,
    WIDTH,
    Point,
    unit,
)
from playhall.games.kale.shot import RUN, WOBBLE, trace_among
from playhall_server.games.kale.features import ROLLS, Position, form_of
from playhall_server.games.kale.forecast import forecast, mean, with_goal
from playhall_server.games.kale.hard_tactical import AIMS, COARSE, SHORTLIST, STRAYS, blocking_plans
from playhall_server.games.kale.positions import keeper_choices, keeper_to, pips_after
from playhall_server.games.kale.race import Pair

WOBBLES = [WOBBLE * (2 * n + 1 - 21) / 21 for n in range(21)]
"""The middles of equally likely parts of a shot's wobble."""
FINALISTS = 3
"""This many shots from the search are valued across the whole of `WOBBLES`."""


class Plan(NamedTuple):
    actions: Sequence[KaleAction]
    expected: Pair
    """Each seat's chance after the actions, before the wobble and the next die."""


class Search:
    """The choices in the rest of a turn."""

    def __init__(self, state: State) -> None:
        self._state, self._seat = state, state.seat
        form, score = form_of(state), (state.score[0], state.score[1])
        self._next = forecast(form, score, state.turn + 1, state.limit)
        self._after_goal = [
            forecast(form, with_goal(score, scorer), state.turn + 1, state.limit).before_roll(
                Position(form, 1 - scorer, CENTRE, STARTS, KEEPERS, kick_off=True)
            )
            for scorer in (0, 1)
        ]

    def judge(self, actions: Sequence[KaleAction]) -> Plan:
        """Value legal actions that end the turn."""
        state = _after_moves(self._state, actions)
        if not isinstance(last := actions[-1], Shoot | Kick):
            return Plan(actions, self._next.before_roll(_handed_over(state)))
        ux, uy = aim = direction_of(last)
        power = last.pips * POWER if isinstance(last, Kick) else state.power
        ends = (_shoot(state, aim, unit(ux - n * uy, uy + n * ux), power) for n in WOBBLES)
        return Plan(
            actions,
            mean(
                self._after_goal[end] if isinstance(end, int) else self._next.before_roll(end)
                for end in ends
            ),
        )

    def plans(self) -> Iterator[Plan]:
        """Yield the most promising ways to play the rest of the turn.

        A shot is never passed up. That can look good, since a position is valued as if its mover
        will shoot, but the other side could pass too.
        """
        walk = _walk(self._state, self._state.ball)
        arrived = _after_moves(self._state, walk)
        if in_reach(arrived):
            for aim, pips in self._best_shots(arrived):
                yield self.judge([*walk, *self._with_keeper(arrived, aim, pips)])
            return
        if isinstance(self._state, TacticalState):
            yield self._without_a_shot(self._best_block(self._state))
        yield self._without_a_shot(walk)

    def _without_a_shot(self, moves: Sequence[KaleAction]) -> Plan:
        spent = turn_is_spent(_after_moves(self._state, moves))
        return self.judge(moves if spent else [*moves, Pass()])

    def _estimate(self, end: Position | int) -> float:
        """Return the seat's chance after a goal or in a position, roughly but quickly."""
        chances = self._after_goal[end] if isinstance(end, int) else self._next.chances(end, ROLLS)
        return chances[self._seat]

    def _best_shots(self, state: State) -> list[tuple[int, int]]:
        """Return the shots that are best across their strays, as a place in `AIMS` and pips."""

        @cache
        def straight(aim: int, pips: int) -> float:
            return self._estimate(_shoot(state, AIMS[aim], AIMS[aim], pips * POWER))

        def on_average(shot: tuple[int, int]) -> float:
            aim, pips = shot
            return sum(share * straight((aim + n) % len(AIMS), pips) for n, share in STRAYS.items())

        *softer, most = state.pips if isinstance(state, TacticalState) else [state.die]
        shots = [(aim, most) for aim in range(len(AIMS))]
        shots += [(aim, pips) for pips in softer for aim in range(0, len(AIMS), COARSE)]
        shortlist = sorted(shots, key=lambda shot: -straight(*shot))[:SHORTLIST]
        nearby = [((aim + n) % len(AIMS), pips) for aim, pips in shortlist for n in STRAYS]
        # Every aim at full power has been traced, so their averages cost nothing more.
        candidates = dict.fromkeys([*shots[: len(AIMS)], *nearby])
        return sorted(candidates, key=on_average, reverse=True)[:FINALISTS]

    def _with_keeper(self, state: State, aim: int, pips: int) -> list[KaleAction]:
        """Return a shot, after the keeper's best use of the moves that its power leaves over."""
        dx, dy = AIMS[aim]
        if not isinstance(state, TacticalState):
            return [Shoot(dx=dx, dy=dy)]

        def worth(moves: Sequence[KaleAction]) -> float:
            placed = _after_moves(state, moves)
            return sum(
                share
                * self._estimate(
                    _shoot(placed, (dx, dy), AIMS[(aim + n) % len(AIMS)], pips * POWER)
                )
                for n, share in STRAYS.items()
            )

        choices = [
            _keeper_moves(state, spot, cost)
            for cost, spot in keeper_choices(state)
            if pips_after(state, cost) >= pips
        ]
        return [*max(choices, key=worth), Kick(dx=dx, dy=dy, pips=pips)]

    def _best_block(self, state: TacticalState) -> list[KaleAction]:
        position, seat = _handed_over(state), self._seat

        def worth(plan: tuple[Point, Point]) -> float:
            players, keepers = (
                _placed(state.players, seat, plan[0]),
                _placed(state.keepers, seat, plan[1]),
            )
            return self._estimate(position._replace(players=players, keepers=keepers))

        player, keeper = max(blocking_plans(state), key=worth)
        cost = next(cost for cost, spot in keeper_choices(state) if spot == keeper)
        moves = _keeper_moves(state, keeper, cost)
        return [*moves, *_walk(_after_moves(state, moves), player)]


def _shoot(state: State, aim: Point, direction: Point, power: int) -> Position | int:
    """Return the position after a shot that strays from its aim to a direction, or who scored."""
    path, scorer = trace_among(state.ball, direction, RUN * power, blockers(state, aim))
    if scorer is not None:
        return scorer
    players = _placed(state.players, state.seat, shooting_position(state.ball, aim))
    ball = path[-1][0], path[-1][1]
    return Position(form_of(state), 1 - state.seat, ball, players, keepers_of(state), False)


def _handed_over(state: State) -> Position:
    return Position.of(state)._replace(seat=1 - state.seat, moves=0)


def _placed(pieces: Sequence[Point], seat: int, spot: Point) -> tuple[Point, Point]:
    return (pieces[0], spot) if seat else (spot, pieces[1])


def _after_moves(state: State, actions: Sequence[KaleAction]) -> State:
    state = deepcopy(state)
    for action in actions:
        if isinstance(action, Move | MoveKeeper):
            make_move(state, action)
    return state


def _walk(state: State, spot: Point) -> list[KaleAction]:
    """Return the moves straight toward a spot, until they run out, arrive or give a shot."""
    state, moves = deepcopy(state), list[KaleAction]()
    while can_move(state) and not in_reach(state) and dist(state.players[state.seat], spot) > 1:
        moves.append(move := move_toward(state, spot))
        make_move(state, move)
        if len(moves) > (WIDTH + HEIGHT) / STEP:  # An altered replay can put the ball anywhere.
            raise ValueError("that spot cannot be reached")
    return moves


def _keeper_moves(state: TacticalState, spot: Point, cost: int) -> list[KaleAction]:
    return [MoveKeeper.model_validate(keeper_to(state, spot))] * cost
