"""Converts a match that was saved by version 1 of the rules, so that it can go on."""

from playhall.game import Data
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import TEAM_SIZE
from playhall.games.nations.styles import profile_of


def from_version_1(saved: Data) -> Data:
    """Give each side its style, and find the scorers. Passes are counted from here on."""
    teams = [team | {"style": profile_of(team["code"]).style} for team in saved["teams"]]
    carry = saved["carry"]
    if carry and carry["intent"] == "chip":
        carry = carry | {"intent": "lofted"}
    scorers = [_scorer(saved["shots"], side, clock) for side, clock in saved["goals"]]
    return saved | {"teams": teams, "carry": carry, "scorers": scorers}


def _scorer(shots: list[Data], side: int, clock: int) -> int:
    for shot in shots:
        just_before = 0 <= clock - shot["clock"] < 40
        if just_before and shot["outcome"] == "goal" and shot["player"] // TEAM_SIZE == side:
            return int(shot["player"])
    return NOBODY
