"""The files of a data folder: its lock, the checks before opening it, and copying its store."""

import sqlite3
from contextlib import closing
from pathlib import Path

from playhall.errors import ErrorCode
from playhall.i18n import gettext
from playhall_server.store.base import StoreError
from playhall_server.store.sqlite.connection import Connection

FILE_NAME = "hall.sqlite"
LOCK_NAME = "hall.lock"
_SIGNS_OF_USE = ("server.pem", "hall.reserve")
"""A server writes these files only after it has set up its store."""


def lock(folder: Path) -> Connection:
    """Create the folder and lock it against other servers, until the connection is closed.

    SQLite's lock works on every platform, and is released however the process ends.
    """
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(
            ErrorCode.STORAGE,
            gettext("Cannot use {path}: {reason}.", path=folder, reason=error.strerror),
        ) from None
    connection = Connection(folder / LOCK_NAME, timeout=0)
    try:
        connection.script("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except StoreError as error:
        connection.close()
        if getattr(error.__cause__, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            raise
        raise StoreError(
            ErrorCode.STORE_IN_USE,
            gettext(
                "Another server is using {folder}. Stop it, or choose another folder with --data.",
                folder=folder,
            ),
        ) from None
    return connection


def in_use(folder: Path) -> bool:
    """Return whether a server holds the folder's lock."""
    try:
        with closing(sqlite3.connect(folder / LOCK_NAME, timeout=0)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def require_store(folder: Path) -> Path:
    if not (path := folder / FILE_NAME).exists():
        raise StoreError("no_store", f"There is no store in {folder}. Give its folder with --data.")
    refuse_emptied(folder)
    return path


def refuse_emptied(folder: Path) -> None:
    """Raise `StoreError` if a hall has run here and its store is now an empty file."""
    path = folder / FILE_NAME
    emptied = path.exists() and not path.stat().st_size
    if emptied and any((folder / name).exists() for name in _SIGNS_OF_USE):
        raise StoreError(
            ErrorCode.DAMAGED,
            gettext(
                "{path} is empty, but a hall has run in that folder, so its rooms, ratings and "
                "bans have been lost. Restore a backup, or delete the empty file to start a new "
                "hall.",
                path=path,
            ),
        )


def copy_store(folder: Path, target: Path) -> None:
    """Copy a consistent snapshot of the store, without blocking a server that is using it."""
    with (
        closing(Connection(require_store(folder))) as source,
        closing(Connection(target / FILE_NAME)) as copy,
        copy.translating_errors(),
    ):
        source.sqlite.backup(copy.sqlite)
