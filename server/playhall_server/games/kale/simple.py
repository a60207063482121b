"""Mini Kale's `normal` and `easy` bots. `normal` is the baseline, and must not change."""

from random import Random

from playhall.bot import quick
from playhall.game import Data
from playhall.games.kale.pitch import target_goal

NORMAL_SPREAD, EASY_SPREAD = 70, 190
"""How far above or below the middle of the goal each bot may aim."""


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Walk to the ball, and shoot at the goal."""
    return _play(view, legal, rng.uniform(-NORMAL_SPREAD, NORMAL_SPREAD))


@quick
def easy(view: Data, legal: list[Data], rng: Random) -> Data:
    """Play as `normal` does, but aim less accurately."""
    return _play(view, legal, rng.uniform(-EASY_SPREAD, EASY_SPREAD))


def _play(view: Data, legal: list[Data], aim_offset: float) -> Data:
    if any(action["type"] == "shoot" for action in legal):
        (x, y), (goal_x, goal_y) = view["ball"], target_goal(view["seat"])
        return {"type": "shoot", "dx": goal_x - x, "dy": goal_y + aim_offset - y}
    return legal[0]  # This is the move toward the ball, or a pass if no move is left.
