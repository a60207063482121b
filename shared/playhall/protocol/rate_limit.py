"""How many messages a connection may send. Both ends keep this count, so that they agree."""

from playhall.protocol.limits import BURST_SECONDS


class TokenBucket:
    """A token bucket. It starts full, and holds `BURST_SECONDS` of its rate."""

    def __init__(self, per_second: float, now: float) -> None:
        self.per_second = per_second
        self.burst = per_second * BURST_SECONDS
        self._left, self._as_of = self.burst, now

    def left(self, now: float) -> float:
        return min(self.burst, self._left + (now - self._as_of) * self.per_second)

    def spend(self, now: float, messages: float = 1) -> None:
        self._left, self._as_of = self.left(now) - messages, now
