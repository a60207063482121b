"""Puts changed rooms into the write buffer, and remembers what the store has of each."""

from playhall_server.effects.write_buffer import WriteBuffer
from playhall_server.room.room import Room
from playhall_server.room.storage import Summary, dump_room
from playhall_server.store import Batch, RoomRow
from playhall_server.tournament.room import TournamentRoom
from playhall_server.tournament.storage import dump_tournament


class RoomSaver:
    def __init__(self, writes: WriteBuffer) -> None:
        self._writes = writes
        self._written: dict[str, RoomRow] = {}
        """For each loaded room, the row that was last written or read."""
        self._stored_summaries: dict[str, bytes] = {}
        """For each loaded room, the summary that is known to be on disk."""

    def save(self, room: Room) -> None:
        """Write a room, unless it is just as it was last written."""
        row = dump_tournament(room) if isinstance(room, TournamentRoom) else dump_room(room)
        if row != self._written.get(room.code):
            self._writes.open.rooms[room.code] = self._written[room.code] = row
            self._writes.hold(room.code)

    def delete(self, code: str) -> None:
        self._writes.open.rooms[code] = None
        self._writes.hold(code)

    def loaded(self, code: str, row: RoomRow) -> None:
        """Note the row that a room was loaded from.

        The next save writes the room even if it is unchanged, which clears the stored time at which
        it was unloaded.
        """
        self._written[code], self._stored_summaries[code] = row._replace(record=b""), row.summary

    def stored(self, batch: Batch) -> None:
        for code, row in batch.rooms.items():
            if row and code in self._written:
                self._stored_summaries[code] = row.summary

    def stored_summary(self, code: str) -> Summary | None:
        """Return a loaded room's summary as it is on disk, or `None` if it was never stored."""
        blob = self._stored_summaries.get(code)
        return Summary.read(blob) if blob else None

    def forget(self, code: str) -> None:
        self._written.pop(code, None)
        self._stored_summaries.pop(code, None)
