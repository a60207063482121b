"""Copies a whole hall between a data folder and PostgreSQL, in either direction."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from playhall.errors import ErrorCode
from playhall.files import write_private
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.net import tls
from playhall_server.store import SqliteStore, StoreError
from playhall_server.store.postgres.connection import Connection
from playhall_server.store.sql import MATCH, SET_VALUE
from playhall_server.store.sqlite.store import require_store

TABLES = {
    "matches": (f"id, {MATCH}", "text text bytea bytea bytea float8 text bool"),
    "steps": ("match, number, entry", "text int8 bytea"),
    "poses": ("match, tick, stills", "text int8 bytea"),
    "rooms": ("code, summary, record, match", "text bytea bytea text"),
    "damaged": ("code, summary, record, match", "text bytea bytea text"),
    "notes": ("name, value", "text bytea"),
    "ratings": (
        "game, player, name, kind, mean, doubt, played, won",
        "text text text text float8 float8 int4 int4",
    ),
    "rating_changes": ("match, seat, before, after", "text int4 int4 int4"),
    "bans": ("subject, name, reason, until", "text text text float8"),
}
"""Each table's columns, and their PostgreSQL types. A table follows those that it refers to."""
_NO_IDLE_TIMEOUT = "SET LOCAL idle_in_transaction_session_timeout = 0"
_REPORT_EVERY = 1000

Progress = Callable[[int, int], None]
"""A callback that receives the number of rows copied so far, and the total."""


def copy_in(folder: Path, url: DatabaseUrl, progress: Progress) -> dict[str, int]:
    """Copy a data folder into an empty database, and return each table's row count.

    The copy is one transaction, and the folder is not changed.
    """
    require_store(folder)
    with closing(SqliteStore(folder)) as store, closing(Connection(url)) as connection:
        counts, done = {table: store.count(table) for table in TABLES}, 0
        with connection.exclusive_transaction():  # The lock keeps nodes from joining meanwhile.
            connection.rows(_NO_IDLE_TIMEOUT)
            _require_empty(connection)
            for table, (columns, types) in TABLES.items():
                with connection.copying(f"COPY {table} ({columns}) FROM STDIN BINARY") as copy:
                    copy.set_types(types.split())
                    for row in store.table(table, columns):
                        copy.write_row(row)
                        if not (done := done + 1) % _REPORT_EVERY:
                            progress(done, sum(counts.values()))
            if (key := folder / tls.FILE_NAME).exists():
                connection.rows(SET_VALUE, key.name, _read(key))
        progress(done, done)
    return counts


def copy_out(url: DatabaseUrl, folder: Path) -> None:
    """Copy a consistent snapshot of the database into an empty folder. No node is blocked."""
    with closing(Connection(url, create=False)) as connection, connection.transaction():
        connection.rows(f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; {_NO_IDLE_TIMEOUT}")
        with closing(SqliteStore(folder)) as store:
            for table, (columns, types) in TABLES.items():
                tail = {
                    "rooms": "ORDER BY rowid",
                    "notes": f"WHERE name <> '{tls.FILE_NAME}'",
                }
                query = f"SELECT {columns} FROM {table} {tail.get(table, '')}"
                with connection.copying(f"COPY ({query}) TO STDOUT BINARY") as copy:
                    copy.set_types(types.split())
                    store.fill(table, columns, copy.rows())
        query = "SELECT value FROM notes WHERE name = ?"
        for (pem,) in connection.rows(query, tls.FILE_NAME):
            write_private(folder / tls.FILE_NAME, pem)


def _require_empty(connection: Connection) -> None:
    for table in ("nodes", *TABLES):
        if connection.rows(f"SELECT FROM {table} LIMIT 1"):
            raise StoreError(
                "not_empty",
                f"{connection.url} already holds a hall, and nothing was copied. Give a new "
                "database, on which no server has been started.",
            )


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StoreError(ErrorCode.STORAGE, f"Cannot read {path}: {error.strerror}.") from None
