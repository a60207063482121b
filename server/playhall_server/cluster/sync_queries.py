"""The noticeboard: what a node posts in the database for the others, and reads there of them."""

import time
import zlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playhall.protocol.framing import pack
from playhall.protocol.messages import Person, Said
from playhall_server.effects.cluster_state import PeerNode
from playhall_server.hall.hall import LOBBY
from playhall_server.room.chat import LINES_KEPT, read_lines
from playhall_server.store import Ban
from playhall_server.store.postgres.lease import AS_ME
from playhall_server.store.postgres.store import PostgresStore
from playhall_server.store.sql import SET_NOTE

RENEWALS = 8
"""In the time of one lease."""
_MISSED = 3
_CHANNELS = ("rooms", "people", "nodes", "bans", "notes", "orders")
_PERSON = ("player", "name", "bot")
_TURNS = 7466
"""The class of the advisory locks by which nodes take turns."""


@dataclass
class LocalChanges:
    running: set[str]
    """The rooms that are in memory."""
    unwritten: set[str]
    """Those that are in the next batch, and so must be held too."""
    attendance: dict[str, bytes]
    people: dict[str, Person | None]
    """By folded name, with `None` for one who has left."""
    said: list[Said]
    whole: bool
    """Whether `people` is all of them, and everything is to be read afresh."""
    prompt: bool
    """Whether someone is waiting for news that is current."""


class Entry(NamedTuple):
    summary: bytes
    node: int | None
    attendance: bytes | None


@dataclass
class RemoteChanges:
    """What is `None` has not changed. In `rooms` and `people`, it has gone."""

    rooms: dict[str, Entry | None] = field(default_factory=dict)
    people: dict[str, Person | None] = field(default_factory=dict)
    peers: dict[int, PeerNode] | None = None
    bans: list[Ban] | None = None
    lobby: bytes | None = None
    orders: list[tuple[int, bytes]] = field(default_factory=list)


class SyncQueries:
    """Its methods block, take their turn with the store's, and raise `StoreError`."""

    def __init__(self, store: PostgresStore) -> None:
        self.out_of_touch = True
        """Whether notices may have been missed, so that the next posting must be `whole`."""
        self.postponed: set[str] = set()
        """Rooms to read again."""
        self._store, self._db, self._lease = store, store.database, store.lease
        self._renew_at = 0.0
        self._db.on_reconnect = self._reconnected

    def exchange(self, posting: LocalChanges) -> RemoteChanges:
        if posting.whole:
            self._db.rows("; ".join(f"LISTEN {channel}" for channel in _CHANNELS))
            self.out_of_touch = False
        if renewing := posting.whole or time.perf_counter() >= self._renew_at:
            self._renew_at = time.perf_counter() + self._lease.seconds / RENEWALS
            self._lease.renew()
        self._outbox(posting)
        if posting.prompt:
            self._db.rows("SELECT")  # Whatever was notified before comes ahead of the answer.
        notices = self._db.notices()
        changed = set(_CHANNELS if posting.whole else notices)
        codes, self.postponed = (notices["rooms"] - posting.running) | self.postponed, set()
        return RemoteChanges(
            self._rooms(None if posting.whole else codes),
            self._people(None if posting.whole else notices["people"]),
            self._siblings() if renewing or "nodes" in changed else None,
            self._store.bans() if "bans" in changed else None,
            self._store.note(LOBBY) if "notes" in changed else None,
            self._orders() if "orders" in changed else [],
        )

    def answer(self, order: int, answer: bytes) -> None:
        self._db.rows("UPDATE orders SET answer = ? WHERE id = ?", answer, order)

    def take_turn(self, matter: str) -> bool:
        query = "SELECT pg_try_advisory_lock(?::int4, ?::int4)"
        return bool(self._db.rows(query, _TURNS, _key(matter))[0][0])

    def end_turn(self, matter: str) -> None:
        self._db.rows("SELECT pg_advisory_unlock(?::int4, ?::int4)", _TURNS, _key(matter))

    def _reconnected(self) -> None:
        self.out_of_touch = True
        self._lease.resume()

    def _outbox(self, posting: LocalChanges) -> None:
        if resting := self._lease.rooms - posting.running - posting.unwritten:
            self._lease.release(resting)
        if attendance := posting.attendance:
            query = f"""{AS_ME} UPDATE rooms SET attendance = new.attendance
                FROM lease, unnest(?::text[], ?::bytea[]) AS new (code, attendance)
                WHERE rooms.code = new.code AND node = me"""
            self._db.rows(query, list(attendance), list(attendance.values()))
        if posting.people or posting.whole:
            self._post_people(posting.people, whole=posting.whole)
        if posting.said:
            self._post_chat(posting.said)

    def _post_people(self, people: dict[str, Person | None], *, whole: bool) -> None:
        here = {folded: person for folded, person in people.items() if person}
        columns = ([getattr(each, key) for each in here.values()] for key in _PERSON)
        self._db.rows(
            f"""{AS_ME}, gone AS (
                DELETE FROM people USING lease WHERE node = me
                AND (? OR folded = ANY (?::text[])) AND folded <> ALL (?::text[]))
            INSERT INTO people SELECT me, new.*
            FROM lease, unnest(?::text[], ?::text[], ?::text[], ?::boolean[]) AS new
            ON CONFLICT (folded, node) DO UPDATE
            SET player = excluded.player, name = excluded.name, bot = excluded.bot""",
            whole, list(people), list(here), list(here), *columns,
        )  # fmt: skip

    def _post_chat(self, said: list[Said]) -> None:
        with self._db.exclusive_transaction():
            lines = read_lines(self._store.note(LOBBY))
            for line in said:
                lines.append(replace(line, number=lines[-1].number + 1 if lines else 1))
            self._db.rows(SET_NOTE, LOBBY, pack(lines[-LINES_KEPT:]))

    def _rooms(self, codes: set[str] | None) -> dict[str, Entry | None]:
        query = "SELECT code, summary, node, attendance FROM rooms"
        if codes is None:
            found = self._db.rows(f"{query} ORDER BY rowid")
        else:
            query += " WHERE code = ANY (?::text[])"
            found = self._db.rows(query, list(codes)) if codes else []
        return dict.fromkeys(codes or ()) | {code: Entry(*rest) for code, *rest in found}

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

    def _siblings(self) -> dict[int, PeerNode]:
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


def _key(matter: str) -> int:
    return zlib.crc32(matter.encode()) >> 1
