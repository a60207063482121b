"""Lists the legal actions as plain data, which is much faster than dumping their models."""

from functools import cache

from playhall.game import Data
from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.moves import can_move, in_reach, keeper_moves
from playhall.games.kale.pitch import target_goal, toward, unit

COMPASS = [unit(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_SAMPLE_SHOTS: list[Data] = [
    {"type": "shoot", "dx": float(x), "dy": float(y)}
    for x in range(-2, 3)
    for y in range(-2, 3)
    if 2 in (abs(x), abs(y))
]


def sample_actions(state: State) -> list[Data]:
    """Return a sample of the actions, since any direction is allowed.

    It has a move toward the ball and 8 others, a shot at the goal and 16 others, and a pass.
    A tactical match also has the keeper's moves, and a kick at the goal with the least power.
    """
    actions: list[Data] = []
    if can_move(state):
        (ux, uy), step = toward(state.players[state.seat], state.ball), state.step
        actions.append({"type": "move", "dx": ux * step, "dy": uy * step})
        actions += map(dict.copy, _sample_moves(step))
    if in_reach(state):
        ux, uy = toward(state.ball, target_goal(state.seat))
        actions.append({"type": "shoot", "dx": ux, "dy": uy})
        actions += map(dict.copy, _SAMPLE_SHOTS)
        if isinstance(state, TacticalState):
            actions.append({"type": "kick", "dx": ux, "dy": uy, "pips": state.pips[0]})
    if isinstance(state, TacticalState):
        actions += [{"type": "keeper", "direction": m.direction} for m in keeper_moves(state)]
    actions.append({"type": "pass"})
    return actions


@cache
def _sample_moves(step: int) -> list[Data]:
    return [{"type": "move", "dx": x * step, "dy": y * step} for x, y in COMPASS]
