"""The time that a person has for one turn."""

import math
from typing import NamedTuple


class TurnClock(NamedTuple):
    """An immutable clock, so that a step can work out the next one before it is committed."""

    seconds: float
    """The length of a whole turn. It is infinite where there is no limit."""
    due: float
    """When the time runs out. It is infinite while the clock is stopped."""
    left_when_stopped: float

    @classmethod
    def of(cls, seconds: float) -> "TurnClock":
        """Return a stopped clock. With 0 seconds, it never runs out."""
        return cls(seconds or math.inf, math.inf, seconds or math.inf)

    def restarted(self, now: float, grace: float = 0.0) -> "TurnClock":
        """Return a clock with a whole turn on it, plus `grace` for watching the last step."""
        return TurnClock(self.seconds, now + grace + self.seconds, self.left_when_stopped)

    def with_at_least(self, seconds: float, now: float) -> "TurnClock":
        """Return this clock, with time added if it has less than this, or than a whole turn."""
        if self.seconds == math.inf:
            return self
        least = min(seconds, self.seconds)
        if self.due == math.inf:
            return self._replace(left_when_stopped=max(self.left_when_stopped, least))
        return self._replace(due=max(self.due, now + least))

    def stopped(self, now: float) -> "TurnClock":
        return self if self.due == math.inf else TurnClock(self.seconds, math.inf, self.due - now)

    def resumed(self, now: float) -> "TurnClock":
        return self._replace(due=now + self.left_when_stopped)

    def left(self, now: float) -> float | None:
        """Return the seconds that are left, or `None` if there is no limit."""
        left = self.left_when_stopped if self.due == math.inf else max(self.due - now, 0.0)
        return None if left == math.inf else round(left, 2)
