"""The SQL by which a node publishes its changes in the database, and reads the other nodes'."""

import time
import zlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playhall.protocol.framing import pack
from playhall.protocol.messages import Person, Said
from playhall_server.effects.cluster_state import PeerNode
from playhall_server.hall.lobby.lobby import CHAT_KEY
from playhall_server.room.chat import LINES_KEPT, read_lines, with_line
from playhall_server.store import Ban
from playhall_server.store.postgres.lease import WITH_LEASE
from playhall_server.store.postgres.store import PostgresStore
from playhall_server.store.store import SET_VALUE

RENEWALS = 8
"""How many times a lease is renewed within its own length."""
_MISSED = 3
"""A node that has missed this many renewals is overdue."""
_CHANNELS = ("rooms", "people", "nodes", "bans", "notes", "orders")
_PERSON = ("player", "name", "bot")
_LOCK_CLASS = 7466
"""The first key of the advisory locks behind `Cluster.lock`."""


@dataclass
class LocalChanges:
    loaded: set[str]
    """The rooms that this node has in memory."""
    unwritten: set[str]
    """The rooms that are in the next batch, which this node must not release either."""
    attendance: dict[str, bytes]
    people: dict[str, Person | None]
    """The players who came or went, by the skeleton of their name. `None` means gone."""
    said: list[Said]
    full: bool
    """Whether this is a full sync: `people` is complete, and everything is read again."""
    prompt: bool
    """Whether someone waits for this sync, so that it must see every earlier commit."""


class RoomEntry(NamedTuple):
    summary: bytes
    node: int | None
    attendance: bytes | None
    rest_since: float | None


@dataclass
class RemoteChanges:
    """A field that is `None` has not changed. A room or a person that is `None` has gone."""

    rooms: dict[str, RoomEntry | None] = field(default_factory=dict)
    people: dict[str, Person | None] = field(default_factory=dict)
    peers: dict[int, PeerNode] | None = None
    bans: list[Ban] | None = None
    lobby: bytes | None = None
    orders: list[tuple[int, bytes]] = field(default_factory=list)


class SyncQueries:
    """One node's queries for syncing. They block, need the store's lock, and raise `StoreError`."""

    def __init__(self, store: PostgresStore) -> None:
        self._listening = False
        self.postponed: set[str] = set()
        """The rooms that the next sync must read again."""
        self._store, self._db, self._lease = store, store.connection, store.lease
        self._renew_at = 0.0

    @property
    def needs_full_sync(self) -> bool:
        """Whether notifications may have been missed."""
        return self._lease.reconnected or not (self._listening and self._db.connected)

    def require_full_sync(self) -> None:
        self._listening = False

    def exchange(self, local: LocalChanges) -> RemoteChanges:
        if local.full:
            self._db.rows("; ".join(f"LISTEN {channel}" for channel in _CHANNELS))
            self._listening, self._lease.reconnected = True, False
        if renewing := local.full or time.perf_counter() >= self._renew_at:
            self._renew_at = time.perf_counter() + self._lease.seconds / RENEWALS
            self._lease.renew()
        self._publish(local)
        if local.prompt:
            self._db.rows("SELECT")  # Earlier notifications arrive ahead of this answer.
        notices = self._db.notices()
        changed = set(_CHANNELS if local.full else notices)
        codes, self.postponed = (notices["rooms"] - local.loaded) | self.postponed, set()
        return RemoteChanges(
            self._rooms(None if local.full else codes),
            self._people(None if local.full else notices["people"]),
            self._peers() if renewing or "nodes" in changed else None,
            self._store.bans() if "bans" in changed else None,
            self._store.get_value(CHAT_KEY) if "notes" in changed else None,
            self._orders() if "orders" in changed else [],
        )

    def answer(self, order: int, answer: bytes) -> None:
        self._db.rows("UPDATE orders SET answer = ? WHERE id = ?", answer, order)

    def try_lock(self, name: str) -> bool:
        query = "SELECT pg_try_advisory_lock(?::int4, ?::int4)"
        return bool(self._db.rows(query, _LOCK_CLASS, _key(name))[0][0])

    def unlock(self, name: str) -> None:
        self._db.rows("SELECT pg_advisory_unlock(?::int4, ?::int4)", _LOCK_CLASS, _key(name))

    def _publish(self, local: LocalChanges) -> None:
        if unloaded := self._lease.rooms - local.loaded - local.unwritten:
            self._lease.release(unloaded)
        if attendance := local.attendance:
            query = f"""{WITH_LEASE} UPDATE rooms SET attendance = new.attendance
                FROM lease, unnest(?::text[], ?::bytea[]) AS new (code, attendance)
                WHERE rooms.code = new.code AND node = me"""
            self._db.rows(query, list(attendance), list(attendance.values()))
        if local.people or local.full:
            self._publish_people(local.people, full=local.full)
        if local.said:
            self._publish_chat(local.said)

    def _publish_people(self, people: dict[str, Person | None], *, full: bool) -> None:
        here = {folded: person for folded, person in people.items() if person}
        columns = ([getattr(each, key) for each in here.values()] for key in _PERSON)
        self._db.rows(
            f"""{WITH_LEASE}, gone AS (
                DELETE FROM people USING lease WHERE node = me
                AND (? OR folded = ANY (?::text[])) AND folded <> ALL (?::text[]))
            INSERT INTO people SELECT me, new.*
            FROM lease, unnest(?::text[], ?::text[], ?::text[], ?::boolean[]) AS new
            ON CONFLICT (folded, node) DO UPDATE
            SET player = excluded.player, name = excluded.name, bot = excluded.bot""",
            full, list(people), list(here), list(here), *columns,
        )  # fmt: skip

    def _publish_chat(self, said: list[Said]) -> None:
        with self._db.exclusive_transaction():
            lines = read_lines(self._store.get_value(CHAT_KEY))
            for line in said:
                lines = with_line(lines, replace(line, number=lines[-1].number + 1 if lines else 1))
            self._db.rows(SET_VALUE, CHAT_KEY, pack(lines[-LINES_KEPT:]))

    def _rooms(self, codes: set[str] | None) -> dict[str, RoomEntry | None]:
        query = "SELECT code, summary, node, attendance, rest_since FROM rooms"
        if codes is None:
            found = self._db.rows(f"{query} ORDER BY rowid")
        else:
            query += " WHERE code = ANY (?::text[])"
            found = self._db.rows(query, list(codes)) if codes else []
        return dict.fromkeys(codes or ()) | {code: RoomEntry(*rest) for code, *rest in found}

    def _people(self, names: set[str] | None) -> dict[str, Person | None]:
        query = "SELECT folded, player, name, bot FROM people WHERE node <> ?"
        if names is None:
            found = self._db.rows(query, self._lease.node)
        else:
            query += " AND folded = ANY (?::text[])"
            found = self._db.rows(query, self._lease.node, list(names)) if names else []
        return dict.fromkeys(names or ()) | {
            folded: Person(player=player, name=name, bot=bot) for folded, player, name, bot in found
        }

    def _peers(self) -> dict[int, PeerNode]:
        found = self._db.rows(
            """SELECT id, address, draining,
                expires < clock_timestamp() + make_interval(secs => ?), games
            FROM nodes WHERE id <> ?""",
            self._lease.seconds * (1 - _MISSED / RENEWALS), self._lease.node,
        )  # fmt: skip
        return {node: PeerNode(*rest) for node, *rest in found}

    def _orders(self) -> list[tuple[int, bytes]]:
        query = "UPDATE orders SET taken = true WHERE run = ? AND NOT taken RETURNING id, request"
        return sorted(self._db.rows(query, self._lease.run))


def _key(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1
