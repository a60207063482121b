"""The parameters of a load test, and their limits."""

import sys
from dataclasses import dataclass

from playhall.errors import Invalid
from playhall.game import AnyGame

MAX_CONNECTIONS = 500 if sys.platform == "win32" else 20_000
"""The limit is lower on Windows, where `select` takes only about 500 sockets."""
MAX_SECONDS = 3600
MAX_RATE = 20_000


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The load to generate. Creating one raises `Invalid` if it is outside the limits."""

    game: AnyGame
    rooms: int
    players: int
    spectators: int
    """Both `players` and `spectators` are counted per room."""
    rate: float
    """Actions per second, summed over all rooms."""
    warm_up: float
    seconds: float

    def __post_init__(self) -> None:
        self.game.check_seat_count(self.players)
        if not 0 <= self.rate <= MAX_RATE:
            raise Invalid("usage", f"--rate is from 0 to {MAX_RATE:,}, not {self.rate:g}.")
        if not self.connections:
            raise Invalid("usage", f"{self.game.title} has no seats, so it needs --spectators.")
        if self.connections > MAX_CONNECTIONS:
            raise Invalid(
                "usage",
                f"That makes {self.connections:,} connections, and the most is "
                f"{MAX_CONNECTIONS:,}.",
            )

    @property
    def connections(self) -> int:
        return self.rooms * (self.players + self.spectators)
