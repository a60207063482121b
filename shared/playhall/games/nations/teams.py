"""What a nation's Elo rating makes of it on the pitch."""

from playhall.games.nations.model import Team, clamp
from playhall.games.nations.pool import Nation

WIDEST_GAP = 750
AVERAGE_ELO = 1550
AVERAGE_PACE = 5.5
PACE_FOR_400 = 0.2
CLOSE_MATCH, MISMATCH = 0.86, 0.62
"""Fitted to real results, in which a wide gap counts for more than its size."""


def rating(elo: int) -> int:
    """From about 30 for the weakest nation to 95 for the strongest."""
    return round(clamp(60 + (elo - AVERAGE_ELO) / 22, 1, 99))


def line_up(home: Nation, away: Nation) -> list[Team]:
    middle = (home.elo + away.elo) / 2
    return [_team(nation, middle) for nation in (home, away)]


def _team(nation: Nation, middle: float) -> Team:
    elo = clamp(nation.elo, middle - WIDEST_GAP / 2, middle + WIDEST_GAP / 2)
    lead = (elo - middle) / 400
    level = (middle - AVERAGE_ELO) / 400 + lead * (CLOSE_MATCH + MISMATCH * abs(lead))
    pace = AVERAGE_PACE + PACE_FOR_400 * level
    return Team(nation.name, nation.code, rating(nation.elo), level, level, pace)
