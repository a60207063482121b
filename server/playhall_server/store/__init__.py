"""Keeps rooms, matches, ratings and bans on disk, in SQLite or PostgreSQL."""

from playhall_server.store.base import (
    Ban,
    Batch,
    MatchPlayer,
    MatchRow,
    RoomRow,
    StoreDamaged,
    StoredMatch,
    StoredRoom,
    StoreError,
)
from playhall_server.store.queries import Queries
from playhall_server.store.sqlite.store import SqliteStore
from playhall_server.store.store import Store

__all__ = [
    "Ban",
    "Batch",
    "MatchPlayer",
    "MatchRow",
    "Queries",
    "RoomRow",
    "SqliteStore",
    "Store",
    "StoreDamaged",
    "StoreError",
    "StoredMatch",
    "StoredRoom",
]
