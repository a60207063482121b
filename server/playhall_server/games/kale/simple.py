"""Mini Kale's `normal` and `easy` bots. `normal` is the baseline, and must not change."""

from random import Random

from playhall.bot import quick
from playhall.game import Data
from playhall.games.kale.model import TacticalState
from playhall.games.kale.moves import can_get_a_shot, in_reach
from playhall.games.kale.pitch import CENTRE, POWER, distance, target_goal
from playhall.games.kale.shot import RUN
from playhall_server.games.kale.positions import (
    keeper_choices,
    keeper_to,
    pips_after,
    tactical_state,
    threat,
)

NORMAL_SPREAD, EASY_SPREAD = 70, 190
"""How far above or below the middle of the goal each bot may aim."""


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Walk to the ball and shoot at the goal. In a tactical match, also place the keeper."""
    if (state := tactical_state(view)) and (move := place_keeper(state)):
        return move
    return _play(view, legal, rng.uniform(-NORMAL_SPREAD, NORMAL_SPREAD))


@quick
def easy(view: Data, legal: list[Data], rng: Random) -> Data:
    """Play as `normal` does, but aim less accurately, and forget the keeper."""
    return _play(view, legal, rng.uniform(-EASY_SPREAD, EASY_SPREAD))


def place_keeper(state: TacticalState) -> Data | None:
    """Return a move for the keeper, if it is out of place and the move can be spared.

    Before a shot the keeper goes back to the middle. In a turn without one, it covers the ball.
    """
    steps = [(cost, spot) for cost, spot in keeper_choices(state) if cost <= 1]
    if in_reach(state):
        if RUN * POWER * pips_after(state, 1) < distance(state.ball, target_goal(state.seat)):
            return None
        cost, spot = min(steps, key=lambda step: abs(step[1][1] - CENTRE[1]))
    elif can_get_a_shot(state):
        return None
    else:
        cost, spot = min(steps, key=lambda step: threat(state.ball, 1 - state.seat, [step[1]], 1))
    return keeper_to(state, spot) if cost else None


def _play(view: Data, legal: list[Data], aim_offset: float) -> Data:
    if any(action["type"] == "shoot" for action in legal):
        (x, y), (goal_x, goal_y) = view["ball"], target_goal(view["seat"])
        return {"type": "shoot", "dx": goal_x - x, "dy": goal_y + aim_offset - y}
    return legal[0]  # This is the move toward the ball, or a pass if no move is left.
