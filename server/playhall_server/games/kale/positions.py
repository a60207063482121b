"""What the bots of a tactical match see in a position, and where their keeper can go."""

from collections.abc import Iterable
from dataclasses import replace
from math import asin, atan, atan2, ceil, dist

from playhall.game import Data
from playhall.games.kale import Kale
from playhall.games.kale.model import MoveKeeper, TacticalState
from playhall.games.kale.moves import keeper_can_stand
from playhall.games.kale.pitch import (
    BALL,
    CENTRE,
    HALF_GOAL,
    KEEPER_STEP,
    LEAST_PIPS,
    LEFT,
    POWER,
    REACH,
    RIGHT,
    STRIDE,
    TACTICAL_MOVES,
    Point,
)
from playhall.games.kale.shot import CONTACT, RUN, WOBBLE

SPREAD = 2 * atan(WOBBLE)
"""The angle over which a shot may stray, in radians."""

_RULES = Kale()


def tactical_state(view: Data) -> TacticalState | None:
    """Return the state of a tactical match, or `None` for a classic one."""
    state = _RULES.load(view) if "keepers" in view else None
    return state if isinstance(state, TacticalState) else None


def spare_moves(away: float) -> int:
    """Return the moves that a player this far from the ball has left on coming within reach."""
    return TACTICAL_MOVES - max(ceil((away - REACH) / STRIDE), 0)


def pips_after(state: TacticalState, moves: int) -> int:
    """Return the most power that a shot has after this many more moves."""
    return replace(state, moves=state.moves + moves).pips[-1]


def keeper_choices(state: TacticalState) -> list[tuple[int, Point]]:
    """Return the spots that the keeper can get to, each after its cost in moves, cheapest first."""
    x, y = state.keepers[state.seat]
    choices = [(0, (x, y))]
    for step in (-KEEPER_STEP, KEEPER_STEP):
        for cost in range(1, state.moves_left + 1):
            if not keeper_can_stand(state, spot := (x, y + cost * step)):
                break
            choices.append((cost, spot))
    return sorted(choices)


def keeper_to(state: TacticalState, spot: Point) -> Data:
    """Return the keeper's next move on the way to a spot."""
    above = spot[1] < state.keepers[state.seat][1]
    return MoveKeeper(direction="up" if above else "down").model_dump()


def threat(ball: Point, seat: int, defenders: Iterable[Point], spare: int) -> float:
    """Return the chance that this seat scores with a straight shot, before it has rolled.

    `spare` is the number of moves that it will have left, which add to its power.
    """
    pips = pips_to_goal(ball, seat)
    good_rolls = 6 if pips <= LEAST_PIPS else min(7 + spare - pips, 6)
    if good_rolls <= 0:
        return 0.0
    return min(widest_gap(ball, seat, defenders) / SPREAD, 1) * good_rolls / 6


def pips_to_goal(ball: Point, seat: int) -> int:
    """Return the least power with which a straight shot of this seat reaches the goal."""
    aside = max(abs(CENTRE[1] - ball[1]) - HALF_GOAL / 2, 0)
    return ceil(dist((0, 0), (_depth(ball, seat), aside)) / (RUN * POWER))


def widest_gap(ball: Point, seat: int, defenders: Iterable[Point]) -> float:
    """Return the angle of the widest part of the goal that the defenders leave open to a seat."""
    forward, depth, aside = -1 if seat else 1, _depth(ball, seat), CENTRE[1] - ball[1]
    shadows = []
    for x, y in defenders:
        ahead, away = forward * (x - ball[0]), max(dist(ball, (x, y)), CONTACT)
        if ahead > -CONTACT:
            middle, half = atan2(y - ball[1], ahead), asin(CONTACT / away)
            shadows.append((middle - half, middle + half))
    edge, post = atan2(aside - HALF_GOAL, depth), atan2(aside + HALF_GOAL, depth)
    widest = 0.0
    for start, end in sorted(shadows):
        widest, edge = max(widest, min(start, post) - edge), max(edge, end)
    return max(widest, post - edge)


def _depth(ball: Point, seat: int) -> float:
    return max(ball[0] - LEFT - BALL if seat else RIGHT - BALL - ball[0], 0.1)
