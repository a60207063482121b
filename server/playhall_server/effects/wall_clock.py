"""Turns the hall's own time into the time of day, for what must outlast a restart."""


class WallClock:
    """The hall's `now` is monotonic, and starts anywhere. This holds its offset from real time."""

    def __init__(self) -> None:
        self.started = 0.0
        """When the server started, in seconds since 1970."""
        self._offset = 0.0

    def set(self, time_of_day: float, now: float) -> None:
        self.started, self._offset = time_of_day, time_of_day - now

    def at(self, now: float) -> float:
        """Return the seconds since 1970 at this time of the hall's."""
        return now + self._offset
