"""The time that a person has for one turn."""

import math


class TurnClock:
    def __init__(self, seconds: float) -> None:
        """With 0 seconds it is off."""
        self._seconds = seconds or math.inf
        self._left = self._seconds
        self.due = math.inf
        """When the time runs out. It is infinite while the clock is stopped."""

    def start(self, now: float, grace: float = 0.0) -> None:
        """A whole turn's time, after the moment that the last step takes to watch."""
        self.due = now + grace + self._seconds

    def stop(self, now: float) -> None:
        if self.due != math.inf:
            self._left, self.due = self.due - now, math.inf

    def go_on(self, now: float) -> None:
        self.due = now + self._left

    def left(self, now: float) -> float | None:
        left = self._left if self.due == math.inf else max(self.due - now, 0.0)
        return None if left == math.inf else round(left, 2)
