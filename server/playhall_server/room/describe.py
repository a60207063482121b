"""A room as others are shown it: whole to those inside, and in brief to the lobby."""

from itertools import islice
from typing import TYPE_CHECKING

from playhall.protocol.messages import Listing, RoomInfo

if TYPE_CHECKING:
    from playhall_server.room.room import Room

CROWD = 32
"""So many spectators are named. In a room with more people, they come and go unannounced."""


def describe(room: "Room") -> RoomInfo:
    connections = room.seating.connections()
    spectators = (client.person for client in room.members if client not in connections)
    return RoomInfo(
        room=room.code,
        game=room.game.key,
        options=room.options().model_dump(mode="json"),
        phase=room.phase,
        match=room.play.info if room.play else None,
        seats=room.seating.describe(),
        spectators=list(islice(spectators, CROWD)),
        watching=len(room.members) - len(connections),
        owner=room.owner,
        private=room.door.private,
        exhibition=room.exhibition,
        starting=room.starting,
        repeat=room.repeat,
        paused=bool(room.play and room.play.paused),
        speed=room.speed,
        clock=room.clock,
        drawing=room.draw is not None,
        rated=room.rated and room.game.rated,
        quick=room.quick is not None,
        bots_offered=room.bots_offered,
    )


def listing(room: "Room") -> Listing:
    connections = room.seating.connections()
    seated = [seat.name for seat in room.seating if not seat.is_open]
    return Listing(
        code=room.code,
        game=room.game.key,
        phase=room.phase,
        names=seated or (room.play.info.names if room.play else []),
        players=room.seating.players(),
        away=[p for p in room.seating.players() if all(h.player != p for h in connections)],
        open_seats=len(room.seating.open_seats()),
        spectators=len(room.members) - len(connections),
        private=room.door.private,
        exhibition=room.exhibition,
        quick=room.quick is not None,
    )
