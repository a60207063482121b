"""The rate limit on a connection's messages. The client and the server both keep this count."""

from playhall.protocol.limits import BURST_SECONDS


class TokenBucket:
    """A token bucket that starts full, and holds at most `BURST_SECONDS` worth of tokens."""

    def __init__(self, per_second: float, now: float) -> None:
        self.per_second = per_second
        self.burst = per_second * BURST_SECONDS
        self._tokens, self._updated_at = self.burst, now

    def left(self, now: float) -> float:
        return min(self.burst, self._tokens + (now - self._updated_at) * self.per_second)

    def spend(self, now: float, messages: float = 1) -> None:
        self._tokens, self._updated_at = self.left(now) - messages, now
