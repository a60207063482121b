"""Copies a whole hall between a data folder and PostgreSQL, in either direction."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from playhall.errors import ErrorCode
from playhall.files import write_private
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.net import tls
from playhall_server.store import StoreError
from playhall_server.store.postgres.connection import Connection
from playhall_server.store.postgres.migrations import NO_IDLE_TIMEOUT
from playhall_server.store.sqlite import connection as sqlite
from playhall_server.store.sqlite import migrations
from playhall_server.store.sqlite.folder import FILE_NAME, lock, require_store
from playhall_server.store.store import SET_VALUE

_REPORT_EVERY = 1000

Progress = Callable[[int, int], None]
"""A callback that receives the number of rows copied so far, and the total."""


def copy_in(folder: Path, url: DatabaseUrl, progress: Progress) -> dict[str, int]:
    """Copy a data folder into an empty database, and return each table's row count.

    The copy is one transaction, and the folder is not changed.
    """
    with _opened_as_todays(folder) as file, closing(Connection(url)) as database:
        tables, done = _tables(file), 0
        counts = {table: file.rows(f"SELECT count(*) FROM {table}")[0][0] for table in tables}
        with database.exclusive_transaction(), file.translating_errors():  # No node can join.
            database.rows(NO_IDLE_TIMEOUT)
            _require_empty(database, ["nodes", *tables])
            for table, columns in tables.items():
                types, names = _types(database, table, columns), ", ".join(columns)
                order = "ORDER BY rowid" if table == "rooms" else ""
                with database.copying(f"COPY {table} ({names}) FROM STDIN BINARY") as copy:
                    copy.set_types(types)
                    for row in file.sqlite.execute(f"SELECT {names} FROM {table} {order}"):
                        copy.write_row(row)
                        if not (done := done + 1) % _REPORT_EVERY:
                            progress(done, sum(counts.values()))
            if (key := folder / tls.FILE_NAME).exists():
                database.rows(SET_VALUE, key.name, _read(key))
        progress(done, done)
    return counts


def copy_out(url: DatabaseUrl, folder: Path) -> None:
    """Copy a snapshot of the database into an empty folder, in its format. No node is blocked."""
    filters = {"rooms": "ORDER BY rowid", "notes": f"WHERE name <> '{tls.FILE_NAME}'"}
    with (
        closing(Connection(url, create=False)) as database,
        closing(sqlite.Connection(folder / FILE_NAME)) as file,
        database.snapshot(),
    ):
        database.rows(NO_IDLE_TIMEOUT)
        migrations.create_if_new(file, database.format)
        for table, columns in _tables(file).items():
            types = _types(database, table, columns)
            query = f"SELECT {', '.join(columns)} FROM {table} {filters.get(table, '')}"
            with database.copying(f"COPY ({query}) TO STDOUT BINARY") as copy, file.transaction():
                copy.set_types(types)
                file.many(f"INSERT INTO {table} VALUES ({','.join('?' * len(types))})", copy.rows())
        for (pem,) in database.rows("SELECT value FROM notes WHERE name = ?", tls.FILE_NAME):
            write_private(folder / tls.FILE_NAME, pem)


@contextmanager
def _opened_as_todays(folder: Path) -> Iterator[sqlite.Connection]:
    """Lock a folder and open its store or, if that is of an older format, an upgraded copy."""
    path = require_store(folder)
    with closing(lock(folder)), ExitStack() as stack:
        file = stack.enter_context(closing(sqlite.Connection(path)))
        if migrations.format_of(file) == 1:
            upgraded = Path(stack.enter_context(tempfile.TemporaryDirectory()), FILE_NAME)
            migrations.write_upgraded(path, upgraded)
            file = stack.enter_context(closing(sqlite.Connection(upgraded)))
        yield file


def _tables(file: sqlite.Connection) -> dict[str, list[str]]:
    """Return each table's columns. `matches` comes first, because other tables refer to it."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name <> 'matches'"
    return {
        table: [name for (name,) in file.rows("SELECT name FROM pragma_table_info(?)", table)]
        for (table,) in file.rows(query)
    }


def _types(database: Connection, table: str, columns: list[str]) -> list[int]:
    query = "SELECT attname, atttypid FROM pg_attribute WHERE attrelid = ?::text::regclass"
    types = dict(database.rows(query, table))
    return [types[column] for column in columns]


def _require_empty(database: Connection, tables: list[str]) -> None:
    for table in tables:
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
