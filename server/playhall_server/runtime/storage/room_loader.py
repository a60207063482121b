"""Loads rooms from the store: all their summaries at the start, and each room when it is needed."""

import logging
import math

import trio

from playhall.errors import ErrorCode, PlayhallError, Redirect, Refused
from playhall.i18n import gettext
from playhall_server.hall.hall import Hall
from playhall_server.hall.lobby.lobby import CHAT_KEY
from playhall_server.match.dedup import ANSWERS_KEPT
from playhall_server.room.storage import Summary
from playhall_server.runtime.cluster_link import Cluster
from playhall_server.runtime.storage.store_writer import StoreWriter
from playhall_server.store import StoredRoom, StoreError

log = logging.getLogger(__name__)

LONGEST_UNRECORDED_REST = 60.0


class RoomLoader:
    def __init__(self, hall: Hall, store_writer: StoreWriter, cluster: Cluster) -> None:
        self._hall, self._cluster, self._writer = hall, cluster, store_writer
        self._call, self._store = store_writer.call, store_writer.store
        self._loading = trio.Lock()

    async def recover(self) -> None:
        """Give a new hall the stored rooms' summaries, the bans and the lobby's chat."""
        hall = self._hall
        hall.unloaded_rooms.set_uptime(await self._call(self._store.uptime), trio.current_time())
        starts = await self._call(self._store.rest_starts)
        for code, blob in (await self._call(self._store.summaries)).items():
            try:
                summary = Summary.read(blob)
                hall.lifecycle.add_unloaded(code, summary, trio.current_time(), starts.get(code))
            except Exception:
                await self._quarantine(code)
        for summary in hall.unloaded_rooms:
            for player in summary.listing.players:
                hall.access.remember(player)
        hall.set_bans(await self._call(self._store.bans), trio.current_time())
        hall.lobby.chat.merge_stored(await self._call(self._store.get_value, CHAT_KEY))

    async def keep_recording_rest(self) -> None:
        """Store the time at rest so often that a crash forgets only a little of it."""
        settings = self._hall.settings
        seconds = min(settings.rest_for / 10, settings.abandon_after / 10, LONGEST_UNRECORDED_REST)
        while True:
            await trio.sleep(max(seconds, 0.25))
            await self.record_rest()

    async def record_rest(self) -> None:
        """Store how long the unloaded rooms have rested, so that it adds up across restarts."""
        rooms = self._hall.unloaded_rooms
        if rooms.due == math.inf or self._hall.writes.failure:
            return
        async with self._writer.lock:
            starts, rooms.unstored_starts = rooms.unstored_starts, {}
            try:
                uptime = rooms.uptime(trio.current_time())
                await self._writer.run(self._store.record_rest, uptime, starts)
            except StoreError as error:
                log.warning("The rooms' time at rest cannot be stored for now: %s", error)
                kept = {code: since for code, since in starts.items() if code in rooms}
                rooms.unstored_starts = kept | rooms.unstored_starts

    async def fetch(self, code: str) -> None:
        """Load a room if it is unloaded, or else find out which node has it. Raises `Refused`."""
        hall = self._hall
        if code not in hall.rooms and code not in hall.unloaded_rooms:
            await self._cluster.sync()
        if code in hall.unloaded_rooms and (parent := hall.unloaded_rooms[code].parent):
            await self._fetch_with_parent(code, parent)
        elif code in hall.unloaded_rooms:
            async with self._loading:
                if code in hall.unloaded_rooms:
                    await self._load_or_refuse(code)
            if code not in hall.rooms:  # Another node may have loaded it first.
                await self._cluster.sync()

    async def _fetch_with_parent(self, code: str, parent: str) -> None:
        """A tournament's rooms are only ever loaded with its own, and so on the same node."""
        hall = self._hall
        await self.fetch(parent)
        if remote := hall.registry.remote.get(parent):
            raise hall.cluster.redirect(remote)
        if code in hall.unloaded_rooms and parent not in hall.unloaded_rooms:
            hall.lifecycle.close(code, gettext("Its tournament has gone."), trio.current_time())

    async def _load_or_refuse(self, code: str) -> None:
        hall = self._hall
        key = hall.unloaded_rooms[code].listing.game
        try:
            await self._load(code)
        except StoreError as error:
            log.error("Room %s cannot be read: %s", code, error)
            await self._cluster.sync()  # This raises its own refusal if the database is down.
            raise Refused(
                ErrorCode.STORAGE, gettext("The server cannot read that room for now.")
            ) from None
        except Refused as why:  # The room needs a game, or a version of one, that is not installed.
            await self._cluster.sync()  # This releases the room, so that another node can load it.
            game = hall.games.get(key)
            if node := hall.cluster.newer_node(key, game.version if game else 0):
                raise Redirect(node, why.translatable) from None
            raise
        except Exception:
            hall.registry.remove(code)
            await self._quarantine(code)
            raise Refused(
                ErrorCode.DAMAGED,
                gettext("Room {code} is damaged, and has been set aside for the host.", code=code),
            ) from None

    async def _load(self, code: str) -> None:
        hall = self._hall
        stored = await self._call(self._read, code)
        if code not in hall.unloaded_rooms:  # It expired while it was being read.
            return
        if not stored:
            hall.registry.mark_missing(code)
            return
        hall.lifecycle.load(code, stored, trio.current_time())
        if hall.rooms[code].recovering:
            await self._quarantine(code)

    def _read(self, code: str) -> dict[str, StoredRoom]:
        """Read a room and its children with their matches. This is one call, because between calls
        a node releases rooms that it has not loaded."""
        if not (row := self._store.claim_room(code)):
            return {}
        match = self._store.match(row.match, ANSWERS_KEPT) if row.match else None
        stored = {code: StoredRoom(row, match)}
        for child in Summary.read(row.summary).children:
            stored |= self._read(child)
        return stored

    async def _quarantine(self, code: str) -> None:
        log.warning("Room %s is damaged. It is kept in the store's table `damaged`.", code)
        try:
            await self._call(self._store.quarantine, code)
        except PlayhallError as error:
            log.error("%s", error)
