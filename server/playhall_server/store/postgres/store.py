"""The store of a hall that has several nodes. Each writes only the rooms that its lease holds."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any

from playhall_server.store.base import Batch, RoomRow, StoreError
from playhall_server.store.postgres.connection import Connection
from playhall_server.store.postgres.lease import Lease
from playhall_server.store.sql import SET_NOTE, UNNAMED, SqlStore

_PLAY = """WITH lease AS (SELECT require_lease(?::text[])),
    new_matches AS (
        INSERT INTO matches SELECT new.* FROM lease, unnest(
            ?::text[], ?::text[], ?::bytea[], ?::bytea[], ?::bytea[], ?::float8[], ?::text[],
            ?::boolean[]) AS new
        ON CONFLICT (id) DO UPDATE SET state = excluded.state, audience = excluded.audience,
            result = coalesce(excluded.result, matches.result),
            ended = coalesce(excluded.ended, matches.ended)),
    new_steps AS (
        INSERT INTO steps SELECT new.* FROM lease, unnest(?::text[], ?::int8[], ?::bytea[]) AS new
        ON CONFLICT (match, number) DO UPDATE SET entry = excluded.entry),
    new_poses AS (
        INSERT INTO poses SELECT new.* FROM lease, unnest(?::text[], ?::int8[], ?::bytea[]) AS new
        ON CONFLICT (match, tick) DO UPDATE SET stills = excluded.stills)
    SELECT * FROM lease"""
"""Most batches are only this: one round trip, in which a node that freezes can hold no lock."""
_ROOMS = """INSERT INTO rooms (node, code, summary, record, match)
    SELECT ?, * FROM unnest(?::text[], ?::bytea[], ?::bytea[], ?::text[])
    ON CONFLICT (code) DO UPDATE SET summary = excluded.summary, record = excluded.record,
        match = excluded.match, rowid = excluded.rowid"""


class PostgresStore(SqlStore):
    """A write that fails because the connection did may have been committed all the same. That is
    no harm: its rooms are read from the store again, and what is resent gets its first answer."""

    def __init__(self, database: Connection, lease: Lease) -> None:
        """It closes both."""
        self.database, self.lease = database, lease

    def write(self, batch: Batch) -> None:
        kept = {code: row for code, row in batch.rooms.items() if row}
        self.lease.rooms.update(kept)
        if not (batch.rooms or batch.notes or batch.decisions):
            self._write_play(batch, kept)
            return
        with self._transaction() if batch.decisions else self.database.transaction():
            self._write_play(batch, kept)
            doomed, spared = self._sort_out(batch.rooms.keys() - kept.keys())
            for decision in batch.decisions:
                if decision.match not in spared:
                    self._rate(decision)
            for name in sorted(batch.notes):
                self._rows(SET_NOTE, name, batch.notes[name])
            if kept:
                self._rows(_ROOMS, self.lease.node, list(kept), *_columns(kept.values(), 3))
            if doomed:
                self._rows("DELETE FROM rooms WHERE code = ANY (?::text[])", doomed)
            self._rows(
                f"DELETE FROM matches WHERE room = ANY (?::text[]) AND ended IS NULL AND {UNNAMED}",
                [*kept, *doomed],
            )

    def room(self, code: str) -> RoomRow | None:
        return self.lease.claim(code)

    def set_aside(self, code: str) -> None:
        if self.lease.claim(code):
            super().set_aside(code)

    def keep_note(self, name: str, value: bytes) -> bytes:
        """Of all the nodes that offer a value, the first. Returns that one."""
        self._rows("INSERT INTO notes VALUES (?, ?) ON CONFLICT DO NOTHING", name, value)
        return self.note(name) or value

    def close(self) -> None:
        if self.database.connected:
            with suppress(StoreError):
                self.lease.give_up()
        self.database.close()

    def _write_play(self, batch: Batch, rooms: Iterable[str]) -> None:
        self._rows(
            _PLAY,
            [*rooms, *(row.room for row in batch.matches.values())],
            list(batch.matches),
            *_columns(batch.matches.values(), 7),
            *_columns(_last_of_each(batch.steps), 3),
            *_columns(_last_of_each(batch.poses), 3),
        )

    def _sort_out(self, deleted: set[str]) -> tuple[list[str], set[str]]:
        """Any node may delete a resting room, unless another has woken it since. Returns the rooms
        that can go, and the matches of those that cannot."""
        if not deleted:
            return [], set()
        among = "FROM rooms WHERE code = ANY (?::text[]) AND"
        values = list(deleted), self.lease.node
        self._rows(f"SELECT {among} (node IS NULL OR node = ?) ORDER BY code FOR UPDATE", *values)
        spared = dict(self._rows(f"SELECT code, match {among} node <> ?", *values))
        return list(deleted - spared.keys()), set(spared.values())

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self.database.rows(query, *values)

    def _transaction(self) -> AbstractContextManager[None]:
        return self.database.exclusive_transaction()


def _columns(rows: Iterable[Sequence[object]], width: int) -> list[list[object]]:
    return list(map(list, zip(*rows, strict=True))) or [[]] * width


def _last_of_each(rows: list[tuple[str, int, bytes]]) -> Iterable[tuple[str, int, bytes]]:
    """A match that crashed in its rules plays some ticks again. One statement sets a row once."""
    return {row[:2]: row for row in rows}.values()
