"""What the server counts about itself. These are plain numbers, so that counting is cheap."""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

from playhall_server.store.base import StoreSize

BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, math.inf)
"""The upper bound of each bucket of a histogram, in seconds."""


@dataclass
class Timings:
    """A histogram of durations."""

    counts: list[int] = field(default_factory=lambda: [0] * len(BOUNDS))
    """For each bucket, how many durations were above the last bound and at most its own."""
    total: float = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.total += seconds


@dataclass
class Counters:
    steps: int = 0
    ended: int = 0
    """How many rooms, matches and connections have left memory."""
    errors: int = 0
    """How many unexpected exceptions have been caught and logged."""
    bot_faults: int = 0
    pruned: int = 0
    """How many finished matches have been deleted."""
    store_size: StoreSize = StoreSize(0, None)  # noqa: RUF009
    store_damage: str | None = None
    """What the database said when it last found its own files to be corrupt."""
    refusals: Counter[str] = field(default_factory=Counter)
    tick_lateness: Timings = field(default_factory=Timings)
    commits: Timings = field(default_factory=Timings)
