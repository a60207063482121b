"""Describes a room: in full to its members, and in brief to the lobby."""

import math
from dataclasses import replace
from itertools import islice
from statistics import fmean

from playhall.game import Data
from playhall.protocol.ladder import PAUSES
from playhall.protocol.limits import BOTS_OFFERED_SECONDS
from playhall.protocol.messages import Listing, MatchInfo, RoomInfo
from playhall.variants import dump_options
from playhall_server.room.members import CROWD
from playhall_server.room.model import Playing, ReadOnlyRoom, Showing, Waiting
from playhall_server.room.rated_matches import why_unrated

LISTED_OPTIONS, LISTED_OPTION_LENGTH = 8, 24


def describe(room: ReadOnlyRoom) -> RoomInfo:
    connections, runner, start = room.seating.connections(), room.runner, room.state.start
    spectators = (client.person for client in room.members if client not in connections)
    predictions = room.predictions.describe(room.next_sides) if room.takes_predictions else None
    info = RoomInfo(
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
        rated=room.set_to_rated,
        quick=room.state.quick,
        bots_offered=room.bots_offered,
        ranks=runner.match.result.ranks if runner and runner.match.result else (),
        predictions=predictions,
        seeded=room.settings.seed is not None,
        unrated=why_unrated(room),
        counted=sorted(room.counted_seats) if runner and runner.info.rated else (),
        absent=room.state.conduct.absent,
        stood_in=room.state.conduct.stood_in,
        pauses=pauses_left(room),
        rematch=room.rematch,
        invited=room.invited,
    )
    return _with_replay(info, room.settings.showing) if room.settings.showing else info


def _with_replay(info: RoomInfo, showing: Showing) -> RoomInfo:
    header = showing.header
    match = MatchInfo(number=1, names=header.names, id=header.id, seal=header.seal)
    return replace(
        info, replay=True, phase="playing", match=match, options=header.options,
        paused=showing.paused, clock=0,
    )  # fmt: skip


def pauses_left(room: ReadOnlyRoom) -> list[int]:
    """Return each seat's pauses, or nothing if they are not limited."""
    if room.parent or not (room.contested and isinstance(room.state, Playing)):
        return []
    used, out = room.state.conduct.pauses, room.state.runner.match.out
    return [
        PAUSES - used.count(seat.player) if seat.player and number not in out else 0
        for number, seat in enumerate(room.seating)
    ]


def listing(room: ReadOnlyRoom, *, empty: bool = False) -> Listing:
    """Return the room's entry in the lobby: as it is, or as it will be once it is `empty`."""
    connections = set() if empty else room.seating.connections()
    connected = {client.player for client in connections}
    mover = _mover(room)
    seated = [seat.name for seat in room.seating if not seat.is_open]
    if showing := room.settings.showing:
        seated = showing.header.names
    return Listing(
        code=room.code,
        game=room.game.key,
        phase="playing" if showing else room.phase,
        names=seated or (room.runner.info.names if room.runner else []),
        players=room.players,
        away=[player for player in room.seating.players() if player not in connected],
        open_seats=len(room.seating.open_seats()),
        spectators=0 if empty else len(room.members) - len(connections),
        private=room.private,
        exhibition=room.exhibition,
        quick=room.state.quick,
        clock=room.turn_seconds if len(room.seating) else 0,
        rated=room.set_to_rated and not why_unrated(room),
        seeded=room.settings.seed is not None,
        options=_unusual_options(room),
        to_move=mover if room.slow or mover not in connected else None,
        turn_ends=room.runner.turn_ends if room.runner and mover else None,
        invited=room.invited,
        seeking=None if empty else _seeking(room),
        replay=bool(showing),
    )


def _mover(room: ReadOnlyRoom) -> str | None:
    seat = room.state.runner.match.to_move if isinstance(room.state, Playing) else None
    return None if seat is None or seat >= len(room.seating) else room.seating[seat].player


def _unusual_options(room: ReadOnlyRoom) -> Data:
    fields, chosen = room.game.options_type.model_fields, room.settings.options
    parsed = dump_options(room.game, room.match_options()) if chosen else {}
    unusual = (
        (name, value)
        for name, value in parsed.items()
        if name in chosen and value != fields[name].default
        if isinstance(value, int | float | str) and len(str(value)) <= LISTED_OPTION_LENGTH
    )
    return dict(islice(unusual, LISTED_OPTIONS))


def _seeking(room: ReadOnlyRoom) -> tuple[int, float] | None:
    """Return the mean rating of those who wait in a quick room, and when their wait began."""
    state, key = room.state, room.game.key
    ratings = [each.rating[key] for each in room.seating.connections() if key in each.rating]
    if not (isinstance(state, Waiting) and state.quick and ratings):
        return None
    began = state.offer_bots_at - BOTS_OFFERED_SECONDS  # It is infinite once bots are offered.
    return round(fmean(ratings)), 0.0 if math.isinf(began) else room.server.clock.at(began)
