"""Keeps rooms, matches, ratings and bans on disk, in SQLite or PostgreSQL."""

from playhall_server.store.base import Ban, Batch, MatchRow, RoomRow, Store, StoredMatch, StoreError
from playhall_server.store.sqlite.store import SqliteStore

__all__ = [
    "Ban",
    "Batch",
    "MatchRow",
    "RoomRow",
    "SqliteStore",
    "Store",
    "StoreError",
    "StoredMatch",
]
