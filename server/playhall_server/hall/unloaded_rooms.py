"""The rooms that nobody is in. Each is in the store, and only its summary is in memory."""

from collections.abc import Iterator

from playhall_server.config.settings import Settings
from playhall_server.hall.scheduler import Scheduler
from playhall_server.room.storage import Summary


class UnloadedRooms:
    """The summaries of the rooms that are only in the store, and when each one expires.

    The setting `rest_for` and the store say that such a room rests. Its time at rest is counted in
    the hall's uptime.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rooms: dict[str, Summary] = {}
        self._expiry = Scheduler[str]()
        self._uptime_zero = 0.0
        self.unstored_starts: dict[str, float] = {}
        """The uptime at which each room began to rest, until the store has been told."""

    def __contains__(self, code: str) -> bool:
        return code in self._rooms

    def __getitem__(self, code: str) -> Summary:
        return self._rooms[code]

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Summary]:
        return iter(self._rooms.values())

    @property
    def due(self) -> float:
        return self._expiry.next_due

    def uptime(self, now: float) -> float:
        """Return the seconds for which the hall has run, over all its starts."""
        return now - self._uptime_zero

    def set_uptime(self, uptime: float, now: float) -> None:
        self._uptime_zero = now - uptime

    def add(self, code: str, summary: Summary, now: float, since: float | None = None) -> None:
        """Add a room that has rested since this uptime, or else from now.

        Only the time in which the hall runs is counted, so that an outage costs no room.
        """
        self._rooms[code] = summary
        if summary.listing.exhibition:
            return
        if since is None:
            since = self.unstored_starts[code] = self.uptime(now)
        settings = self._settings
        kept_for = settings.rest_for if summary.at_stake else settings.abandon_after
        self._expiry.schedule(code, self._uptime_zero + since + kept_for)

    def discard(self, code: str) -> None:
        if self._rooms.pop(code, None):
            self._expiry.cancel(code)
            self.unstored_starts.pop(code, None)

    def expired(self, now: float) -> list[str]:
        return self._expiry.take_due(now)
