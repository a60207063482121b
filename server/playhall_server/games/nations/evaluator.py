"""Each side's chance to win a football match, from the score, the clock and the sides' strength.

Goals come at random, at a rate that depends on the two sides and on their stances. The rates are
fitted by `server/tools/fit_goal_rates.py`.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import comb, exp
from pathlib import Path
from typing import NamedTuple, Self

from playhall.game import Data
from playhall.games.nations.engine.play import ALL_OUT_AT, PUSH_UP_AT
from playhall.games.nations.engine.shootout import ROUNDS
from playhall.games.nations.model import clamp
from playhall.games.nations.pitch import MATCH_TICKS, TEAM_SIZE
from playhall.games.nations.styles import TACTICS
from playhall.games.nations.teams import EDGES, ELO_PER_RATING
from playhall.review import Evaluator
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME

GOAL_FEATURES = (
    "constant", "gap", "gap_squared", "gap_cubed", "form", "attack", "pace",
    "pushing_up", "all_out", "against_pushing_up", "against_all_out",
    *TACTICS, *(f"against_{style}" for style in TACTICS),
)  # fmt: skip
PENALTY_FEATURES = ("constant", "gap")
WEIGHTS = json.loads(Path(__file__).with_name(EVALUATOR_FILE_NAME).read_bytes())

SPELL_TICKS = 20
"""The match is divided into spells of this length, each of which has at most one goal."""
SAFE_LEAD = 12
"""A larger lead counts as this one."""
WIDEST_GAP = EDGES[-1][0] / ELO_PER_RATING
"""The rules count no wider gap than this, in points of rating."""


class Strength(NamedTuple):
    """How one side compares with the other. The numbers are in units of `WIDEST_GAP`."""

    gap: float
    form: float
    attack: float
    """How far its attack stands out in its own ratings, less the same of the other's defence."""
    pace: float
    style: str
    against_style: str

    @classmethod
    def of(cls, teams: Sequence[Data], side: int) -> Self:
        """Read a view's teams. In version 1 of the rules they have only an overall rating."""
        ours, theirs = teams[side], teams[1 - side]
        (attack, _, pace), (_, defence, their_pace) = _specialities(ours), _specialities(theirs)
        return cls(
            clamp((ours["rating"] - theirs["rating"]) / WIDEST_GAP, -1, 1),
            (ours.get("form", 0) - theirs.get("form", 0)) / WIDEST_GAP,
            (attack - defence) / WIDEST_GAP,
            (pace - their_pace) / WIDEST_GAP,
            ours.get("style", ""),
            theirs.get("style", ""),
        )


class NationsEvaluator(Evaluator):
    def chances(self, view: Data) -> list[float]:
        home, away = (Strength.of(view["teams"], side) for side in (0, 1))
        lead = view["score"][0] - view["score"][1]
        wins = [
            _chance_in_play(home, away, lead, view["clock"]),
            _chance_in_play(away, home, -lead, view["clock"]),
        ]
        if not view.get("knockout"):
            return wins
        scoring = [_rate("penalty", penalty_features(side)) for side in (home, away)]
        home_wins = wins[0] + (1 - sum(wins)) * shootout_chance(scoring, view["penalties"])
        return [home_wins, 1 - home_wins]


def goal_features(side: Strength, lead: int, clock: int) -> tuple[float, ...]:
    """Return the values of `GOAL_FEATURES`, for a side with this lead."""
    pushing_up, all_out = PUSH_UP_AT <= clock < ALL_OUT_AT, clock >= ALL_OUT_AT
    return (
        1, side.gap, side.gap**2, side.gap**3, side.form, side.attack, side.pace,
        lead < 0 and pushing_up, lead < 0 and all_out,
        lead > 0 and pushing_up, lead > 0 and all_out,
        *(side.style == style for style in TACTICS),
        *(side.against_style == style for style in TACTICS),
    )  # fmt: skip


def penalty_features(side: Strength) -> tuple[float, ...]:
    return 1, side.gap


def shootout_chance(scoring: Sequence[float], penalties: Sequence[tuple[int, str]]) -> float:
    """Return the home side's chance in a shoot-out, given how often each side scores a kick."""
    taken = [(player // TEAM_SIZE, outcome) for player, outcome in penalties if outcome != "flying"]
    rounds = max(ROUNDS, (len(taken) + 1) // 2)
    totals = []
    for side, rate in enumerate(scoring):
        own = [outcome for by, outcome in taken if by == side]
        scored, left = own.count("goal"), rounds - len(own)
        totals.append(
            {
                scored + n: comb(left, n) * rate**n * (1 - rate) ** (left - n)
                for n in range(left + 1)
            }
        )
    ahead, behind = scoring[0] * (1 - scoring[1]), scoring[1] * (1 - scoring[0])
    sudden_death = ahead / (ahead + behind)
    return sum(
        home_odds * away_odds * (sudden_death if home == away else home > away)
        for home, home_odds in totals[0].items()
        for away, away_odds in totals[1].items()
    )


def _specialities(team: Data) -> list[float]:
    """Return how far a team's attack, defence and pace are above the mean of the three."""
    ratings = team.get("ratings", (0, 0, 0))
    return [each - sum(ratings) / 3 for each in ratings]


def _rate(kind: str, features: Sequence[float]) -> float:
    return exp(sum(w * x for w, x in zip(WEIGHTS[kind].values(), features, strict=True)))


def _chance_in_play(ours: Strength, theirs: Strength, lead: int, clock: int) -> float:
    """Return a side's chance to be ahead at full time."""
    table, lead = _table(ours, theirs), max(-SAFE_LEAD, min(lead, SAFE_LEAD))
    spells, ticks = divmod(MATCH_TICKS - clock, SPELL_TICKS)
    chance = table[spells][lead]
    return chance + (table[spells + 1][lead] - chance) * ticks / SPELL_TICKS if ticks else chance


@lru_cache(16)
def _table(ours: Strength, theirs: Strength) -> list[Mapping[int, float]]:
    """Return a side's chance to be ahead at full time, by the spells left and then by its lead."""
    leads = range(-SAFE_LEAD, SAFE_LEAD + 1)
    table: list[Mapping[int, float]] = [{lead: float(lead > 0) for lead in leads}]
    for end, start in ((MATCH_TICKS, ALL_OUT_AT), (ALL_OUT_AT, PUSH_UP_AT), (PUSH_UP_AT, 0)):
        up, down = (
            {
                lead: _rate("goal", goal_features(side, sign * lead, start))
                * (SPELL_TICKS / MATCH_TICKS)
                for lead in leads
            }
            for side, sign in ((ours, 1), (theirs, -1))
        )
        for _ in range(start, end, SPELL_TICKS):
            later = table[-1]
            table.append(
                {
                    lead: chance
                    + up[lead] * (later.get(lead + 1, chance) - chance)
                    + down[lead] * (later.get(lead - 1, chance) - chance)
                    for lead, chance in later.items()
                }
            )
    return table
