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
from playhall_server.store.sql import MATCH, SET_NOTE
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
"""Each one's columns, and their types in PostgreSQL. A table comes after those that it names."""
_UNHURRIED = "SET LOCAL idle_in_transaction_session_timeout = 0"
_REPORT_EVERY = 1000

Progress = Callable[[int, int], None]
"""Is told how many rows have been copied, and of how many."""


def copy_in(folder: Path, url: DatabaseUrl, progress: Progress) -> dict[str, int]:
    """All of it or nothing. The folder is left as it was. Returns the rows of each table."""
    require_store(folder)
    with closing(SqliteStore(folder)) as store, closing(Connection(url)) as database:
        counts, done = {table: store.count(table) for table in TABLES}, 0
        with database.exclusive_transaction():  # No node can join meanwhile.
            database.rows(_UNHURRIED)
            _require_empty(database)
            for table, (columns, types) in TABLES.items():
                with database.copying(f"COPY {table} ({columns}) FROM STDIN BINARY") as copy:
                    copy.set_types(types.split())
                    for row in store.table(table, columns):
                        copy.write_row(row)
                        if not (done := done + 1) % _REPORT_EVERY:
                            progress(done, sum(counts.values()))
            if (key := folder / tls.FILE_NAME).exists():
                database.rows(SET_NOTE, key.name, _read(key))
        progress(done, done)
    return counts


def copy_out(url: DatabaseUrl, folder: Path) -> None:
    """As it stands at one moment, into an empty folder. No node has to wait."""
    with closing(Connection(url, create=False)) as database, database.transaction():
        database.rows(f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; {_UNHURRIED}")
        with closing(SqliteStore(folder)) as store:
            for table, (columns, types) in TABLES.items():
                tail = {
                    "rooms": "ORDER BY rowid",
                    "notes": f"WHERE name <> '{tls.FILE_NAME}'",
                }
                query = f"SELECT {columns} FROM {table} {tail.get(table, '')}"
                with database.copying(f"COPY ({query}) TO STDOUT BINARY") as copy:
                    copy.set_types(types.split())
                    store.fill(table, columns, copy.rows())
        query = "SELECT value FROM notes WHERE name = ?"
        for (pem,) in database.rows(query, tls.FILE_NAME):
            write_private(folder / tls.FILE_NAME, pem)


def _require_empty(database: Connection) -> None:
    for table in ("nodes", *TABLES):
        if database.rows(f"SELECT FROM {table} LIMIT 1"):
            raise StoreError(
                "not_empty",
                f"{database.url} already holds a hall, and nothing was copied. Give a new "
                "database, on which no server has been started.",
            )


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StoreError(ErrorCode.STORAGE, f"Cannot read {path}: {error.strerror}.") from None
