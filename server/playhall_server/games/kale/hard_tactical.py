"""Mini Kale's `hard` bot in a tactical match.

It values a position by who gets to the ball first, how good a shot they will have, and how far up
the pitch the ball is. With the ball in range, it simulates shots of every direction and power.
Without, it shares its moves between a block and the keeper.
"""

from collections.abc import Iterator
from math import cos, dist, sin, tau
from typing import NamedTuple

from playhall.game import Data
from playhall.games.kale.model import Kick, Pass, TacticalState
from playhall.games.kale.moves import (
    RANGE,
    blockers,
    can_get_a_shot,
    end_of_move,
    in_reach,
    move_toward,
    shooting_position,
)
from playhall.games.kale.pitch import (
    CENTRE,
    CLEARANCE,
    LEFT,
    POWER,
    STRIDE,
    Point,
    target_goal,
    toward,
)
from playhall.games.kale.shot import RUN, trace_among
from playhall_server.games.kale.positions import (
    keeper_choices,
    keeper_to,
    pips_after,
    spare_moves,
    threat,
)

AIMS = [(cos(tau * n / 144), sin(tau * n / 144)) for n in range(144)]
STRAYS = {-3: 0.01, -2: 0.115, -1: 0.25, 0: 0.25, 1: 0.25, 2: 0.115, 3: 0.01}
"""The chance that a shot strays by each number of places in `AIMS`.

It never strays by three, but of two equal shots this prefers the one with room to spare.
"""
COARSE = 4
"""The first search tries one in this many of `AIMS`."""
SHORTLIST = 8
"""This many shots from the first search are tried again, with their neighbours and their strays."""

# These are shares of a goal.
TERRITORY = 0.25
"""The worth of having the ball at the other goal line rather than at the halfway line."""
POSSESSION = 0.02
"""The worth of taking the next shot."""
UNANSWERED = 0.15
"""The share of a threat that is left after the other side has had a turn to block it."""
CLOSENESS = 0.1
"""The cost of ending a turn without a shot a whole `RANGE` from the ball."""


class Outcome(NamedTuple):
    worth: float
    ball: Point


def hard_tactical(state: TacticalState) -> Data:
    if not can_get_a_shot(state):
        return _defend(state)
    if not in_reach(state):
        return move_toward(state, state.ball).model_dump()
    aim, pips, ends = _best_shot(state)
    shooter = shooting_position(state.ball, aim)
    cost, spot = max(
        (each for each in keeper_choices(state) if pips_after(state, each[0]) >= pips),
        key=lambda choice: sum(_worth(state, end, shooter, choice[1]) for end in ends),
    )
    return keeper_to(state, spot) if cost else Kick(dx=aim[0], dy=aim[1], pips=pips).model_dump()


def _best_shot(state: TacticalState) -> tuple[Point, int, list[Point]]:
    """Return the aim and power that are best on average, and where that shot may leave the ball."""
    tried: dict[tuple[int, int], Outcome] = {}

    def outcome(aim: int, pips: int) -> Outcome:
        key = (aim % len(AIMS), pips)
        if key not in tried:
            tried[key] = _try_shot(state, AIMS[key[0]], pips)
        return tried[key]

    def on_average(shot: tuple[int, int]) -> float:
        return sum(share * outcome(shot[0] + n, shot[1]).worth for n, share in STRAYS.items())

    shots = [(aim, pips) for pips in reversed(state.pips) for aim in range(0, len(AIMS), COARSE)]
    shots += [(aim, state.pips[-1]) for aim in range(len(AIMS)) if aim % COARSE]
    shortlist = sorted(shots, key=lambda shot: -outcome(*shot).worth)[:SHORTLIST]
    nearby = [(aim + n, pips) for aim, pips in shortlist for n in STRAYS]
    aim, pips = max(nearby, key=on_average)
    return AIMS[aim % len(AIMS)], pips, [outcome(aim + n, pips).ball for n in STRAYS]


def _try_shot(state: TacticalState, aim: Point, pips: int) -> Outcome:
    path, scorer = trace_among(state.ball, aim, RUN * POWER * pips, blockers(state, aim))
    if scorer is not None:
        return Outcome(1.0 if scorer == state.seat else -1.0, CENTRE)
    ball, shooter = (path[-1][0], path[-1][1]), shooting_position(state.ball, aim)
    return Outcome(_worth(state, ball, shooter, state.keepers[state.seat]), ball)


def _worth(state: TacticalState, ball: Point, player: Point, keeper: Point) -> float:
    """Return the worth to the seat to move of ending its turn with its pieces and the ball here."""
    seat, rival = state.seat, 1 - state.seat
    ours, theirs = dist(player, ball), dist(state.players[rival], ball)
    territory = TERRITORY * (ball[0] - CENTRE[0]) / (CENTRE[0] - LEFT) * (-1 if seat else 1)
    if theirs <= RANGE:
        chance = threat(ball, rival, (player, keeper), spare_moves(theirs))
        return (1 - chance) * (territory - POSSESSION) - chance
    if ours <= RANGE:
        chance = UNANSWERED * threat(
            ball, seat, (state.players[rival], state.keepers[rival]), spare_moves(ours)
        )
        return (1 - chance) * (territory + POSSESSION) + chance
    return territory - POSSESSION - UNANSWERED * threat(ball, rival, (keeper,), 0)


def _defend(state: TacticalState) -> Data:
    """Return the next move of the plan that leaves the least threat, and the player nearest."""
    rival = 1 - state.seat
    spare = spare_moves(dist(state.players[rival], state.ball))
    urgency = spare >= 0

    def cost(plan: tuple[Point, Point]) -> float:
        return (
            urgency * threat(state.ball, rival, plan, spare)
            + CLOSENESS * dist(plan[0], state.ball) / RANGE
        )

    player, keeper = min(blocking_plans(state), key=cost)
    if keeper != state.keepers[state.seat]:
        return keeper_to(state, keeper)
    if dist(player, state.players[state.seat]) > 1:
        return move_toward(state, player).model_dump()
    return Pass().model_dump()


def blocking_plans(state: TacticalState) -> Iterator[tuple[Point, Point]]:
    """Yield places for the player and the keeper that the moves left can take them to."""
    here, (x, y) = state.players[state.seat], state.ball
    goal_x, goal_y = target_goal(1 - state.seat)
    lanes = [toward(state.ball, (goal_x, goal_y + aside)) for aside in (-55, 0, 55)]
    spots = [(x + ux * out, y + uy * out) for ux, uy in lanes for out in range(CLEARANCE, 500, 50)]
    for cost, keeper in keeper_choices(state):
        walk = (state.moves_left - cost) * STRIDE
        for spot in (state.ball, *spots):
            (ux, uy), length = toward(here, spot), min(dist(here, spot), walk)
            yield end_of_move(state, here, ux * length, uy * length), keeper
