"""The rooms that nobody is in. Each is in the store, and only its summary is in memory."""

import math
from collections.abc import Iterator

from playhall_server.config.settings import Settings
from playhall_server.hall.scheduler import Scheduler
from playhall_server.room.storage import Summary


class UnloadedRooms:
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
        """Its time starts now, so that an outage of the server counts against no room."""
        settings = self._settings
        patience = settings.rest_for if summary.at_stake else settings.abandon_after
        self._rooms[code] = summary
        self._expiry.schedule(code, math.inf if summary.listing.exhibition else now + patience)

    def remove(self, code: str) -> Summary:
        self._expiry.cancel(code)
        return self._rooms.pop(code)

    def expired(self, now: float) -> list[str]:
        return self._expiry.take_due(now)
