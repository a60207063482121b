"""So many of something in so many seconds, for each of any number of people."""

from collections import OrderedDict
from collections.abc import Hashable


class RateLimit:
    """It remembers nobody for longer than its period."""

    def __init__(self, most: int, seconds: float) -> None:
        self.most, self.seconds = most, seconds
        self._times: OrderedDict[Hashable, list[float]] = OrderedDict()
        """The latest few for each, with whoever has been quiet for longest first."""

    def wait(self, who: Hashable, now: float) -> float:
        """The seconds until one more is allowed, or 0."""
        times = self._times.get(who, [])
        return max(times[0] + self.seconds - now, 0) if len(times) == self.most else 0

    def count(self, who: Hashable, now: float) -> None:
        self._times[who] = [*self._times.pop(who, []), now][-self.most :]
        while next(iter(self._times.values()))[-1] + self.seconds < now:
            self._times.popitem(last=False)
