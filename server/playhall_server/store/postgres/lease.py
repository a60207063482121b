"""A node's lease on its rooms. The lease is a row in `nodes`, to which those rooms refer.

The lease is lost when another node deletes the row, which it may do once the row has expired. The
delete frees the rooms in the same transaction, and every write locks the row first. So a write
either commits before the lease is lost, and is seen by the room's next owner, or never commits.

`run` is a random id that identifies the row and is never reused. It is also part of the
`application_name` of the node's database session. The row in turn records that session's process
id, so a statement still in flight from an earlier session is refused too.
"""

import json
import secrets
import time
from collections.abc import Collection, Mapping
from typing import NamedTuple

from playhall.protocol.limits import MAX_NODES
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.store.base import RoomRow, StoreError
from playhall_server.store.postgres.connection import Connection, LeaseLost
from playhall_server.store.postgres.migrations import FORMAT, LEASE_SECONDS

WITH_LEASE = "WITH lease AS (SELECT require_lease() AS me)"
"""The prefix of a statement that requires the lease. It selects this node's id as `me`."""
_EXPIRY = "clock_timestamp() + make_interval(secs => ?)"
_SESSIONS = (
    "pg_stat_activity WHERE usename = current_user AND application_name = 'playhall ' || run"
)


class NodeInfo(NamedTuple):
    """The information that a node publishes about itself."""

    address: str
    terms: Mapping[str, str]
    """The settings that must be the same on every node."""
    games: Mapping[str, int]
    """The version of each game's rules."""


class Lease:
    """This node's lease, with the connection that it is bound to.

    Its methods block, and raise `StoreError`. After `LeaseLost`, call `take` again.
    """

    def __init__(self, url: DatabaseUrl, info: NodeInfo) -> None:
        self.address, self.seconds = info.address, LEASE_SECONDS
        self.node, self.run = 0, ""
        self.rooms: set[str] = set()
        """Every room that this node may hold. A room counts once claimed, even if that failed."""
        self.draining = False
        self.reconnected = False
        """Whether the connection was made again, and so may have missed notifications."""
        self._info, self._grace_until = info, 0.0
        self.connection = Connection(url, on_reconnect=self._resume)

    def take(self) -> None:
        """Acquire a new lease, with the lowest free node id and no rooms.

        An earlier lease at this address is removed if it has expired, or if its session has ended.
        """
        rows, run = self.connection.rows, secrets.token_hex(8)
        with self.connection.exclusive_transaction():
            self._end_leases("run = ?", self.run)
            self._end_leases(f"address = ? AND NOT EXISTS (SELECT FROM {_SESSIONS})", self.address)
            self._end_leases("address = ? AND expires < clock_timestamp()", self.address)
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
                f"INSERT INTO nodes VALUES (?, ?, pg_backend_pid(), ?, ?, {_EXPIRY}, ?, ?, ?)",
                min(free), run, self.address, self.draining, self.seconds,
                json.dumps(self._info.terms), json.dumps(self._info.games), FORMAT,
            )  # fmt: skip
            self._set_session_name(run)
        self.node, self.run, self.rooms = min(free), run, set()

    def _resume(self) -> None:
        """Move the lease to a new database session, after a reconnect.

        Other nodes may have been cut off too, so this node ends none of their leases for one full
        lease period.
        """
        self.reconnected = True
        self._grace_until = time.perf_counter() + self.seconds
        self._set_session_name(self.run)
        query = f"UPDATE nodes SET session = pg_backend_pid(), expires = {_EXPIRY} WHERE run = ?"
        self.connection.rows(query, self.seconds, self.run)

    def renew(self) -> None:
        """Extend the lease, and end other nodes' expired leases.

        It ends none within one lease period of a reconnect or of a database restart.
        """
        query = f"UPDATE nodes SET expires = {_EXPIRY} WHERE run = ? RETURNING id"
        if not self.connection.rows(query, self.seconds, self.run):
            raise LeaseLost
        if time.perf_counter() >= self._grace_until:
            self._end_leases(
                """expires < clock_timestamp() AND session <> pg_backend_pid()
                AND pg_postmaster_start_time() < clock_timestamp() - make_interval(secs => ?)""",
                self.seconds,
            )

    def drain(self) -> bool:
        """Mark this node as draining, unless every other node already is.

        Return whether it was marked. The check holds the exclusive lock, so it sees even a node
        that has only just begun to drain.
        """
        query = """UPDATE nodes SET draining = true WHERE run = ? AND EXISTS (
            SELECT FROM nodes AS other WHERE other.id <> nodes.id AND NOT other.draining
        ) RETURNING id"""
        with self.connection.exclusive_transaction():
            done = bool(self.connection.rows(query, self.run))
        self.draining |= done
        return done

    def give_up(self) -> None:
        """Delete the lease, which frees this node's rooms at once."""
        self.connection.rows("DELETE FROM nodes WHERE run = ?", self.run)

    def claim(self, code: str) -> RoomRow | None:
        """Take a room and return it, or `None` if it does not exist or another node holds it."""
        self.rooms.add(code)
        rows = self.connection.rows(
            f"""{WITH_LEASE} UPDATE rooms SET node = me, attendance = NULL FROM lease
            WHERE code = ? AND coalesce(node, me) = me RETURNING summary, record, match""",
            code,
        )
        return RoomRow(*rows[0]) if rows else None

    def release(self, codes: Collection[str]) -> None:
        self.connection.rows(
            f"""{WITH_LEASE} UPDATE rooms SET node = NULL FROM lease
            WHERE code = ANY (?::text[]) AND node = me""",
            list(codes),
        )
        self.rooms.difference_update(codes)

    def _require_same_terms(self) -> None:
        query = f"SELECT address, terms FROM nodes WHERE EXISTS (SELECT FROM {_SESSIONS})"
        for address, theirs in self.connection.rows(query):
            ours = self._info.terms
            if differing := [name for name in ours if theirs.get(name, ours[name]) != ours[name]]:
                raise StoreError(
                    "other_settings",
                    f"The node at {address} has another setting of {', '.join(differing)}. Give "
                    "this one the same; or to change the hall's, stop every node first.",
                )

    def _set_session_name(self, run: str) -> None:
        self.connection.rows("SELECT set_config('application_name', ?, false)", f"playhall {run}")

    def _end_leases(self, condition: str, value: object) -> None:
        """Delete the leases that match `condition`, and terminate their database sessions.

        A frozen node's session may hold locks, and it does not read its notifications.
        """
        self.connection.rows(
            f"""WITH lapsed AS (SELECT id, run FROM nodes WHERE {condition}),
            deleted AS (DELETE FROM nodes WHERE id IN (
                SELECT id FROM nodes WHERE {condition} FOR UPDATE SKIP LOCKED))
            SELECT (
                SELECT count(pg_terminate_backend(pid)) FROM {_SESSIONS} AND pid <> pg_backend_pid()
            ) FROM lapsed""",
            value, value,
        )  # fmt: skip
