"""A node's hold on its rooms: its row in `nodes`, which each of those rooms names.

The lease is lost when another node deletes that row, which it may do once the row has expired.
That frees the rooms in the same transaction, and every write first locks the row. So a write
either commits before the loss, and is seen by whoever takes the room, or never.

`run` names the row for good, and is in the name of the node's database session. The row names that
session in turn, so that a statement which is still on its way from an earlier one is refused too.
"""

import json
import secrets
import time
from collections.abc import Collection, Mapping
from typing import NamedTuple

from playhall.protocol.limits import MAX_NODES
from playhall_server.store.base import RoomRow, StoreError
from playhall_server.store.postgres.connection import Connection, LeaseLost

LEASE_SECONDS = 8.0
AS_ME = "WITH lease AS (SELECT require_lease() AS me)"
"""Begins a statement that only a node with its lease may make."""
_EXPIRY = "clock_timestamp() + make_interval(secs => ?)"
_SESSIONS = (
    "pg_stat_activity WHERE usename = current_user AND application_name = 'playhall ' || run"
)


class NodeInfo(NamedTuple):
    """What a node says of itself."""

    address: str
    terms: Mapping[str, str]
    """The settings in which no two nodes may differ."""
    games: Mapping[str, int]
    """The version of each one's rules."""


class Lease:
    """Its methods block, and raise `StoreError`. After `LeaseLost`, call `take` again."""

    def __init__(self, database: Connection, offer: NodeInfo) -> None:
        self.address, self.seconds = offer.address, LEASE_SECONDS
        self.node, self.run = 0, ""
        self.rooms: set[str] = set()
        """Every room that it may hold. One that was asked for counts, whatever came of it."""
        self.draining = False
        self._db, self._offer = database, offer
        self._patient_until = 0.0

    def take(self) -> None:
        """A node that was at this address, and whose process has ended, need not be waited for."""
        rows, run = self._db.rows, secrets.token_hex(8)
        with self._db.exclusive_transaction():
            self._reap("run = ?", self.run)
            self._reap(f"address = ? AND NOT EXISTS (SELECT FROM {_SESSIONS})", self.address)
            self._reap("address = ? AND expires < clock_timestamp()", self.address)
            others = dict(rows("SELECT id, address FROM nodes"))
            if self.address in others.values():
                raise StoreError(
                    "address_in_use",
                    f"Another node of this hall is at {self.address}. Change --advertise.",
                )
            if not (free := set(range(1, MAX_NODES + 1)) - others.keys()):
                raise StoreError("too_many_nodes", f"A hall has at most {MAX_NODES} nodes.")
            self._require_same_terms()
            rows(
                f"INSERT INTO nodes VALUES (?, ?, pg_backend_pid(), ?, ?, {_EXPIRY}, ?, ?)",
                min(free), run, self.address, self.draining, self.seconds,
                json.dumps(self._offer.terms), json.dumps(self._offer.games),
            )  # fmt: skip
            self._sign(run)
        self.node, self.run, self.rooms = min(free), run, set()

    def resume(self) -> None:
        """On a new connection. The others may have been cut off too, so they get a whole lease."""
        self._patient_until = time.perf_counter() + self.seconds
        self._sign(self.run)
        query = f"UPDATE nodes SET session = pg_backend_pid(), expires = {_EXPIRY} WHERE run = ?"
        self._db.rows(query, self.seconds, self.run)

    def renew(self) -> None:
        """It also ends the leases of others that have run out, unless the database is just back."""
        query = f"UPDATE nodes SET expires = {_EXPIRY} WHERE run = ? RETURNING id"
        if not self._db.rows(query, self.seconds, self.run):
            raise LeaseLost
        if time.perf_counter() >= self._patient_until:
            self._reap(
                """expires < clock_timestamp() AND session <> pg_backend_pid()
                AND pg_postmaster_start_time() < clock_timestamp() - make_interval(secs => ?)""",
                self.seconds,
            )

    def drain(self) -> bool:
        """False if every other node is drained, however lately."""
        query = """UPDATE nodes SET draining = true WHERE run = ? AND EXISTS (
            SELECT FROM nodes AS other WHERE other.id <> nodes.id AND NOT other.draining
        ) RETURNING id"""
        with self._db.exclusive_transaction():
            done = bool(self._db.rows(query, self.run))
        self.draining |= done
        return done

    def give_up(self) -> None:
        self._db.rows("DELETE FROM nodes WHERE run = ?", self.run)

    def claim(self, code: str) -> RoomRow | None:
        """`None` if there is no such room, or another node has it."""
        self.rooms.add(code)
        rows = self._db.rows(
            f"""{AS_ME} UPDATE rooms SET node = me, attendance = NULL FROM lease
            WHERE code = ? AND coalesce(node, me) = me RETURNING summary, record, match""",
            code,
        )
        return RoomRow(*rows[0]) if rows else None

    def release(self, codes: Collection[str]) -> None:
        self._db.rows(
            f"""{AS_ME} UPDATE rooms SET node = NULL FROM lease
            WHERE code = ANY (?::text[]) AND node = me""",
            list(codes),
        )
        self.rooms.difference_update(codes)

    def _require_same_terms(self) -> None:
        query = f"SELECT address, terms FROM nodes WHERE EXISTS (SELECT FROM {_SESSIONS})"
        for address, theirs in self._db.rows(query):
            ours = self._offer.terms
            if differing := [name for name in ours if theirs.get(name, ours[name]) != ours[name]]:
                raise StoreError(
                    "other_settings",
                    f"The node at {address} has another setting of {', '.join(differing)}. Give "
                    "this one the same; or to change the hall's, stop every node first.",
                )

    def _sign(self, run: str) -> None:
        self._db.rows("SELECT set_config('application_name', ?, false)", f"playhall {run}")

    def _reap(self, condition: str, value: object) -> None:
        """A frozen node's session is ended too: it may hold locks, and it reads no notices."""
        self._db.rows(
            f"""WITH lapsed AS (SELECT id, run FROM nodes WHERE {condition}),
            deleted AS (DELETE FROM nodes WHERE id IN (
                SELECT id FROM nodes WHERE {condition} FOR UPDATE SKIP LOCKED))
            SELECT (
                SELECT count(pg_terminate_backend(pid)) FROM {_SESSIONS} AND pid <> pg_backend_pid()
            ) FROM lapsed""",
            value, value,
        )  # fmt: skip
