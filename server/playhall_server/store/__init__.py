"""Where rooms and matches outlast the process."""

from playhall_server.store.base import Ban, Batch, MatchRow, Recorded, RoomRow, Store, StoreError
from playhall_server.store.sqlite import SqliteStore

__all__ = ["Ban", "Batch", "MatchRow", "Recorded", "RoomRow", "SqliteStore", "Store", "StoreError"]
