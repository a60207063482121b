"""Where the pieces can go, and which of them are in the ball's way.

Nothing here uses the dice, so a client predicts its own moves with it, and bots plan with it.
"""

from collections.abc import Sequence
from math import sqrt

from playhall.errors import Refused
from playhall.games.kale.model import Kick, Move, Moved, MoveKeeper, Shoot, State, TacticalState
from playhall.games.kale.pitch import (
    CLEARANCE,
    KEEPER_SPOTS,
    KEEPER_STEP,
    KEEPERS,
    REACH,
    STRIDE,
    TACTICAL_MOVES,
    Point,
    distance,
    position_after_move,
    toward,
    unit,
)
from playhall.games.kale.shot import CONTACT
from playhall.i18n import gettext

TOLERANCE = 0.01
"""The rounding error that is allowed in a length."""
RANGE = TACTICAL_MOVES * STRIDE + REACH
"""In a tactical match, a player this near the ball can walk to it and shoot in one turn."""
_KEEPER_MOVES = (MoveKeeper(direction="up"), MoveKeeper(direction="down"))


def in_reach(state: State) -> bool:
    """Return whether the player to move is near enough to the ball to shoot."""
    return distance(state.players[state.seat], state.ball) <= REACH


def can_get_a_shot(state: TacticalState) -> bool:
    """Return whether the moves that are left take the player to move within reach of the ball."""
    return distance(state.players[state.seat], state.ball) <= state.moves_left * STRIDE + REACH


def can_move(state: State) -> bool:
    return state.most_moves is None or state.moves < state.most_moves


def turn_is_spent(state: State) -> bool:
    """Return whether a tactical turn ends by itself, because only a pass is left."""
    return isinstance(state, TacticalState) and not (can_move(state) or in_reach(state))


def direction_of(action: Move | Shoot | Kick) -> Point:
    dx, dy = action.dx, action.dy
    if not (dx or dy):
        raise Refused("illegal", gettext("A direction cannot be zero."))
    return unit(dx, dy)


def make_move(state: State, move: Move | MoveKeeper) -> Moved:
    """Spend a move on the player or the keeper, or raise `Refused` and change nothing."""
    if not can_move(state):
        why = gettext("You have made your {moves} moves. Shoot or pass.", moves=state.most_moves)
        raise Refused("illegal", why)
    moved = _walk(state, move) if move.type == "move" else _move_keeper(state, move)
    state.moves += 1
    return moved


def end_of_move(state: State, start: Point, dx: float, dy: float) -> Point:
    """Return where a move ends: within the margin and, in a tactical match, clear of the ball."""
    end = position_after_move(start, dx, dy)
    if isinstance(state, TacticalState) and distance(end, state.ball) < CLEARANCE:
        ux, uy = toward(state.ball, start if end == state.ball else end)
        return position_after_move(state.ball, ux * CLEARANCE, uy * CLEARANCE)
    return end


def move_toward(state: State, spot: Point) -> Move:
    """Return the move of the player to move that goes straight toward a spot."""
    here = state.players[state.seat]
    (ux, uy), length = toward(here, spot), float(state.step)
    if isinstance(state, TacticalState):
        length = min(distance(here, spot), length)
    return Move(dx=ux * length, dy=uy * length)


def keeper_moves(state: State) -> list[MoveKeeper]:
    """Return the moves that the keeper of the seat to move can make now."""
    if not (isinstance(state, TacticalState) and can_move(state)):
        return []
    keeper = state.keepers[state.seat]
    return [move for move in _KEEPER_MOVES if keeper_can_stand(state, _next_spot(keeper, move))]


def keeper_can_stand(state: State, spot: Point) -> bool:
    return spot[1] in KEEPER_SPOTS and not _overlaps(spot, state.ball)


def shooting_position(ball: Point, aim: Point) -> Point:
    """Return where a player stands after stepping up to the ball."""
    return position_after_move(ball, -aim[0] * CONTACT, -aim[1] * CONTACT)


def blockers(state: State, aim: Point) -> Sequence[Point]:
    """Return the pieces that a shot in this direction can bounce off.

    Beside a wall a player may have no room but on top of the ball, and does not block it then.
    """
    if not isinstance(state, TacticalState):
        return KEEPERS
    players = (state.players[1 - state.seat], shooting_position(state.ball, aim))
    return [*state.keepers, *(each for each in players if not _overlaps(each, state.ball))]


def _overlaps(piece: Point, ball: Point) -> bool:
    return distance(piece, ball) < CONTACT - TOLERANCE


def _walk(state: State, move: Move) -> Moved:
    dx, dy, step = move.dx, move.dy, state.step
    (ux, uy), length = direction_of(move), sqrt(dx * dx + dy * dy)
    if isinstance(state, TacticalState):
        if length > step + TOLERANCE:
            why = gettext("A move is at most {step} long, not {length}.")
            raise Refused("illegal", why.format(step=step, length=f"{length:.6g}"))
    elif abs(length - step) > TOLERANCE:
        why = gettext("With a {die}, a move is {step} long, not {length}.")
        raise Refused("illegal", why.format(die=state.die, step=step, length=f"{length:.6g}"))
    else:
        length = step
    state.aim = ux, uy
    here = state.players[state.seat]
    state.players[state.seat] = end_of_move(state, here, ux * length, uy * length)
    return {"type": "moved", "seat": state.seat, "length": round(length)}


def _move_keeper(state: State, move: MoveKeeper) -> Moved:
    if not isinstance(state, TacticalState):
        raise Refused("illegal", gettext("The keeper moves only in a tactical match."))
    spot = _next_spot(state.keepers[state.seat], move)
    if spot[1] not in KEEPER_SPOTS:
        if move.direction == "up":
            raise Refused("illegal", gettext("Your keeper cannot go any further up."))
        raise Refused("illegal", gettext("Your keeper cannot go any further down."))
    if _overlaps(spot, state.ball):
        raise Refused("illegal", gettext("The ball is in your keeper's way."))
    state.keepers[state.seat] = spot
    return {"type": "keeper_moved", "seat": state.seat, "length": KEEPER_STEP}


def _next_spot(keeper: Point, move: MoveKeeper) -> Point:
    return keeper[0], keeper[1] + (KEEPER_STEP if move.direction == "down" else -KEEPER_STEP)
