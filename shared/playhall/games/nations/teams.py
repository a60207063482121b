"""Turns a nation's Elo rating, its profile and its form into a team."""

from itertools import pairwise
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.model import Team, clamp
from playhall.games.nations.pool import Nation
from playhall.games.nations.styles import TACTICS, profile_of

EDGES: Final = ((0, 0.0), (150, 0.3), (250, 0.57), (350, 0.84), (500, 1.34), (750, 2.2))
"""The stronger side's edge at some gaps in Elo, fitted to real results. Between them it is
interpolated, and a wider gap counts as the last."""
AVERAGE_ELO: Final = 1550
ELO_PER_RATING: Final = 22
RATING_PER_STRENGTH: Final = 2
"""How far one point of a `Profile` moves the rating of attack, defence or pace."""
FORMS: Final = (-4, -2, 0, 2, 4)
"""A side's form on the day is drawn from these. It is in points of rating, and is shown."""
AVERAGE_PACE: Final = 5.6
PACE_PER_400_ELO: Final = 0.2
PACE_PER_STRENGTH: Final = 0.065
"""This much pace wins as many matches as a point of attack or defence does."""


def rating(elo: float) -> int:
    """Return the rating to show, from about 30 for the weakest nation to 95 for the strongest."""
    return round(clamp(60 + (elo - AVERAGE_ELO) / ELO_PER_RATING, 1, 99))


def ratings(code: str, overall: int) -> list[int]:
    """Return the ratings to show for attack, defence and pace."""
    profile = profile_of(code)
    strengths = (profile.attack, profile.defence, profile.pace)
    return [round(clamp(overall + RATING_PER_STRENGTH * each, 1, 99)) for each in strengths]


def make_teams(home: Nation, away: Nation, draws: Stream) -> list[Team]:
    half = _edge_at(abs(home.elo - away.elo)) / (2 if home.elo > away.elo else -2)
    return [_team(home, half, draws.choice(FORMS)), _team(away, -half, draws.choice(FORMS))]


def _edge_at(gap: int) -> float:
    for (low, low_edge), (high, high_edge) in pairwise(EDGES):
        if gap < high:
            return low_edge + (high_edge - low_edge) * (gap - low) / (high - low)
    return EDGES[-1][1]


def _team(nation: Nation, level: float, form: int) -> Team:
    profile = profile_of(nation.code)
    level += (form * ELO_PER_RATING - TACTICS[profile.style].offset) / 400
    point = RATING_PER_STRENGTH * ELO_PER_RATING / 400
    return Team(
        name=nation.name,
        code=nation.code,
        rating=rating(nation.elo),
        attack=level + point * profile.attack,
        defence=level + point * profile.defence,
        pace=AVERAGE_PACE + PACE_PER_400_ELO * level + PACE_PER_STRENGTH * profile.pace,
        style=profile.style,
        form=form,
    )
