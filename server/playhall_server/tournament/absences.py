"""How long a match waits for a player who is not there."""

import math
from collections.abc import Collection

FORFEIT_SECONDS = 120.0
REPEAT_FORFEIT_SECONDS = 20.0
"""The wait for someone who has forfeited by absence, and has not been seen since."""


class Absences:
    """The deadline of each absent player. None of this is stored: a restart resets the waits."""

    def __init__(self) -> None:
        self.deadlines: dict[str, float] = {}
        self._missing: set[str] = set()

    @property
    def due(self) -> float:
        return min(self.deadlines.values(), default=math.inf)

    def update(self, away: Collection[str], now: float) -> None:
        """Start the wait for those who are newly away, and end it for everyone else."""
        self.deadlines = {
            player: self.deadlines.get(player)
            or now + (REPEAT_FORFEIT_SECONDS if player in self._missing else FORFEIT_SECONDS)
            for player in away
        }

    def take_overdue(self, players: Collection[str], now: float) -> set[str]:
        overdue = {player for player in players if self.deadlines.get(player, math.inf) <= now}
        for player in overdue:
            del self.deadlines[player]
        self._missing |= overdue
        return overdue

    def came_back(self, player: str) -> None:
        self._missing.discard(player)
