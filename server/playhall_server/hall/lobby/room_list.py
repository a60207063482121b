"""The rooms as the lobby lists them. Only a room that has changed is described again."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable

from playhall.protocol.browsing import Searchable, waiting_players
from playhall.protocol.framing import pack
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall.protocol.messages import Listing
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.hall.room_registry import RoomRegistry

OWN_LISTED = 200
LIST_BYTES = MAX_MESSAGE_BYTES - 512 * 1024
"""A list of every room is cut off here, which leaves room for the rest of its message."""


class RoomList:
    def __init__(self, registry: RoomRegistry) -> None:
        self.public: list[Searchable] = []
        """The rooms that anyone sees, in the lobby's order."""
        self.waiting = Counter[str]()
        """How many players are waiting in quick play, by game."""
        self.tournaments: dict[str, RoomOverview] = {}
        """The tournaments' own rooms, which are not listed among the others."""
        self.tournaments_version = 0
        self._registry = registry
        self._rooms: dict[str, RoomOverview] = {}
        self._own: dict[str, dict[str, RoomOverview]] = {}
        self._packed: list[bytes] | None = None
        self._packed_by_code: dict[str, bytes] = {}

    def refresh(self) -> tuple[list[Searchable], set[str]]:
        """Catch up with the registry.

        Return the public rooms that changed, both as they were and as they are, and the players
        whose own rooms changed.
        """
        rooms: list[Searchable] = []
        players: set[str] = set()
        for code in self._registry.take_changed():
            old, new = self._rooms.get(code), self._registry.overview(code)
            if code in self.tournaments or (new and new.tournament):
                self._replace_tournament(code, new)
                new = None if new and new.tournament else new
            if old == new:
                continue
            if old and old.listed:
                rooms.append(self._unlist(old.listing))
            if new and new.listed:
                rooms.append(self._list(new.listing))
            self._replace(code, old, new)
            players |= _players(old) | _players(new)
        if rooms:
            self._packed = None
        return rooms, players

    def own(self, player: str, *, unlisted_only: bool = False) -> list[Listing]:
        """Return the rooms that a player owns or sits in."""
        rooms = self._own.get(player, {}).values()
        return [room.listing for room in rooms if not (unlisted_only and room.listed)][:OWN_LISTED]

    def packed(self, listings: Iterable[Listing]) -> list[bytes]:
        """Return as many of these public rooms as fit into one message, each as msgpack."""
        found, bytes_left, known = [], LIST_BYTES, self._packed_by_code
        for listing in listings:
            packed = known.get(listing.code) or known.setdefault(listing.code, pack(listing))
            if (bytes_left := bytes_left - len(packed)) < 0:
                break
            found.append(packed)
        return found

    def all_packed(self) -> list[bytes]:
        """Return the public rooms as `packed` does, the oldest first."""
        if self._packed is None:
            self._packed = self.packed(room.listing for room in self._rooms.values() if room.listed)
        return self._packed

    def _replace_tournament(self, code: str, new: RoomOverview | None) -> None:
        old = self.tournaments.pop(code, None)
        if new and new.tournament:
            self.tournaments[code] = new
        self.tournaments_version += (old and old.tournament) != (new and new.tournament)

    def _replace(self, code: str, old: RoomOverview | None, new: RoomOverview | None) -> None:
        for player in _players(old) - _players(new):
            del self._own[player][code]
            if not self._own[player]:
                del self._own[player]
        if new is None:
            del self._rooms[code]
            return
        self._rooms[code] = new
        for player in _players(new):
            self._own.setdefault(player, {})[code] = new

    def _list(self, listing: Listing) -> Searchable:
        self.waiting += waiting_players([listing])
        insort(self.public, added := Searchable.of(listing))
        return added

    def _unlist(self, listing: Listing) -> Searchable:
        self.waiting -= waiting_players([listing])
        self._packed_by_code.pop(listing.code, None)
        return self.public.pop(bisect_left(self.public, Searchable.of(listing)))


def _players(room: RoomOverview | None) -> set[str]:
    return set(filter(None, (*room.listing.players, room.owner))) if room else set()
