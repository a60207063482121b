"""A room as it is stored. Each blob is a msgpack map of a model's fields."""

from dataclasses import replace
from typing import Self

from pydantic import BaseModel

from playhall.catalog import find_game
from playhall.errors import Refused
from playhall.game import Data
from playhall.protocol.framing import pack
from playhall.protocol.messages import Listing, Phase, Said, Speed
from playhall_server.effects.write_buffer import unpack
from playhall_server.match.context import ServerContext
from playhall_server.match.runner import MatchRunner
from playhall_server.match.seats import Seating, SeatingRecord
from playhall_server.ratings import RatedResult
from playhall_server.room import describe, rating
from playhall_server.room.access import AccessRecord, RoomAccess
from playhall_server.room.quick_wait import QuickWait
from playhall_server.room.room import Room
from playhall_server.store import RoomRow, StoredMatch


class _Blob(BaseModel):
    @classmethod
    def read(cls, data: bytes) -> Self:
        return cls.model_validate(unpack(data))


class Summary(_Blob):
    listing: Listing
    owner: str | None
    at_stake: bool
    origin: str | None
    forfeit: RatedResult | None
    """What to rate, should it expire."""


class RoomRecord(_Blob):
    game: str
    owner: str | None
    door: AccessRecord
    seating: SeatingRecord
    chosen: Data
    phase: Phase
    starting: bool
    speed: Speed
    paused: bool
    clock: float | None
    seed: int | None
    repeat: bool
    rated: bool
    quick: bool
    matches: int
    chat: list[Said]


def summarise(room: Room) -> Summary:
    listing = replace(describe.listing(room), spectators=0, away=room.seating.players())
    return Summary.model_construct(
        listing=listing,
        owner=room.owner,
        at_stake=room.worth_keeping,
        origin=room.origin,
        forfeit=rating.decision(room),
    )


def dump_room(room: Room) -> RoomRow:
    record = RoomRecord.model_construct(
        game=room.game.key,
        owner=room.owner,
        door=room.door.record(),
        seating=room.seating.record(),
        chosen=room.chosen,
        phase=room.phase,
        starting=room.starting,
        speed=room.speed,
        paused=bool(room.play and room.play.paused),
        clock=room.chosen_clock,
        seed=room.seed,
        repeat=room.repeat,
        rated=room.rated,
        quick=room.quick is not None,
        matches=room.matches,
        chat=list(room.chat.lines),
    )
    return RoomRow(pack(summarise(room)), pack(record), room.play.info.id if room.play else None)


def load_room(
    code: str, row: RoomRow, match: StoredMatch | None, server: ServerContext, now: float
) -> Room:
    """Raises `Refused` if it needs rules that are not installed, and anything if it is damaged."""
    record = RoomRecord.read(row.record)
    game = find_game(record.game, server.games)
    room = Room(code, game, 0, server, owner=record.owner, seed=record.seed, repeat=record.repeat)
    room.door, room.seating = (
        RoomAccess.from_record(record.door),
        Seating.from_record(record.seating),
    )
    room.chosen, room.chosen_clock, room.speed = record.chosen, record.clock, record.speed
    room.phase, room.starting, room.matches = record.phase, record.starting, record.matches
    room.rated, room.quick = record.rated, QuickWait() if record.quick else None
    room.chat.lines.extend(record.chat)
    try:
        if row.match:
            if match is None:
                raise LookupError(f"match {row.match} is missing")
            room.play = MatchRunner.recover(room.table(), game, record.matches, match, now)
            room.play.paused = record.paused
    except Exception as error:
        if isinstance(error, Refused) or not game.lasting:
            raise
        room.phase, room.starting, room.recovering = "waiting", True, True
    room.recovered(now)
    return room
