"""What a nation's Elo rating makes of it on the pitch."""

from playhall.dice import Stream
from playhall.games.nations.model import Team, clamp
from playhall.games.nations.pool import Nation

WIDEST_GAP = 750
AVERAGE_ELO = 1550
FORM = 0.36
"""How far above or below itself a side may play on the day, in units of 400 points."""
AVERAGE_PACE = 5.5
PACE_FOR_400 = 0.2
CLOSE_MATCH, MISMATCH = 0.86, 0.36
"""Fitted to real results, in which a wide gap counts for more than its size."""


def rating(elo: int) -> int:
    """From about 30 for the weakest nation to 95 for the strongest."""
    return round(clamp(60 + (elo - AVERAGE_ELO) / 22, 1, 99))


def line_up(home: Nation, away: Nation, draws: Stream) -> list[Team]:
    middle = (home.elo + away.elo) / 2
    return [_team(nation, middle, draws.uniform(-FORM, FORM)) for nation in (home, away)]


def _team(nation: Nation, middle: float, form: float) -> Team:
    elo = clamp(nation.elo, middle - WIDEST_GAP / 2, middle + WIDEST_GAP / 2)
    lead = (elo - middle) / 400
    level = (middle - AVERAGE_ELO) / 400 + form + lead * (CLOSE_MATCH + MISMATCH * abs(lead))
    pace = AVERAGE_PACE + PACE_FOR_400 * level
    return Team(nation.name, nation.code, rating(nation.elo), level, level, pace)
