"""Takes a room through its life: added, changed in transactions, unloaded, loaded and deleted."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from playhall.i18n import gettext
from playhall_server.effects.transaction import Transaction
from playhall_server.hall.lobby.lobby import Lobby
from playhall_server.hall.room_limits import room_to_evict
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.hall.room_saver import RoomSaver
from playhall_server.hall.scheduler import Scheduler
from playhall_server.match.context import ServerContext
from playhall_server.room.model import Closed
from playhall_server.room.room import Room
from playhall_server.room.storage import Summary, load_room, summarise
from playhall_server.store import Batch, StoredRoom
from playhall_server.tournament.background import MatchJob
from playhall_server.tournament.storage import load_tournament

UNLOAD_AFTER_SECONDS = 5.0
"""An empty room stays in memory this long, in case a connection has only dropped."""
MOST_IDLE_ROOMS = 32
"""Once this many empty rooms are in memory, any more are unloaded at once."""
WOKEN_AT_ONCE = 16
"""However many rooms are due, the server can read its sockets after waking this many."""


@dataclass(slots=True)
class RoomTransaction:
    """A context manager that allows changes to a room, and commits them however the block ends.

    The block's messages go out once all that the room has written is stored.
    """

    lifecycle: "RoomLifecycle"
    transaction: Transaction
    room: Room
    now: float

    def __enter__(self) -> None:
        self.transaction.__enter__()
        self.room.changes.allowed = True

    def __exit__(self, *exception: object) -> None:
        self.room.changes.allowed = False
        try:
            self.lifecycle.commit(self.room, self.now)
        finally:
            self.transaction.__exit__()


def family_of(room: Room) -> list[Room]:
    """Return a room with its tournament's other rooms, if any. They are in memory together."""
    head = room.parent or room
    return [head, *head.children]


class RoomLifecycle:
    def __init__(self, server: ServerContext, registry: RoomRegistry, lobby: Lobby) -> None:
        self._server, self._writes = server, server.writes
        self._registry, self._lobby = registry, lobby
        self._saver, self._scheduler = RoomSaver(server.writes), Scheduler[str]()
        self.match_jobs: deque[MatchJob] = deque()
        """The queue of tournaments' matches that wait for a worker process."""
        self._idle: set[str] = set()
        """The empty rooms that are being kept in memory for a moment."""
        self._unloading: set[str] = set()
        """The empty rooms that will be unloaded as soon as their last changes are stored."""

    def transaction(self, room: Room, now: float) -> RoomTransaction:
        return RoomTransaction(self, self._server.transaction, room, now)

    def reschedule(self, room: Room, now: float) -> None:
        """Commit a room as it is. This schedules it again, or unloads it if it is due to be."""
        with self.transaction(room, now):
            pass

    def commit(self, room: Room, now: float) -> None:
        """Store a room, describe it to its members, and schedule it. Its transaction calls this."""
        try:
            changes = room.changes
            if changed := changes.record or changes.listing or changes.info:
                self._publish_changes(room, now)
            if not isinstance(room.state, Closed):
                self._schedule(room, now)
            # A parent that is in a transaction has made this change itself.
            if changed and (parent := room.parent) and not parent.changes.allowed:
                with self.transaction(parent, now):
                    parent.child_changed(now)
        finally:
            # During an outage people only come and go, which must not wait for its end.
            if (batch := self._writes.awaited(room.code)) and not self._writes.failure:
                self._server.transaction.wait_for(batch)

    def _schedule(self, room: Room, now: float) -> None:
        if room.in_use:
            self._idle.discard(room.code)
            self._scheduler.schedule(room.code, room.due)
        else:
            self._keep_or_unload(room, now)

    def _publish_changes(self, room: Room, now: float) -> None:
        code, changes = room.code, room.changes
        if isinstance(room.state, Closed):
            self._delete(code, now)
            return
        if changes.record:
            changes.record = False
            self._saver.save(room)
        if changes.listing:
            changes.listing = False
            self._registry.set_owner(code, room.owner, disposable=room.disposable)
            self._server.cluster.room_changed(code)
            self._lobby.changed(now)
        room.send_info()

    def _keep_or_unload(self, room: Room, now: float) -> None:
        """Keep an empty room in memory for a moment, or unload it once it is stored."""
        code = room.code
        self._idle.discard(code)
        if now < (due := self.due_of(room)) and len(self._idle) < MOST_IDLE_ROOMS:
            self._idle.add(code)
            self._scheduler.schedule(code, due)
        elif any(self._writes.awaited(each.code) for each in family_of(room)):
            self._unloading.add(code)
        else:
            for each in family_of(room):
                self._unload(each, summarise(each), now)

    def new_code(self) -> str:
        return self._registry.new_code()

    def add(self, room: Room, now: float) -> None:
        """Register a new room, or raise `Refused` if its owner or the hall has too many."""
        settings = self._server.settings
        if room.owner and (evicted := room_to_evict(self._registry, settings, room.owner)):
            self.close(evicted, gettext("The room was closed to make way for your new one."), now)
        self._register(room)

    def close(self, code: str, why: str, now: float, *, void: bool = False) -> None:
        """Delete a room, loaded or not. A match that is `void` costs its players no rating."""
        if room := self._registry.loaded.get(code):
            with self.transaction(room, now):
                room.close(why, void=void)
            return
        summary = self._registry.unloaded[code]
        with self._server.transaction:
            if summary.forfeit and not void:
                self._writes.open.counted_results.append(summary.forfeit)
            for each in (code, *summary.children):
                self._delete(each, now)

    # Waking.

    @property
    def due(self) -> float:
        return min(self._scheduler.next_due, self._registry.unloaded.due)

    def due_of(self, room: Room) -> float:
        """Return when a room is to be woken or, if it is empty, unloaded."""
        return room.due if room.in_use else room.unused_since + UNLOAD_AFTER_SECONDS

    def take_due(self, now: float) -> list[Room]:
        """Return some of the rooms that are due to be woken, and delete those that have expired."""
        for code in self._registry.unloaded.expired(now):
            if code in self._registry.unloaded:  # It may have gone with its tournament.
                self.close(code, gettext("The room has expired."), now)
        return [self._registry.loaded[c] for c in self._scheduler.take_due(now, WOKEN_AT_ONCE)]

    # Loading and unloading.

    def add_unloaded(
        self, code: str, summary: Summary, now: float, since: float | None = None
    ) -> None:
        """Register a room that is in the store. `since` is the uptime at its unloading, if known.

        A hall without exhibitions deletes stored ones.
        """
        with self._server.transaction:
            if summary.listing.exhibition and not self._server.settings.exhibitions:
                self._writes.open.rooms[code] = None
            else:
                self._registry.add_unloaded(code, summary, now, since)

    def load(self, code: str, stored: Mapping[str, StoredRoom], now: float) -> None:
        """Load an unloaded room, with those of its children that are in `stored` too.

        It raises as `load_room` does, and then changes nothing.
        """
        with self._server.transaction:
            if self._registry.unloaded[code].tournament:
                room: Room = load_tournament(code, stored, self._server, self, now)
            else:
                room = load_room(code, *stored[code], self._server, now)
            for each in family_of(room):
                self._register(each)
                self._saver.loaded(each.code, stored[each.code].row)
                self._scheduler.schedule(each.code, self.due_of(each))
            for damaged in stored.keys() - self._registry.loaded.keys():
                self._delete(damaged, now)

    def stored(self, batch: Batch, now: float) -> None:
        """Note that a batch is on disk, and unload the empty rooms that were waiting for it."""
        self._saver.stored(batch)
        unloading, self._unloading = self._unloading, set()
        for code in unloading:
            if room := self._registry.loaded.get(code):
                self.reschedule(room, now)

    def discard(self, rooms: Iterable[Room], now: float) -> None:
        """Unload these rooms. Changes that are not yet stored are discarded."""
        for room in list(rooms):
            self._unload(room, self._saver.stored_summary(room.code), now)

    def _register(self, room: Room) -> None:
        room.changes.allowed = False
        self._registry.remote.pop(room.code, None)
        self._registry.add_loaded(room)

    def _unload(self, room: Room, summary: Summary | None, now: float) -> None:
        """Drop a room from memory. One with no summary was never stored, and is gone."""
        for client in room.members:
            client.rooms.discard(room.code)
        self._forget(room.code)
        self._lobby.changed(now)
        if summary:
            self.add_unloaded(room.code, summary, now)

    def _delete(self, code: str, now: float) -> None:
        self._forget(code)
        self._saver.delete(code)
        self._lobby.changed(now)

    def _forget(self, code: str) -> None:
        self._server.counters.ended += 1
        self._server.cluster.room_changed(code)
        self._registry.remove(code)
        self._scheduler.cancel(code)
        self._idle.discard(code)
        self._saver.forget(code)
