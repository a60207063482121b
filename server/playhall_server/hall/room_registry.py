"""The index of all rooms, by code and by owner."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from playhall.errors import ErrorCode, Refused, quote
from playhall.i18n import gettext
from playhall.protocol.address import room_code
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.outbox import Client
from playhall_server.hall import room_codes
from playhall_server.hall.unloaded_rooms import UnloadedRooms
from playhall_server.match.context import ServerContext
from playhall_server.room import describe
from playhall_server.room.room import Room
from playhall_server.room.storage import Summary


class RoomRegistry:
    """Finds a room in any of its three places: loaded here, unloaded, or loaded on another node."""

    def __init__(self, server: ServerContext) -> None:
        self.loaded: dict[str, Room] = {}
        self.unloaded = UnloadedRooms(server.settings)
        self.remote = server.cluster.rooms
        self.changed: dict[str, None] = {}
        """The rooms that the lobby must look at again."""
        self.on_change: Callable[[str], None] = lambda code: None
        """This is called with the code of each room whose overview may have changed."""
        self._cluster = server.cluster
        self._owner: dict[str, str] = {}
        self._owned: dict[str, dict[str, bool]] = {}

    def __contains__(self, code: str) -> bool:
        return code in self.loaded or code in self.unloaded or code in self.remote

    def __len__(self) -> int:
        return len(self.loaded) + len(self.unloaded) + len(self.remote)

    def overviews(self) -> Iterator[RoomOverview]:
        """Yield an overview of every room of the hall."""
        unloaded = (summary.listing.code for summary in self.unloaded)
        return filter(None, map(self.overview, [*self.loaded, *self.remote, *unloaded]))

    def overview(self, code: str) -> RoomOverview | None:
        if room := self.loaded.get(code):
            tournament = room.tournament_listing
            return RoomOverview(
                self._cluster.node, describe.listing(room), room.owner, bool(room.members),
                tournament, room.origin if tournament else None,
            )  # fmt: skip
        if code in self.unloaded:
            return self.unloaded[code].overview()
        return self.remote.get(code)

    def take_changed(self) -> Iterable[str]:
        """Return the rooms whose overview may have changed since the last call."""
        changed, self.changed = self.changed, {}
        return changed

    def find(self, code: str) -> Room:
        """Return a loaded room by its code as a person typed it, or raise `Refused`."""
        if room := self.loaded.get(code) or self.loaded.get(room_code(code)):
            return room
        raise Refused(
            ErrorCode.NO_ROOM,
            gettext(
                "There is no room {code}. Check the code: it may have closed.",
                code=quote(room_code(code)),
            ),
        )

    def room_of(self, client: Client, code: str) -> Room:
        """Return a room that the client is in. The refusal does not say whether the room exists."""
        room = self.loaded.get(code) or self.loaded.get(room_code(code))
        if room is None or client not in room.members.clients:
            raise Refused(
                ErrorCode.NOT_IN_ROOM,
                gettext("You are not in room {code}.", code=quote(room_code(code))),
            )
        return room

    def owned_by(self, player: str) -> Mapping[str, bool]:
        """Return the codes of a player's rooms, oldest first, with whether each is disposable."""
        return self._owned.get(player, {})

    def new_code(self) -> str:
        return room_codes.new_code(self._cluster.node, self.__contains__)

    def add_loaded(self, room: Room) -> None:
        self.unloaded.discard(room.code)
        self.loaded[room.code] = room
        self.changed[room.code] = None

    def add_unloaded(self, code: str, summary: Summary, now: float, since: float | None) -> None:
        self.unloaded.add(code, summary, now, since)
        self.set_owner(code, summary.owner, disposable=not summary.at_stake)

    def add_remote(self, code: str, room: RoomOverview) -> None:
        self.remote[code] = room
        self.set_owner(code, room.owner)

    def mark_missing(self, code: str) -> None:
        """Note that the store did not hand over an unloaded room.

        In a cluster another node has taken it, and the next sync will say which one.
        """
        summary = self.unloaded[code]
        self.remove(code)
        if self._cluster.node:
            self.remote[code] = summary.overview()

    def remove(self, code: str) -> None:
        self.loaded.pop(code, None)
        self.unloaded.discard(code)
        self.remote.pop(code, None)
        self.set_owner(code, None)

    def set_owner(self, code: str, owner: str | None, *, disposable: bool = False) -> None:
        """Record a room's owner, and have the lobby look at the room again."""
        self.changed[code] = None
        self.on_change(code)
        if (before := self._owner.pop(code, None)) and before != owner:
            del self._owned[before][code]
            if not self._owned[before]:
                del self._owned[before]
        if owner:
            self._owner[code] = owner
            self._owned.setdefault(owner, {})[code] = disposable
