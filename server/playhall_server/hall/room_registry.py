"""Every room, in memory or resting: it finds them, writes them down, and knows when each is due."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from playhall.errors import ErrorCode, Refused, quote
from playhall.protocol.address import room_code
from playhall_server.effects.cluster_state import RemoteRoom
from playhall_server.effects.outbox import Client
from playhall_server.hall import room_codes
from playhall_server.hall.room_quota import RoomQuota
from playhall_server.hall.scheduler import Scheduler
from playhall_server.hall.unloaded_rooms import UnloadedRooms
from playhall_server.match.context import ServerContext
from playhall_server.room import describe, rating
from playhall_server.room.room import Room
from playhall_server.room.storage import Summary, dump_room, load_room, summarise
from playhall_server.store import Batch, RoomRow, StoredMatch

MOST_LINGERING = 32
FAIR_SHARE = 16
WOKEN_AT_ONCE = 16
"""Between two such groups the server can read its sockets, however many rooms are due."""


class RoomRegistry:
    """After anything has happened to a room, `review` it, and then `seal` the mail."""

    def __init__(self, server: ServerContext) -> None:
        self.rooms: dict[str, Room] = {}
        """Those that are in memory."""
        self.resting = UnloadedRooms(server.settings)
        self.on_change: Callable[[float], None] = lambda now: None
        """Called when the lobby's list may have changed."""
        self._server, self._writes, self._outbox = server, server.writes, server.outbox
        self._cluster_state = server.cluster_state
        self._schedule = Scheduler[str]()
        self._owners = RoomQuota(server.settings.rooms_per_player)
        self._rows: dict[str, RoomRow] = {}
        """What was last written for each room in memory."""
        self._stored_summaries: dict[str, bytes] = {}
        """What the store is known to have for each of them."""
        self._lingering: set[str] = set()
        self._drowsy: set[str] = set()
        """The rooms that will rest as soon as the store has caught up with them."""
        self._awaited = 0
        """The batch that the mail being posted must wait for."""

    def __contains__(self, code: str) -> bool:
        return code in self.rooms or code in self.resting or code in self._cluster_state.rooms

    def __len__(self) -> int:
        return len(self.rooms) + len(self.resting) + len(self._cluster_state.rooms)

    def survey(self) -> Iterator[RemoteRoom]:
        """Every room of the hall."""
        node = self._cluster_state.node
        for room in self.rooms.values():
            yield RemoteRoom(node, describe.listing(room), room.owner, bool(room.members))
        yield from self._cluster_state.rooms.values()
        for summary in self.resting:
            yield RemoteRoom(None, summary.listing, summary.owner, False)

    @property
    def due(self) -> float:
        return min(self._schedule.next_due, self.resting.due)

    def take_due(self, now: float) -> list[Room]:
        """The rooms to wake. Those that have rested for too long are deleted."""
        for code in self.resting.expired(now):
            self._delete(code, now)
        return [self.rooms[code] for code in self._schedule.take_due(now, WOKEN_AT_ONCE)]

    def add(self, room: Room, now: float) -> None:
        """Raises `Refused` if its owner has too many, or the hall has."""
        if room.owner and (spare := self._owners.make_way(room.owner) or self._make_way()):
            self.close(spare, "The room was closed to make way for your new one.", now)
        self.rooms[room.code] = room

    def _make_way(self) -> str | None:
        """In a full hall, the room to close: the longest empty of those with nothing at stake, or
        else of those of an address that has far more than its share."""
        if len(self) < (most := self._server.settings.max_rooms):
            return None
        owned = [summary for summary in self.resting if summary.owner]
        held = Counter(summary.origin for summary in owned)
        hogs = (summary for summary in owned if held[summary.origin] > max(most // 10, FAIR_SHARE))
        for summary in chain((each for each in owned if not each.at_stake), hogs):
            return summary.listing.code
        raise Refused(
            ErrorCode.TOO_MANY_ROOMS,
            f"This hall holds at most {most} rooms. Join one, or try again later.",
        )

    def close(self, code: str, why: str, now: float, *, void: bool = False) -> None:
        """A match that is `void` costs its players nothing."""
        if code in self.rooms:
            self.rooms[code].close(why)
        self._delete(code, now, void=void)

    def write_note(self, name: str, value: bytes) -> None:
        """Something that belongs to no room. The mail waits for it all the same."""
        self._writes.open.notes[name] = value
        self._awaited = self._writes.open.number

    def find(self, code: str) -> Room:
        if room := self.rooms.get(code) or self.rooms.get(room_code(code)):
            return room
        raise Refused(
            ErrorCode.NO_ROOM,
            f"There is no room {quote(room_code(code))}. Check the code: it may have closed.",
        )

    def room_of(self, client: Client, code: str) -> Room:
        """The refusal does not tell whether there is such a room."""
        room = self.rooms.get(code) or self.rooms.get(room_code(code))
        if room is None or client not in room.members:
            raise Refused(ErrorCode.NOT_IN_ROOM, f"You are not in room {quote(room_code(code))}.")
        return room

    def review(self, room: Room, now: float) -> None:
        """After anything has happened to a room: write it down, and book its next wake-up."""
        code, writes = room.code, self._writes
        if room.closed:
            self._delete(code, now)
        else:
            if room.unsaved or room.chat.changed:
                room.unsaved = room.chat.changed = False
                if (row := dump_room(room)) != self._rows.get(code):
                    writes.open.rooms[code] = self._rows[code] = row
                    writes.hold(code)
            self._owners.note(code, room.owner, spare=room.spare)
            self._lingering.discard(code)
            if room.members or self._lingers(room, now):
                self._schedule.schedule(code, room.due)
            elif writes.awaited(code):
                self._drowsy.add(code)
            else:
                self._send_to_rest(room, summarise(room), now)
        if not writes.failure:  # Then only comings and goings get through, and none can wait.
            self._awaited = max(self._awaited, writes.awaited(code))
        if room.listing_changed:
            room.listing_changed = False
            self._cluster_state.note_room(code)
            self.on_change(now)

    def _lingers(self, room: Room, now: float) -> bool:
        """An empty room stays awake for a moment, unless many others are doing the same."""
        if now >= room.due or len(self._lingering) >= MOST_LINGERING:
            return False
        self._lingering.add(room.code)
        return True

    def seal(self, asker: Client | None = None, request: int | str | None = None) -> None:
        self._outbox.seal(self._awaited, asker, request)
        self._awaited = 0

    def _send_to_rest(self, room: Room, summary: Summary | None, now: float) -> None:
        """With no summary it was never stored, and is gone."""
        for client in room.members:
            client.rooms.discard(room.code)
        self._forget(room.code)
        self._owners.note(room.code, None)
        if summary:
            self.let_rest(room.code, summary, now)

    def _delete(self, code: str, now: float, *, void: bool = False) -> None:
        resting = code in self.resting
        forfeit = (
            self.resting.remove(code).forfeit if resting else rating.decision(self.rooms[code])
        )
        if forfeit and not void:
            self._writes.open.decisions.append(forfeit)
        self._forget(code)
        self._owners.note(code, None)
        self._writes.open.rooms[code] = None
        self._writes.hold(code)
        self.on_change(now)

    def _forget(self, code: str) -> None:
        self._server.counters.ended += 1
        self._cluster_state.note_room(code)
        self._schedule.cancel(code)
        self._lingering.discard(code)
        self.rooms.pop(code, None)
        self._rows.pop(code, None)
        self._stored_summaries.pop(code, None)

    # The store's side.

    def stored(self, batch: Batch, now: float) -> None:
        was_failing = self._writes.failure is not None
        self._writes.stored(batch)
        for code, row in batch.rooms.items():
            if row and code in self.rooms:
                self._stored_summaries[code] = row.summary
        self._outbox.release(batch.number)
        drowsy, self._drowsy = self._drowsy, set()
        for code in list(self.rooms if was_failing else drowsy & self.rooms.keys()):
            if was_failing:
                self.rooms[code].carry_on(now)
            self.review(self.rooms[code], now)
            self.seal()

    def store_failed(self, batch: Batch, cause: str, now: float) -> None:
        """Rooms that are ahead of the store are forgotten, to be read from it again."""
        first = self._writes.failure is None
        reason = f"The server cannot save ({cause}), so play is held until it can."
        ahead = [
            self.rooms[code] for code in self._writes.failed(batch, reason) if code in self.rooms
        ]
        if first:
            self._outbox.retract(reason, (client for room in ahead for client in room.members))
            self.put_back(ahead, now)
            for room in self.rooms.values():
                self._outbox.broadcast(room.members, room.chat.transient_notice(reason))

    def put_back(self, rooms: list[Room], now: float) -> None:
        """Forget them, but for what the store has."""
        for room in rooms:
            stored = self._stored_summaries.get(room.code)
            self._send_to_rest(room, Summary.read(stored) if stored else None, now)

    def hear_of(self, code: str, room: Summary | RemoteRoom | None, now: float) -> None:
        """The store has a room as resting, as awake on another node, or not at all."""
        if code in self.rooms or code in self._writes.open.rooms:
            return
        if code in self.resting:
            self.resting.remove(code)
        self._cluster_state.rooms.pop(code, None)
        self._owners.note(code, room.owner if isinstance(room, RemoteRoom) else None)
        if isinstance(room, Summary):
            self.let_rest(code, room, now)
        elif room:
            self._cluster_state.rooms[code] = room
        self.on_change(now)

    def let_rest(self, code: str, summary: Summary, now: float) -> None:
        if summary.listing.exhibition and not self._server.settings.exhibitions:
            self._writes.open.rooms[code] = None
            return
        self.resting.add(code, summary, now)
        self._owners.note(code, summary.owner, spare=not summary.at_stake)

    def wake_from_rest(
        self, code: str, row: RoomRow | None, match: StoredMatch | None, now: float
    ) -> None:
        """With what the store has of it. Raises as `load_room` does, and then changes nothing."""
        if code not in self.resting:  # It expired while it was being read.
            return
        if row:
            self.rooms[code] = load_room(code, row, match, self._server, now)
            self._rows[code], self._stored_summaries[code] = row, row.summary
            self._schedule.schedule(code, self.rooms[code].due)
        else:
            self._owners.note(code, None)
        summary = self.resting.remove(code)
        if self._cluster_state.node and not row:  # Until the news comes of which node was quicker.
            self._cluster_state.rooms[code] = RemoteRoom(
                None, summary.listing, summary.owner, False
            )

    def new_code(self) -> str:
        return room_codes.new_code(self._cluster_state.node, self.__contains__)
