"""Describes a room: in full to its members, and in brief to the lobby."""

from itertools import islice

from playhall.protocol.messages import Listing, RoomInfo
from playhall.variants import dump_options
from playhall_server.room.members import CROWD
from playhall_server.room.model import ReadOnlyRoom


def describe(room: ReadOnlyRoom) -> RoomInfo:
    connections, runner, start = room.seating.connections(), room.runner, room.state.start
    spectators = (client.person for client in room.members if client not in connections)
    predictions = room.predictions.describe(room.next_sides) if room.takes_predictions else None
    return RoomInfo(
        room=room.code,
        game=room.game.key,
        options=dump_options(room.game, room.match_options()),
        phase=room.phase,
        match=runner.info if runner else None,
        seats=room.seating.describe(),
        spectators=list(islice(spectators, CROWD)),
        watching=len(room.members) - len(connections),
        owner=room.owner,
        private=room.private,
        exhibition=room.exhibition,
        starting=room.starting,
        repeat=room.settings.repeat,
        paused=bool(runner and runner.paused),
        speed=room.settings.speed,
        clock=room.turn_seconds,
        drawing=bool(start and start.exchange),
        rated=room.settings.rated and room.game.rated,
        quick=room.state.quick,
        bots_offered=room.bots_offered,
        ranks=runner.match.result.ranks if runner and runner.match.result else (),
        predictions=predictions,
    )


def listing(room: ReadOnlyRoom) -> Listing:
    connections = room.seating.connections()
    connected = {client.player for client in connections}
    seated = [seat.name for seat in room.seating if not seat.is_open]
    return Listing(
        code=room.code,
        game=room.game.key,
        phase=room.phase,
        names=seated or (room.runner.info.names if room.runner else []),
        players=room.players,
        away=[player for player in room.seating.players() if player not in connected],
        open_seats=len(room.seating.open_seats()),
        spectators=len(room.members) - len(connections),
        private=room.private,
        exhibition=room.exhibition,
        quick=room.state.quick,
    )
