"""What is waiting to be stored. The hall writes in it at once; the scribe takes it to the store."""

from typing import Any

import msgpack

from playhall.errors import ErrorCode, Refused
from playhall_server.store import Batch

PROBE = "probe"
PROBE_BYTES = 256 * 1024
"""After a failure, play goes on only once there is room for this much."""


class WriteBuffer:
    def __init__(self) -> None:
        self.open = Batch(1)
        self.failure: str | None = None
        """Why the last write failed, for as long as none has succeeded since."""
        self._last_held = 0
        self.last_stored = 0
        """The number of the latest batch that is on disk."""
        self._awaited: dict[str, int] = {}

    def hold(self, subject: str) -> None:
        """Nothing more may be told of this room until what has been written so far is stored."""
        self._awaited[subject] = self._last_held = self.open.number

    def awaited(self, subject: str) -> int:
        """The number of the batch that it waits for, or 0."""
        return self._awaited.get(subject, 0)

    @property
    def urgent(self) -> bool:
        """Whether the open batch is more than checkpoints, which nobody is waiting for."""
        batch = self.open
        return bool(batch.rooms or batch.notes) or self._last_held == batch.number

    def require_working(self) -> None:
        if self.failure:
            raise Refused(ErrorCode.STORAGE, self.failure)

    def take(self) -> Batch:
        batch, self.open = self.open, Batch(self.open.number + 1)
        if self.failure:
            batch.notes[PROBE] = bytes(PROBE_BYTES)
        return batch

    def stored(self, batch: Batch) -> None:
        self.last_stored = batch.number
        self._awaited = {
            key: number for key, number in self._awaited.items() if number > batch.number
        }
        if self.failure:
            self.failure, self.open.notes[PROBE] = None, None

    def failed(self, batch: Batch, reason: str) -> set[str]:
        """Returns the rooms that are now ahead of the store. All that they wrote is dropped."""
        if self.failure:  # No step has been played since, so it can simply be tried again.
            self.open.rooms = batch.rooms | self.open.rooms
            self.open.notes = batch.notes | self.open.notes
            self.open.decisions[:0] = batch.decisions
            return set()
        ahead = {row.room for each in (batch, self.open) for row in each.matches.values()}
        ahead |= self._awaited.keys()
        self.failure = reason
        self.discard()
        return ahead

    def discard(self) -> None:
        self.open, self._awaited = Batch(self.open.number + 1), {}


def unpack(data: bytes) -> Any:
    return msgpack.unpackb(data)
