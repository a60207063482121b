"""The writes that SQLite and PostgreSQL can do with the same SQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import ClassVar, Concatenate, ParamSpec, TypeVar

import msgpack

from playhall_server.store.base import Ban, Batch, Database, RoomRow
from playhall_server.store.queries import Queries

P = ParamSpec("P")
T = TypeVar("T")

PRUNED_AT_ONCE = 20
UPTIME_KEY = "uptime"
UNREFERENCED = """NOT EXISTS (SELECT 1 FROM rooms WHERE rooms.match = matches.id)
    AND NOT EXISTS (SELECT 1 FROM damaged WHERE damaged.match = matches.id)"""
"""The SQL condition that no room, not even a damaged one, refers to a match."""
ABANDONED = f"ended IS NULL AND {UNREFERENCED}"
"""The SQL condition that a match is unfinished, and that no room will go on with it."""
SET_VALUE = (
    "INSERT INTO notes VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
)
ADD_PLAYER = "INSERT INTO match_players VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
SET_SIZE = "UPDATE matches SET state = ?, size = length(header) + 400 + ? WHERE id = ?"
"""A finished match's size counts 400 bytes for its rows in the indexes and the smaller tables."""


class Store(Queries, ABC):
    """A store that can be written to. It keeps rooms and matches as blobs."""

    instant: bool = False
    """Whether no call ever waits for a disk or a network, so that none needs a thread."""
    reader: Queries
    """Reads through a connection of its own, so that a slow query does not delay a commit."""
    UNATTENDED_KEPT: ClassVar[int] = 50

    @abstractmethod
    def write(self, batch: Batch) -> None:
        """Write a batch, and return once it would survive a power cut."""

    @abstractmethod
    def claim_room(self, code: str) -> RoomRow | None:
        """Claim a room for loading. Return `None` if it is missing or another node has it."""

    @abstractmethod
    def shrink(self) -> bool:
        """Give some unused space back to the disk, and return whether there is more to give."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _exclusive_transaction(self) -> AbstractContextManager[None]:
        """Open a transaction that works on a full disk. No two run at once, on any node."""

    def delete_room(self, code: str) -> None:
        """Delete a room and its unfinished match, even if the disk is full."""
        self.write(Batch(0, rooms={code: None}))

    def set_value(self, name: str, value: bytes) -> None:
        with self._exclusive_transaction():
            self._rows(SET_VALUE, name, value)

    def change(
        self, write: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function that writes, in a transaction of its own that excludes the other nodes."""
        with self._exclusive_transaction():
            return write(self.database, *args, **kwargs)

    def change_bans(self, add: Sequence[Ban], remove: Sequence[Ban]) -> None:
        with self._exclusive_transaction():
            for ban in (*remove, *add):
                self._rows("DELETE FROM bans WHERE subject = ? AND kind = ?", ban.subject, ban.kind)
            self.database.many("INSERT INTO bans VALUES (?, ?, ?, ?, ?, ?)", add)

    def quarantine(self, code: str) -> None:
        """Move a room that cannot be loaded to a table where it and its match are kept."""
        keep = "INSERT INTO damaged SELECT code, summary, record, match FROM rooms WHERE code = ?"
        with self._exclusive_transaction():
            self._rows(keep, code)
            self._rows("DELETE FROM rooms WHERE code = ?", code)

    def uptime(self) -> float:
        """Return the seconds for which the hall has run, over all its starts."""
        stored = self.get_value(UPTIME_KEY)
        return float(msgpack.unpackb(stored)) if stored else 0.0

    def record_rest(self, uptime: float, starts: Mapping[str, float]) -> None:
        """Store the hall's uptime, and what it was when each of these rooms began to rest."""
        statement = "UPDATE rooms SET rest_since = ? WHERE code = ? AND rest_since IS NULL"
        with self._exclusive_transaction():
            self._rows(SET_VALUE, UPTIME_KEY, msgpack.packb(max(uptime, self.uptime())))
            self.database.many(statement, [(since, code) for code, since in sorted(starts.items())])

    # Finished matches.

    def compact(self, match: str, record: bytes) -> None:
        """Replace a finished match's steps, poses and state with its record."""
        with self._exclusive_transaction():
            if self._rows("SELECT 1 FROM matches WHERE id = ? AND size IS NULL", match):
                self._rows("DELETE FROM steps WHERE match = ?", match)
                self._rows("DELETE FROM poses WHERE match = ?", match)
                self._add_record(match, record)

    def _add_record(self, match: str, record: bytes) -> None:
        self._rows("INSERT INTO records VALUES (?, ?)", match, record)
        self._rows(SET_SIZE, b"", len(record), match)

    def _release_matches_of(self, tournaments: Sequence[str]) -> None:
        """Leave these tournaments' matches to the limits that all others have."""
        if tournaments:
            statement = "UPDATE matches SET tournament = NULL WHERE tournament = ?"
            self.database.many(statement, [(code,) for code in tournaments])

    def leave_uncompacted(self, match: str) -> None:
        """Keep a damaged match as it is, so that compacting it is not tried again."""
        with self._exclusive_transaction():
            self._rows("UPDATE matches SET size = 0 WHERE id = ? AND size IS NULL", match)

    def prune(self, ended_before: float) -> int:
        """Delete a few old matches, and return how many.

        A match is old if it ended before this time, or if no person played in it and it is not
        among the latest `UNATTENDED_KEPT` of its kind. A tournament keeps all of its own.
        """
        expired = f"""SELECT id FROM matches WHERE ended < ? AND tournament IS NULL
            AND {UNREFERENCED} ORDER BY ended LIMIT ?"""
        unattended = "FROM matches WHERE unattended AND tournament IS NULL"
        surplus = f"""SELECT id {unattended} AND {UNREFERENCED} AND ended <= (
            SELECT ended {unattended} AND ended IS NOT NULL
            ORDER BY ended DESC LIMIT 1 OFFSET ?) ORDER BY ended LIMIT ?"""
        found = self._rows(expired, ended_before, PRUNED_AT_ONCE) or self._rows(
            surplus, self.UNATTENDED_KEPT, PRUNED_AT_ONCE
        )
        return self._delete_matches([match for (match,) in found])

    def prune_oldest(self, excess: int) -> tuple[int, int]:
        """Delete a few of the oldest finished matches, but no more than free `excess` bytes.

        Return how many were deleted, and their size.
        """
        query = f"""SELECT id, size FROM matches WHERE ended IS NOT NULL AND size IS NOT NULL
            AND {UNREFERENCED} ORDER BY ended LIMIT ?"""
        chosen, freed = [], 0
        for match, size in self._rows(query, PRUNED_AT_ONCE):
            if freed < excess:
                chosen.append(match)
                freed += size
        return self._delete_matches(chosen), freed

    def _delete_matches(self, matches: list[str]) -> int:
        if rows := [(match,) for match in matches]:
            with self._exclusive_transaction():
                self.database.many("DELETE FROM records WHERE match = ?", rows)
                self.database.many("DELETE FROM matches WHERE id = ?", rows)
        return len(rows)
