"""`normal`, which is the yardstick and must not change, and `easy`."""

from random import Random

from playhall.bot import quick
from playhall.game import Data
from playhall.games.kale.pitch import goal_of

NORMAL_SPREAD, EASY_SPREAD = 70, 190
"""How far above or below the middle of the goal each may aim."""


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Walks to the ball, and shoots at the goal."""
    return _play(view, legal, rng.uniform(-NORMAL_SPREAD, NORMAL_SPREAD))


@quick
def easy(view: Data, legal: list[Data], rng: Random) -> Data:
    """`normal`, with a beginner's aim."""
    return _play(view, legal, rng.uniform(-EASY_SPREAD, EASY_SPREAD))


def _play(view: Data, legal: list[Data], aside: float) -> Data:
    if any(action["type"] == "shoot" for action in legal):
        (x, y), (goal_x, goal_y) = view["ball"], goal_of(view["seat"])
        return {"type": "shoot", "dx": goal_x - x, "dy": goal_y + aside - y}
    return legal[0]  # The move toward the ball, or with no move left, the pass.
