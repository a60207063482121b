"""What load to make, and its bounds."""

import sys
from dataclasses import dataclass

from playhall.errors import Invalid
from playhall.game import AnyGame

MOST_CONNECTIONS = 500 if sys.platform == "win32" else 20_000
"""Windows can wait on only so many sockets."""
MOST_SECONDS = 3600
MOST_RATE = 20_000


@dataclass(frozen=True, kw_only=True)
class Plan:
    game: AnyGame
    rooms: int
    players: int
    spectators: int
    """Both are for each room."""
    rate: float
    """Actions a second, over all rooms."""
    warm_up: float
    seconds: float

    def __post_init__(self) -> None:
        self.game.check_seat_count(self.players)
        if not 0 <= self.rate <= MOST_RATE:
            raise Invalid("usage", f"--rate is from 0 to {MOST_RATE:,}, not {self.rate:g}.")
        if not self.connections:
            raise Invalid("usage", f"{self.game.title} has no seats, so it needs --spectators.")
        if self.connections > MOST_CONNECTIONS:
            raise Invalid(
                "usage",
                f"That makes {self.connections:,} connections, and the most is "
                f"{MOST_CONNECTIONS:,}.",
            )

    @property
    def connections(self) -> int:
        return self.rooms * (self.players + self.spectators)
