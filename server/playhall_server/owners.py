"""Which rooms each player owns, so that nobody has more than their share."""

from playhall.errors import Refused
from playhall.protocol.limits import MAX_OPEN_ROOMS
from playhall_server.room import Room


class Owners:
    def __init__(self) -> None:
        self._rooms: dict[str, list[Room]] = {}
        self._owner: dict[Room, str] = {}

    def review(self, room: Room) -> None:
        """Call after anything that may have changed the room's owner, or closed it."""
        before, now = self._owner.get(room), None if room.closed else room.owner
        if before == now:
            return
        if before:
            self._rooms[before].remove(room)
            del self._owner[room]
            if not self._rooms[before]:
                del self._rooms[before]
        if now:
            self._rooms.setdefault(now, []).append(room)
            self._owner[room] = now

    def make_way(self, player: str) -> Room | None:
        """At the limit, the oldest room that is done with, which must close. Raises `Refused`
        if there is none."""
        rooms = self._rooms.get(player, [])
        if len(rooms) < MAX_OPEN_ROOMS:
            return None
        for room in rooms:
            alone = all(peer.player == player for peer in room.members)
            if alone and (room.phase == "finished" or not (room.members or room.at_stake)):
                return room
        raise Refused(
            "too_many_rooms",
            f"A player owns at most {MAX_OPEN_ROOMS} rooms. Leave one, resigning first if you are "
            f"playing there: {', '.join(room.code for room in rooms)}.",
        )
