"""The default store: `hall.sqlite` in the data folder, which one server uses at a time."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from playhall.errors import ErrorCode
from playhall_server.store.base import Batch, StoreError, too_new
from playhall_server.store.sql import MATCH, SET_VALUE, UNNAMED, SqlStore
from playhall_server.store.sqlite.migrations import MIGRATIONS

FILE_NAME = "hall.sqlite"
LOCK_NAME = "hall.lock"


class SqliteStore(SqlStore):
    def __init__(self, folder: Path | None) -> None:
        """Open the store, in memory if there is no folder.

        Raises `StoreError`, in which case nothing has been changed.
        """
        self.instant = folder is None
        self._name = folder / FILE_NAME if folder else ":memory:"
        self._connections: list[sqlite3.Connection] = []
        try:
            with self._translate_errors():
                if folder:
                    self._lock(folder)
                self._db = self._connect(self._name)
                self._migrate()
        except StoreError:
            self.close()
            raise

    def write(self, batch: Batch) -> None:
        db = self._db
        with self._transaction():
            db.executemany(
                f"""INSERT INTO matches (id, {MATCH}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET state = excluded.state,
                audience = excluded.audience""",
                [(match, *row) for match, row in batch.matches.items()],
            )
            for match, each in batch.matches.items():
                if each.result:  # Setting these at every step would rewrite their indexes.
                    ending = "UPDATE matches SET result = ?, ended = ? WHERE id = ?"
                    db.execute(ending, [each.result, each.ended, match])
            for statement, rows in (
                ("INSERT OR REPLACE INTO steps VALUES (?, ?, ?)", batch.steps),
                ("INSERT OR REPLACE INTO poses VALUES (?, ?, ?)", batch.poses),
                (SET_VALUE, batch.values.items()),
            ):
                if rows:
                    db.executemany(statement, rows)
            for rated_result in batch.rated_results:
                self._rate(rated_result)
            for code, row in batch.rooms.items():
                db.execute("DELETE FROM rooms WHERE code = ?", [code])
                if row:
                    db.execute("INSERT INTO rooms VALUES (?, ?, ?, ?)", [code, *row])
                db.execute(
                    f"DELETE FROM matches WHERE room = ? AND ended IS NULL AND {UNNAMED}", [code]
                )

    def table(self, name: str, columns: str) -> Iterator[Any]:
        """Yield every row of a table, in the order in which the rows were written."""
        with self._translate_errors():
            yield from self._db.execute(f"SELECT {columns} FROM {name} ORDER BY rowid")

    def count(self, table: str) -> int:
        return int(self._rows(f"SELECT count(*) FROM {table}")[0][0])

    def fill(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        placeholders = ", ".join("?" for _ in columns.split(","))
        with self._transaction():
            self._db.executemany(f"INSERT INTO {table} ({columns}) VALUES ({placeholders})", rows)

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        # Create the file as private, because it holds the secrets of running matches.
        if isinstance(path, Path) and not path.exists():
            os.close(os.open(path, os.O_CREAT, 0o600))
        self._connections.append(
            sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        )
        return self._connections[-1]

    def _lock(self, folder: Path) -> None:
        """Lock the folder against other servers.

        SQLite's lock works on every platform, and is released however the process ends.
        """
        folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock = self._connect(folder / LOCK_NAME)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(
                ErrorCode.STORE_IN_USE,
                f"Another server is using {folder}. Stop it, or choose another folder with --data.",
            ) from None

    def _migrate(self) -> None:
        ((found,),) = self._db.execute("PRAGMA user_version")
        if found > len(MIGRATIONS):
            raise too_new(self._name, found, len(MIGRATIONS))
        self._db.executescript(
            """PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
            PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON"""
        )
        for number, script in enumerate(MIGRATIONS[found:], found + 1):
            self._db.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._translate_errors():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._translate_errors():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        """Turn SQLite and file errors into `StoreError`."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            reason = str(getattr(error, "strerror", None) or error)
            raise StoreError(
                ErrorCode.STORAGE, f"Cannot use {self._name}: {reason}.", reason
            ) from error


def in_use(folder: Path) -> bool:
    """Return whether a server holds the folder's lock."""
    try:
        with closing(sqlite3.connect(folder / LOCK_NAME, timeout=0)) as lock:
            lock.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def require_store(folder: Path) -> Path:
    if not (path := folder / FILE_NAME).exists():
        raise StoreError("no_store", f"There is no store in {folder}. Give its folder with --data.")
    return path


def copy_store(folder: Path, target: Path) -> None:
    """Copy a consistent snapshot of the store, without blocking a server that is using it."""
    path = require_store(folder)
    (target / FILE_NAME).touch(0o600)
    try:
        with (
            closing(sqlite3.connect(path)) as source,
            closing(sqlite3.connect(target / FILE_NAME)) as copy,
        ):
            source.backup(copy)
    except sqlite3.Error as error:
        raise StoreError(ErrorCode.STORAGE, f"Cannot copy {path}: {error}.") from None
