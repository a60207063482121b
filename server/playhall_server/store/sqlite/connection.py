"""A connection to a SQLite file, whose errors are `StoreError`."""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from playhall.errors import ErrorCode
from playhall.i18n import gettext
from playhall_server.store.base import StoreDamaged, StoreError, StoreSize

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Connection:
    """The `Database` for SQLite. Its methods block. Any thread may call them, one at a time."""

    def __init__(self, path: Path | None, timeout: float = 2.0) -> None:
        """Open or create a file, or with no path a database in memory."""
        self.path = path
        with self.translating_errors():
            # The file is private, because it holds the secrets of running matches.
            if path and not path.exists():
                os.close(os.open(path, os.O_CREAT, 0o600))
            self.sqlite = sqlite3.connect(
                path or ":memory:", timeout=timeout, isolation_level=None, check_same_thread=False
            )

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self.sqlite.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._store_error(error) from error

    def many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        try:
            self.sqlite.executemany(statement, rows)
        except sqlite3.Error as error:
            raise self._store_error(error) from error

    def script(self, statements: str) -> None:
        with self.translating_errors():
            self.sqlite.executescript(statements)

    def pragma(self, name: str) -> Any:
        return self.rows(f"PRAGMA {name}")[0][0]

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        self.rows(f"BEGIN {kind}")
        try:
            yield
            self.rows("COMMIT")
        finally:
            if self.sqlite.in_transaction:
                self.rows("ROLLBACK")

    def snapshot(self) -> AbstractContextManager[None]:
        return self.transaction("DEFERRED")

    def size(self) -> StoreSize:
        with self.translating_errors():
            free = shutil.disk_usage(self.path.parent).free if self.path else None
        return StoreSize(self.pragma("page_count") * self.pragma("page_size"), free)

    def used_bytes(self) -> int:
        pages, unused, page = map(self.pragma, ("page_count", "freelist_count", "page_size"))
        return int((pages - unused) * page)

    def faults(self) -> list[str]:
        try:
            found = [text for (text,) in self.rows("PRAGMA integrity_check") if text != "ok"]
            orphans = {table for table, *_ in self.rows("PRAGMA foreign_key_check")}
        except StoreDamaged as error:
            return [f"SQLite reports: {error.cause}."]
        return [f"SQLite reports: {' '.join(text.split())}." for text in found] + [
            f"The table {table} has rows of a match that is missing." for table in sorted(orphans)
        ]

    def close(self) -> None:
        self.sqlite.close()

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turn SQLite and file errors into `StoreError`."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self._store_error(error) from error

    def _store_error(self, error: Exception) -> StoreError:
        reason = str(getattr(error, "strerror", None) or error)
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            reason = gettext("database or disk is full")
        if self.path:
            text = gettext("Cannot use {path}: {reason}.", path=self.path, reason=reason)
        else:
            text = gettext("Cannot use the store: {reason}.", reason=reason)
        return (StoreDamaged if code in _DAMAGE else StoreError)(ErrorCode.STORAGE, text, reason)
