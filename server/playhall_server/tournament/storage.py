"""Turns a tournament's room into what the store keeps, and back."""

import logging
from collections.abc import Mapping
from typing import Literal

from playhall.catalog import find_game
from playhall.errors import Refused
from playhall.protocol.framing import pack
from playhall.protocol.messages import Said
from playhall_server.match.context import ServerContext
from playhall_server.room.access import AccessRecord, RoomAccess
from playhall_server.room.predictions import Predictions
from playhall_server.room.storage import Blob, load_room, summarise
from playhall_server.store import RoomRow, StoredRoom
from playhall_server.tournament.match_room import MatchRoom
from playhall_server.tournament.model import Tournament
from playhall_server.tournament.room import RoomHost, TournamentRoom

log = logging.getLogger(__name__)


class TournamentRecord(Blob):
    tournament: Tournament
    organiser: str | None
    origin: str | None
    access: AccessRecord
    break_seconds: float | None
    begun: int
    skipping: Literal["round", "end"] | None
    featured: list[int]
    channel: str | None
    rooms: dict[str, tuple[int, str, bool]]
    """By code, each room's pairing, its stage, and whether its match has yet to be counted."""
    predictions: Predictions
    chat: list[Said]


def dump_tournament(room: TournamentRoom) -> RoomRow:
    rounds = room.rounds
    record = TournamentRecord.model_construct(
        tournament=room.tournament,
        organiser=room.organiser,
        origin=room.origin,
        access=room.members.access.record(),
        break_seconds=room.break_seconds,
        begun=rounds.begun,
        skipping=rounds.skipping,
        featured=rounds.featured,
        channel=rounds.channel,
        rooms={c: (r.pairing, r.stage, r.terms is not None) for c, r in rounds.rooms.items()},
        predictions=room.predictions,
        chat=list(room.chat.lines),
    )
    return RoomRow(pack(summarise(room)), pack(record), None)


def load_tournament(
    code: str, stored: Mapping[str, StoredRoom], server: ServerContext, host: RoomHost, now: float
) -> TournamentRoom:
    """Build a tournament's room and its matches' rooms. It raises as `load_room` does.

    A match whose room is missing or damaged is left out, and so is played again.
    """
    record = TournamentRecord.read(stored[code].row.record)
    for size in record.tournament.plan.games:
        find_game(size.game, server.games)
    room = TournamentRoom(
        code, server, host, record.tournament,
        organiser=record.organiser, origin=record.origin,
        access=RoomAccess.from_record(record.access), break_seconds=record.break_seconds,
    )  # fmt: skip
    rounds = room.rounds
    rounds.begun, rounds.skipping = record.begun, record.skipping
    rounds.featured, rounds.channel = record.featured, record.channel
    room.restore(record.chat, record.predictions)
    room.members.await_everyone(now)
    for child in record.rooms.keys() & stored.keys():
        try:
            rounds.rooms[child] = _load_child(room, child, stored[child], record.rooms[child], now)
        except Refused:
            raise
        except Exception:
            log.warning("Room %s of tournament %s is damaged, and is replaced.", child, code)
    return room


def _load_child(
    parent: TournamentRoom,
    code: str,
    stored: StoredRoom,
    playing: tuple[int, str, bool],
    now: float,
) -> MatchRoom:
    room = load_room(code, *stored, parent.server, now, MatchRoom)
    assert isinstance(room, MatchRoom) and parent.tournament.bracket
    number, stage, uncounted = playing
    pairings, tournament = parent.tournament.bracket.pairings, parent.tournament
    terms = tournament.next_match(pairings[number], room.game) if uncounted else None
    room.attach(parent, now)
    room.assign(number, stage, terms)
    return room
