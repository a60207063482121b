"""The store of a hall with several nodes. A node writes only the rooms that its lease holds."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress

from playhall_server.store.base import Batch, RoomRow, StoreError
from playhall_server.store.postgres.connection import Connection
from playhall_server.store.postgres.lease import Lease
from playhall_server.store.queries import MATCH, Queries
from playhall_server.store.results import add_trophies, count_result
from playhall_server.store.store import ABANDONED, ADD_PLAYER, SET_VALUE, Store

_WRITE_MATCHES = f"""WITH lease AS (SELECT require_lease(?::text[])),
    new_matches AS (
        INSERT INTO matches (id, {MATCH}) SELECT new.* FROM lease, unnest(
            ?::text[], ?::text[], ?::bytea[], ?::bytea[], ?::bytea[], ?::float8[], ?::text[],
            ?::boolean[], ?::text[], ?::text[]) AS new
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
"""Most batches need only this. It is one round trip, so a frozen node cannot hold its locks."""
_WRITE_ROOMS = """INSERT INTO rooms (node, code, summary, record, match)
    SELECT ?, * FROM unnest(?::text[], ?::bytea[], ?::bytea[], ?::text[])
    ON CONFLICT (code) DO UPDATE SET summary = excluded.summary, record = excluded.record,
        match = excluded.match, rowid = excluded.rowid, rest_since = NULL"""


class PostgresStore(Store):
    """One node's store in PostgreSQL.

    A write that fails because the connection was lost may still have been committed. This is
    harmless: its rooms are reloaded from the store, and an action that a client sends again gets
    its original reply.
    """

    def __init__(self, lease: Lease) -> None:
        """Take ownership of the connection and the lease. `close` releases both."""
        super().__init__(lease.connection)
        self.connection, self.lease = lease.connection, lease
        self.reading = Connection(self.connection.url, create=False, follows=self.connection)
        self.reader = Queries(self.reading)

    def write(self, batch: Batch) -> None:
        kept = {code: row for code, row in batch.rooms.items() if row}
        self.lease.rooms.update(kept)
        if not (
            batch.rooms or batch.values or batch.counted_results or batch.players or batch.records
        ):
            self._write_matches(batch, kept)
            return
        exclusive = batch.counted_results or batch.trophies
        with self._exclusive_transaction() if exclusive else self.connection.transaction():
            self._release_matches_of(batch.released)
            self._write_matches(batch, kept)
            for match, record in batch.records.items():
                self._add_record(match, record)
            if batch.players:
                self.connection.many(ADD_PLAYER, batch.players)
            deletable, protected_matches = self._check_deletions(batch.rooms.keys() - kept.keys())
            for result in batch.counted_results:
                if result.match not in protected_matches:
                    count_result(self.database, result)
            add_trophies(self.database, batch.trophies)
            for name in sorted(batch.values):
                self._rows(SET_VALUE, name, batch.values[name])
            if kept:
                self._rows(_WRITE_ROOMS, self.lease.node, list(kept), *_columns(kept.values(), 3))
            if deletable:
                self._release_matches_of(deletable)
                self._rows("DELETE FROM rooms WHERE code = ANY (?::text[])", deletable)
            self._rows(
                f"DELETE FROM matches WHERE room = ANY (?::text[]) AND {ABANDONED}",
                [*kept, *deletable],
            )

    def claim_room(self, code: str) -> RoomRow | None:
        return self.lease.claim(code)

    def quarantine(self, code: str) -> None:
        if self.lease.claim(code):
            super().quarantine(code)

    def set_if_absent(self, name: str, value: bytes) -> bytes:
        """Store a value unless some node has already stored one, and return the stored value."""
        self._rows("INSERT INTO notes VALUES (?, ?) ON CONFLICT DO NOTHING", name, value)
        return self.get_value(name) or value

    def shrink(self) -> bool:
        """Do nothing, since PostgreSQL's own vacuum makes the space of deleted rows reusable."""
        return False

    def close(self) -> None:
        if self.connection.connected:
            with suppress(StoreError):
                self.lease.give_up()
        self.connection.close()
        self.reading.close()

    def _write_matches(self, batch: Batch, rooms: Iterable[str]) -> None:
        self._rows(
            _WRITE_MATCHES,
            [*rooms, *batch.played_in, *(row.room for row in batch.matches.values())],
            list(batch.matches),
            *_columns(batch.matches.values(), 9),
            *_columns(_last_of_each(batch.steps), 3),
            *_columns(_last_of_each(batch.poses), 3),
        )

    def _check_deletions(self, deleted: set[str]) -> tuple[list[str], set[str]]:
        """Return the rooms that can be deleted, and the matches of the rooms that cannot.

        Any node may delete an unloaded room, unless another node has loaded it in the meantime.
        """
        if not deleted:
            return [], set()
        among = "FROM rooms WHERE code = ANY (?::text[]) AND"
        values = list(deleted), self.lease.node
        self._rows(f"SELECT {among} (node IS NULL OR node = ?) ORDER BY code FOR UPDATE", *values)
        held_elsewhere = dict(self._rows(f"SELECT code, match {among} node <> ?", *values))
        return list(deleted - held_elsewhere.keys()), set(held_elsewhere.values())

    def _exclusive_transaction(self) -> AbstractContextManager[None]:
        return self.connection.exclusive_transaction()


def _columns(rows: Iterable[Sequence[object]], width: int) -> list[list[object]]:
    return list(map(list, zip(*rows, strict=True))) or [[]] * width


def _last_of_each(rows: list[tuple[str, int, bytes]]) -> Iterable[tuple[str, int, bytes]]:
    """Keep only the last row for each key, since one statement cannot update a row twice.

    Keys repeat when a match replays some ticks after a crash in its rules.
    """
    return {row[:2]: row for row in rows}.values()
