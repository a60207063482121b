"""The default store: `hall.sqlite` in the data folder, which one server uses at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from playhall_server.store.base import Batch, RoomRow
from playhall_server.store.queries import MATCH, Queries
from playhall_server.store.results import add_trophies, count_result
from playhall_server.store.sqlite import migrations
from playhall_server.store.sqlite.connection import Connection
from playhall_server.store.sqlite.folder import FILE_NAME, lock, refuse_emptied
from playhall_server.store.sqlite.reserve import Reserve
from playhall_server.store.store import ABANDONED, ADD_PLAYER, SET_VALUE, Store

SHRUNK_AT_ONCE = 128
"""How many unused pages one transaction gives back. What it writes must fit into the reserve."""
_SETUP = """PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST;
    PRAGMA wal_autocheckpoint = 700; PRAGMA journal_size_limit = 1048576"""
"""The journal is kept smaller than the reserve, since emptying it may grow the file by as much."""
_WRITE_MATCH = f"""INSERT INTO matches (id, {MATCH}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET state = excluded.state, audience = excluded.audience,
        result = excluded.result, ended = excluded.ended"""


class SqliteStore(Store):
    database: Connection

    def __init__(self, folder: Path | None) -> None:
        """Open the store, in memory if there is no folder. An older format is upgraded.

        Raises `StoreError`, in which case nothing has been changed.
        """
        self.instant, self._reserve = folder is None, None
        with ExitStack() as opened:
            if folder:
                opened.enter_context(closing(folder_lock := lock(folder)))
                refuse_emptied(folder)
                with folder_lock.translating_errors():
                    self._reserve = Reserve(folder)
                    self._reserve.release_if_needed()
                migrations.upgrade_in_place(folder / FILE_NAME)
            path = folder and folder / FILE_NAME
            super().__init__(opened.enter_context(closing(Connection(path))))
            migrations.create_if_new(self.database)
            self.database.script(_SETUP)
            self.reader = Queries(opened.enter_context(closing(Connection(path)))) if path else self
            self._opened = opened.pop_all()

    def write(self, batch: Batch) -> None:
        if self._reserve and not self._reserve.whole:
            with self.database.translating_errors():
                self._reserve.require_whole()
        with self.database.transaction():
            self._write(batch)

    def claim_room(self, code: str) -> RoomRow | None:
        rows = self._rows("SELECT summary, record, match FROM rooms WHERE code = ?", code)
        return RoomRow(*rows[0]) if rows else None

    def delete_room(self, code: str) -> None:
        with self._exclusive_transaction():
            self._write(Batch(0, rooms={code: None}))

    def shrink(self) -> bool:
        if not (unused := self.database.pragma("freelist_count")):
            return False
        with self._using_reserve():
            self.database.script(f"PRAGMA incremental_vacuum({SHRUNK_AT_ONCE})")
            if unused <= SHRUNK_AT_ONCE:  # The file gets shorter only at a checkpoint.
                self._rows("PRAGMA wal_checkpoint(PASSIVE)")
        return bool(0 < self.database.pragma("freelist_count") < unused)

    def close(self) -> None:
        self._opened.close()

    def _write(self, batch: Batch) -> None:
        self._release_matches_of(batch.released)
        for statement, rows in (
            (_WRITE_MATCH, [(match, *row) for match, row in batch.matches.items()]),
            ("INSERT OR REPLACE INTO steps VALUES (?, ?, ?)", batch.steps),
            ("INSERT OR REPLACE INTO poses VALUES (?, ?, ?)", batch.poses),
            (ADD_PLAYER, batch.players),
            (SET_VALUE, batch.values.items()),
        ):
            if rows:
                self.database.many(statement, rows)
        for match, record in batch.records.items():
            self._add_record(match, record)
        self._release_matches_of([code for code, row in batch.rooms.items() if not row])
        for result in batch.counted_results:
            count_result(self.database, result)
        add_trophies(self.database, batch.trophies)
        for code, row in batch.rooms.items():
            self._rows("DELETE FROM rooms WHERE code = ?", code)
            if row:
                self._rows("INSERT INTO rooms VALUES (?, ?, ?, ?, NULL)", code, *row)
            self._rows(f"DELETE FROM matches WHERE room = ? AND {ABANDONED}", code)

    @contextmanager
    def _exclusive_transaction(self) -> Iterator[None]:
        with self._using_reserve(), self.database.transaction():
            yield

    @contextmanager
    def _using_reserve(self) -> Iterator[None]:
        """On a nearly full disk, lend the reserve to the block, and empty the journal after it."""
        with self.database.translating_errors():
            if not (self._reserve and self._reserve.release_if_needed()):
                yield
                return
            try:
                yield
                self._rows("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._reserve.refill()
