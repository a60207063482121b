"""The rooms that nobody is in. Each is in the store, and only its summary is in memory."""

import math
from collections.abc import Iterator

from playhall_server.config.settings import Settings
from playhall_server.hall.scheduler import Scheduler
from playhall_server.room.storage import Summary


class UnloadedRooms:
    """The summaries of the rooms that are only in the store, and when each one expires."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rooms: dict[str, Summary] = {}
        self._expiry = Scheduler[str]()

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

    def add(self, code: str, summary: Summary, now: float) -> None:
        """Add a room. Its time runs from now, so that an outage counts against no room."""
        settings = self._settings
        kept_for = settings.rest_for if summary.at_stake else settings.abandon_after
        self._rooms[code] = summary
        self._expiry.schedule(code, math.inf if summary.listing.exhibition else now + kept_for)

    def discard(self, code: str) -> None:
        if self._rooms.pop(code, None):
            self._expiry.cancel(code)

    def expired(self, now: float) -> list[str]:
        return self._expiry.take_due(now)
