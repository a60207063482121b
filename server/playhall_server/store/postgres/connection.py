"""A connection to PostgreSQL that reconnects when it has been lost.

Import this late: it raises `StoreError` if the `postgres` extra is not installed.
"""

import itertools
import re
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import Any

from playhall.errors import ErrorCode
from playhall.i18n import gettext
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.store.base import StoreDamaged, StoreError, StoreSize
from playhall_server.store.postgres import migrations

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError:
    raise StoreError(
        "no_postgres",
        "PostgreSQL needs Playhall's `postgres` extra, which is not installed. Run: "
        f'{sys.executable} -m pip install "psycopg[binary]"',
    ) from None

RETRY_SECONDS = 0.5
"""After a failed attempt to reconnect, calls fail immediately for this long."""
FROZEN_SECONDS = 3
"""How long a transaction may be idle before PostgreSQL ends it and releases its locks.

That does not cover a client that froze in mid-statement. So a wait for a lock times out slightly
later than this, which leaves the waiter's connection usable.
"""
_EXCLUSIVE_LOCK = 7465
"""The key of the advisory lock that `exclusive_transaction` takes."""
_READ_ONLY_SQLSTATE = "25006"
_DAMAGE_SQLSTATES = ("XX001", "XX002")
_USED_BYTES = """SELECT (SELECT coalesce(sum(coalesce(size, length(state))), 0) FROM matches)
    + (SELECT coalesce(sum(length(entry) + 100), 0) FROM steps)
    + (SELECT coalesce(sum(length(stills) + 100), 0) FROM poses)
    + (SELECT coalesce(sum(length(summary) + length(record)), 0) FROM rooms)"""
"""PostgreSQL's files do not shrink when rows are deleted, so the rows themselves are added up."""
_DEFAULTS = {"connect_timeout": 2, "keepalives_idle": 10, "keepalives_interval": 2}
_SESSION_SETUP = f"""SET search_path = playhall;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s';
    SET lock_timeout = '{FROZEN_SECONDS + 0.5}s';
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'"""


class Connection:
    """A connection to the hall's database.

    Its methods block, must be called one at a time, and raise `StoreError`.
    """

    def __init__(
        self,
        url: DatabaseUrl,
        *,
        create: bool = True,
        on_reconnect: Callable[[], None] = lambda: None,
        follows: "Connection | None" = None,
    ) -> None:
        """Connect. With `create`, also set up an empty database or migrate an older one.

        `on_reconnect` runs after each reconnect, before the caller's statement is sent. A
        connection that `follows` another reconnects whenever that one has, since it may have moved
        to a new primary.
        """
        self.url = url
        self._needs_primary = create or follows is not None
        self._outdated = False
        self._follower: Connection | None = None
        if follows:
            follows._follower = self
        self._on_reconnect = on_reconnect
        self.statement_number: int | None = None
        """The sequence number of the statement in progress, or `None` if there is none."""
        self._calls = itertools.count()
        self._notices: dict[str, set[str]] = defaultdict(set)
        self._depth, self._retry_at, self._failure = 0, 0.0, ""
        with self._translate_errors():
            self._connect()
        try:
            self._migrate(create)
        except StoreError:
            self.close()
            raise

    @property
    def connected(self) -> bool:
        return not self._connection.closed

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run a statement, and return its rows. Each `?` stands for a value.

        With no values, `query` may hold several statements.
        """
        with self._translate_errors():
            if (self._connection.closed or self._outdated) and not self._depth:
                self._reconnect()
            self.statement_number = next(self._calls)
            try:
                cursor = self._cursor.execute(
                    _number_placeholders(query), values or None, binary=bool(values)
                )
                return [] if cursor.rownumber is None else cursor.fetchall()
            finally:
                self.statement_number = None

    def many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run a statement for each row of values. The caller has opened a transaction."""
        self.statement_number = next(self._calls)
        try:
            with self._translate_errors():
                self._cursor.executemany(_number_placeholders(statement), rows)
        finally:
            self.statement_number = None

    def size(self) -> StoreSize:
        query = """SELECT sum(pg_total_relation_size(oid)) FROM pg_class
            WHERE relnamespace = 'playhall'::regnamespace AND relkind = 'r'"""
        return StoreSize(int(self.rows(query)[0][0]), None)

    def used_bytes(self) -> int:
        return int(self.rows(_USED_BYTES)[0][0])

    def faults(self) -> list[str]:
        """PostgreSQL checks a page whenever it reads it, so this reads every table."""
        found = []
        for (table,) in self.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'playhall'"):
            try:
                self.rows(f"SELECT count({table}.*) FROM {table}")
            except StoreDamaged as error:
                found.append(f"The table {table} is damaged. {error}")
        return found

    def snapshot(self) -> AbstractContextManager[None]:
        return self.transaction("ISOLATION LEVEL REPEATABLE READ")

    @contextmanager
    def transaction(self, mode: str = "") -> Iterator[None]:
        """Run the block in a transaction. A nested one is part of the outer one."""
        if outermost := not self._depth:
            self.rows(f"BEGIN {mode}")
        self._depth += 1
        try:
            yield
            if outermost:
                self.rows("COMMIT")
        except BaseException:
            if outermost:
                with suppress(StoreError):
                    self.rows("ROLLBACK")
            raise
        finally:
            self._depth -= 1

    @contextmanager
    def exclusive_transaction(self) -> Iterator[None]:
        """Run the block in a transaction that excludes every other exclusive one, on any node."""
        with self.transaction():
            self.rows("SELECT pg_advisory_xact_lock(?)", _EXCLUSIVE_LOCK)
            yield

    @contextmanager
    def copying(self, statement: str) -> Iterator[psycopg.Copy]:
        with self._translate_errors(), self._cursor.copy(statement) as copy:
            yield copy

    def notices(self) -> dict[str, set[str]]:
        """Return the payloads of the notifications since the last call, by channel.

        This does not block. It includes everything that was committed before the last statement
        began.
        """
        with self._translate_errors():
            pgconn = self._connection.pgconn
            pgconn.consume_input()
            while notice := pgconn.notifies():
                self._notices[notice.relname.decode()].add(notice.extra.decode())
        notices, self._notices = self._notices, defaultdict(set)
        return notices

    def interrupt(self) -> None:
        """Make the statement in progress fail. Call this from another thread."""
        with suppress(psycopg.Error, OSError):
            borrowed = socket.socket(fileno=self._connection.fileno())
            try:
                borrowed.shutdown(socket.SHUT_RDWR)
            finally:
                borrowed.detach()

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> None:
        try:
            given = conninfo_to_dict(self.url.whole)
        except (psycopg.Error, UnicodeError):  # The driver's message would quote the URL.
            raise StoreError(
                "bad_setting",
                f"Cannot read the URL of {self.url}. Check what follows its ?, and write a % in "
                "a password as %25.",
            ) from None
        target = {"target_session_attrs": "read-write" if self._needs_primary else "any"}
        settings: dict[str, Any] = _DEFAULTS | target | given | {"client_encoding": "UTF8"}
        self._connection = psycopg.connect(autocommit=True, **settings)
        self._connection.add_notify_handler(lambda n: self._notices[n.channel].add(n.payload))
        self._cursor = psycopg.RawCursor(self._connection)
        self.rows(_SESSION_SETUP)

    def _reconnect(self) -> None:
        if time.perf_counter() < self._retry_at:
            raise psycopg.OperationalError(self._failure)
        self._connection.close()
        self._outdated = False
        if self._follower:
            self._follower._outdated = True
        try:
            self._connect()
        except psycopg.Error as error:
            self._retry_at, self._failure = time.perf_counter() + RETRY_SECONDS, str(error)
            raise
        try:
            self._on_reconnect()
        except StoreError:
            self.close()
            raise

    def _migrate(self, create: bool) -> None:
        ((encoding,),) = self.rows("SHOW server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StoreError(
                ErrorCode.STORAGE, f"{self.url} is in {encoding}. Names need it to be UTF8."
            )
        if create and migrations.format_of(self, self.url) < migrations.FORMAT:
            # Another node may be upgrading the store, which can take minutes.
            self.rows("SET lock_timeout = 0")
            with self.exclusive_transaction():
                migrations.migrate(self, self.url)
            self.rows(_SESSION_SETUP)
        self.format = migrations.format_of(self, self.url)
        if not self.format:
            raise StoreError("no_store", f"There is no hall in {self.url}. Check the URL.")

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        """Turn the driver's errors into `LeaseLost`, or a `StoreError` without the password."""
        try:
            yield
        except psycopg.Error as error:
            if error.sqlstate == migrations.LEASE_LOST_SQLSTATE:
                raise LeaseLost from None
            if demoted := error.sqlstate == _READ_ONLY_SQLSTATE:
                self._connection.close()  # The next statement looks for the new primary.
            first = str(error).strip().partition("\n")[0].rpartition("failed: ")[2]
            reason = self.url.redact(re.sub(r"^FATAL: +", "", first).rstrip("."))
            unreachable = demoted or (
                isinstance(error, psycopg.OperationalError)
                and (error.sqlstate is None or error.sqlstate.startswith(("08", "57")))
            )
            raise (StoreDamaged if error.sqlstate in _DAMAGE_SQLSTATES else StoreError)(
                ErrorCode.STORAGE,
                f"Cannot use {self.url}: {reason}.",
                cause=gettext("its database is away")
                if unreachable
                else gettext("its database refuses"),
            ) from None


class LeaseLost(StoreError):
    """The error raised when this node no longer holds its lease."""

    def __init__(self) -> None:
        message = "This node's lease has run out, and its rooms have gone to others."
        super().__init__("lease_lost", message, cause=gettext("another node has taken over"))


@cache
def _number_placeholders(query: str) -> str:
    """Replace each `?` with PostgreSQL's `$1`, `$2` and so on."""
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", query)
