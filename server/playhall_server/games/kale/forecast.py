"""Each seat's chance to win a match of Mini Kale, from the score, the turn and the position.

The score and the turn give an outlook. The mover's edge, from -1 to 1, then says how far the
position has already gone toward the outlook after a goal, for one side or the other.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from playhall_server.games.evaluation import EVALUATOR_FILE_NAME
from playhall_server.games.kale.features import FEATURES, ROLLS, THIS_TURN, Form, Position, features
from playhall_server.games.kale.race import Pair, Race, Score, is_over, last_turn, outlook

FITTED = Path(__file__).with_name(EVALUATOR_FILE_NAME)
"""The `Fit` of each form. `server/tools/fit_kale_chances.py` writes it."""
MOST_EDGE = 0.9
"""No position is as good as a goal."""
HORIZON = 6
"""A good position takes about this many turns to pay, so it is worth less near the turn limit."""


class Fit(NamedTuple):
    race: Race
    weights: Sequence[float]


class Forecast:
    """The chances in any position, at one score and turn."""

    def __init__(self, fit: Fit, score: Score, turn: int, limit: bool) -> None:
        race, weights = fit
        self._even = outlook(race, score, turn, limit)
        over = is_over(score, turn, limit)
        self._after_goal = [
            self._even if over else outlook(race, with_goal(score, seat), turn + 1, limit)
            for seat in (0, 1)
        ]
        later = min(max(last_turn(score) - turn, 0) / HORIZON, 1) if limit else 1
        self._weights = [*weights[:THIS_TURN], *(later * each for each in weights[THIS_TURN:])]

    def chances(self, position: Position, rolls: Sequence[int]) -> Pair:
        """Return the chances with the mover's edge averaged over these rolls."""
        edge: float = sum(map(mul, self._weights, features(position, rolls)))
        ahead, share = position.seat if edge > 0 else 1 - position.seat, min(abs(edge), MOST_EDGE)
        (home, away), (home_after, away_after) = self._even, self._after_goal[ahead]
        return home + share * (home_after - home), away + share * (away_after - away)

    def before_roll(self, position: Position) -> Pair:
        """Return the mean of the chances after each roll of the mover's die."""
        return mean(self.chances(position, (roll,)) for roll in ROLLS)


@lru_cache(maxsize=256)
def forecast(form: Form, score: Score, turn: int, limit: bool) -> Forecast:
    return Forecast(_fits()[form], score, turn, limit)


def with_goal(score: Score, scorer: int) -> Score:
    return score[0] + 1 - scorer, score[1] + scorer


def mean(pairs: Iterable[Pair]) -> Pair:
    home, away = zip(*pairs, strict=True)
    return sum(home) / len(home), sum(away) / len(away)


@cache
def _fits() -> Mapping[str, Fit]:
    return {
        form: Fit(
            Race(list(fit["rates"].values()), fit["sharpness"]),
            [fit["weights"][name] for name in FEATURES],
        )
        for form, fit in json.loads(FITTED.read_bytes()).items()
    }
