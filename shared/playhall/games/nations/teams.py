"""Turns a nation's Elo rating into a team's strength and pace."""

from playhall.dice import Stream
from playhall.games.nations.model import Team, clamp
from playhall.games.nations.pool import Nation

MAX_ELO_GAP = 750
"""A gap in Elo that is wider than this is treated as this."""
AVERAGE_ELO = 1550
FORM = 0.36
"""The most that a side's form on the day adds or takes away, in units of 400 Elo points."""
AVERAGE_PACE = 5.5
PACE_PER_400_ELO = 0.2
LINEAR_WEIGHT, QUADRATIC_WEIGHT = 0.86, 0.36
"""The weights of a side's lead and of its square.

They are fitted to real results, in which a wide gap counts for more than its size suggests.
"""


def rating(elo: int) -> int:
    """Return the rating to show, from about 30 for the weakest nation to 95 for the strongest."""
    return round(clamp(60 + (elo - AVERAGE_ELO) / 22, 1, 99))


def make_teams(home: Nation, away: Nation, draws: Stream) -> list[Team]:
    middle = (home.elo + away.elo) / 2
    return [_team(nation, middle, draws.uniform(-FORM, FORM)) for nation in (home, away)]


def _team(nation: Nation, middle: float, form: float) -> Team:
    elo = clamp(nation.elo, middle - MAX_ELO_GAP / 2, middle + MAX_ELO_GAP / 2)
    lead = (elo - middle) / 400
    level = (
        (middle - AVERAGE_ELO) / 400 + form + lead * (LINEAR_WEIGHT + QUADRATIC_WEIGHT * abs(lead))
    )
    pace = AVERAGE_PACE + PACE_PER_400_ELO * level
    return Team(nation.name, nation.code, rating(nation.elo), level, level, pace)
