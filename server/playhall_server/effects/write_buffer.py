"""The writes that wait to be stored. The hall adds to them, and the store writer takes them."""

from playhall.errors import ErrorCode, Refused
from playhall_server.store import Batch

PROBE = "probe"
PROBE_BYTES = 256 * 1024
"""After a failed write, play goes on only once the store has accepted this much data."""


class WriteBuffer:
    """The batch that is being filled, and the batch that each room's messages must wait for."""

    def __init__(self) -> None:
        self.open = Batch(1)
        self.failure: str | None = None
        """Why the last write failed. It is `None` again once a write has succeeded."""
        self.last_stored = 0
        """The number of the latest batch that is on disk."""
        self._last_held = 0
        self._awaited: dict[str, int] = {}

    def hold(self, room: str) -> None:
        """Make this room's messages wait until the open batch is stored."""
        self._awaited[room] = self._last_held = self.open.number

    def awaited(self, room: str) -> int:
        """Return the number of the batch that this room waits for, or 0."""
        return self._awaited.get(room, 0)

    @property
    def urgent(self) -> bool:
        """Whether the open batch holds more than checkpoints, for which nobody waits."""
        batch = self.open
        return bool(batch.rooms or batch.values) or self._last_held == batch.number

    def require_working(self) -> None:
        """Raise `Refused` while the store cannot be written to."""
        if self.failure:
            raise Refused(ErrorCode.STORAGE, self.failure)

    def take(self) -> Batch:
        """Return the open batch for writing, and open the next."""
        batch, self.open = self.open, Batch(self.open.number + 1)
        if self.failure:
            batch.values[PROBE] = bytes(PROBE_BYTES)
        return batch

    def stored(self, batch: Batch) -> None:
        """Record that a batch is on disk."""
        self.last_stored = batch.number
        self._awaited = {
            key: number for key, number in self._awaited.items() if number > batch.number
        }
        if self.failure:
            self.failure, self.open.values[PROBE] = None, None

    def failed(self, batch: Batch, reason: str) -> set[str]:
        """Record that a batch could not be stored.

        Return the rooms that have changes in memory which the store lacks. Their unstored writes
        are dropped.
        """
        if self.failure:  # No step has been played since the first failure, so a retry is safe.
            self.open.rooms = batch.rooms | self.open.rooms
            self.open.values = batch.values | self.open.values
            self.open.counted_results[:0] = batch.counted_results
            self.open.trophies[:0] = batch.trophies
            return set()
        ahead = batch.played_in | self.open.played_in | self._awaited.keys()
        self.failure = reason
        self.discard()
        return ahead

    def discard(self) -> None:
        """Drop the open batch."""
        self.open, self._awaited = Batch(self.open.number + 1), {}
