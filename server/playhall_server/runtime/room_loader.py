"""Loads rooms from the store: all their summaries at the start, and each room when it is needed."""

import logging

import trio

from playhall.errors import ErrorCode, PlayhallError, Redirect, Refused
from playhall_server.hall.hall import Hall
from playhall_server.hall.lobby import CHAT_KEY
from playhall_server.match.dedup import ANSWERS_KEPT
from playhall_server.room.storage import Summary
from playhall_server.runtime.cluster_link import Cluster
from playhall_server.runtime.store_writer import StoreWriter
from playhall_server.store import RoomRow, StoredMatch, StoreError

log = logging.getLogger(__name__)


class RoomLoader:
    def __init__(self, hall: Hall, store_writer: StoreWriter, cluster: Cluster) -> None:
        self._hall, self._cluster = hall, cluster
        self._call, self._store = store_writer.call, store_writer.store
        self._loading = trio.Lock()

    async def recover(self) -> None:
        """Give a new hall the stored rooms' summaries, the bans and the lobby's chat."""
        hall = self._hall
        for code, blob in (await self._call(self._store.summaries)).items():
            try:
                hall.lifecycle.add_unloaded(code, Summary.read(blob), trio.current_time())
            except Exception:
                await self._quarantine(code)
        for summary in hall.unloaded_rooms:
            for player in summary.listing.players:
                hall.access.remember(player)
        hall.set_bans(await self._call(self._store.bans), trio.current_time())
        hall.lobby.chat.merge_stored(await self._call(self._store.get_value, CHAT_KEY))

    async def fetch(self, code: str) -> None:
        """Load a room if it is unloaded, or else find out which node has it. Raises `Refused`."""
        hall = self._hall
        if code not in hall.rooms and code not in hall.unloaded_rooms:
            await self._cluster.sync()
        if code in hall.unloaded_rooms:
            async with self._loading:
                if code in hall.unloaded_rooms:
                    await self._load_or_refuse(code)
            if code not in hall.rooms:  # Another node may have loaded it first.
                await self._cluster.sync()

    async def _load_or_refuse(self, code: str) -> None:
        hall = self._hall
        key = hall.unloaded_rooms[code].listing.game
        try:
            await self._load(code)
        except StoreError as error:
            log.error("Room %s cannot be read: %s", code, error)
            await self._cluster.sync()  # This raises its own refusal if the database is down.
            raise Refused(ErrorCode.STORAGE, "The server cannot read that room for now.") from None
        except Refused as why:  # The room needs a game, or a version of one, that is not installed.
            await self._cluster.sync()  # This releases the room, so that another node can load it.
            game = hall.games.get(key)
            if node := hall.cluster.newer_node(key, game.version if game else 0):
                raise Redirect(node, why.message) from None
            raise
        except Exception:
            hall.registry.remove(code)
            await self._quarantine(code)
            raise Refused(
                ErrorCode.DAMAGED, f"Room {code} is damaged, and has been set aside for the host."
            ) from None

    async def _load(self, code: str) -> None:
        hall = self._hall
        row, match = await self._call(self._read, code)
        if code not in hall.unloaded_rooms:  # It expired while it was being read.
            return
        if row is None:
            hall.registry.mark_missing(code)
            return
        hall.lifecycle.load(code, row, match, trio.current_time())
        if hall.rooms[code].recovering:
            await self._quarantine(code)

    def _read(self, code: str) -> tuple[RoomRow | None, StoredMatch | None]:
        """Read both in one call, because between calls a node releases rooms that it has not
        loaded."""
        row = self._store.room(code)
        return row, self._store.match(row.match, ANSWERS_KEPT) if row and row.match else None

    async def _quarantine(self, code: str) -> None:
        log.warning("Room %s is damaged. It is kept in the store's table `damaged`.", code)
        try:
            await self._call(self._store.quarantine, code)
        except PlayhallError as error:
            log.error("%s", error)
