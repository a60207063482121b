"""The time by which old matches are deleted. It does not believe a sudden jump of the clock."""

from typing import NamedTuple

JUMP_SECONDS = 86400.0


class TrustedClock(NamedTuple):
    """The latest time that is believed, and any later reading that is still in doubt.

    Both are in seconds since 1970. A server that was stopped for days looks just like a jump.
    """

    time: float
    jumped_to: float | None = None
    """A reading more than a day ahead of `time`. It is believed once a further day has passed."""

    def after_reading(self, now: float) -> "TrustedClock":
        if now <= self.time + JUMP_SECONDS:
            return TrustedClock(now)
        if self.jumped_to is None or now < self.jumped_to:
            return TrustedClock(self.time, now)
        if now < self.jumped_to + JUMP_SECONDS:
            return self
        if now < self.jumped_to + 2 * JUMP_SECONDS:
            return TrustedClock(now)
        return TrustedClock(self.jumped_to, now)
