"""Turns a room into what the store keeps, and back.

Each blob is a msgpack map of a model's fields, so the names of the fields are the stored format.
"""

from typing import Self

from msgpack import unpackb
from pydantic import BaseModel

from playhall.catalog import find_game
from playhall.errors import Refused
from playhall.game import Data
from playhall.protocol.framing import pack
from playhall.protocol.messages import Listing, Phase, Said, Speed
from playhall.protocol.requests import Position
from playhall.protocol.tournaments import TournamentListing
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.transaction import RoomChanges
from playhall_server.match.context import ServerContext
from playhall_server.match.seats import Seating, SeatingRecord
from playhall_server.ratings import CountedResult
from playhall_server.room import describe
from playhall_server.room.access import AccessRecord, RoomAccess
from playhall_server.room.model import Conduct, PendingStart, RoomSettings, Showing, Waiting
from playhall_server.room.predictions import Predictions
from playhall_server.room.rated_matches import counted_result
from playhall_server.room.room import Room
from playhall_server.store import RoomRow, StoredMatch


class Blob(BaseModel):
    @classmethod
    def read(cls, data: bytes) -> Self:
        return cls.model_validate(unpackb(data))


class Summary(Blob):
    """The part of a room that stays in memory while the room is unloaded."""

    listing: Listing
    owner: str | None
    at_stake: bool
    origin: str | None
    """The address that the room counts against."""
    forfeit: CountedResult | None
    """The result that is rated if the room expires with its match unfinished."""
    tournament: TournamentListing | None = None
    """This is set in a tournament's own room, whose record is a `TournamentRecord`."""
    children: list[str] = []
    """The rooms of a tournament's matches. They are loaded and unloaded with it."""
    parent: str | None = None

    def overview(self, node: int | None = None) -> RoomOverview:
        return RoomOverview(node, self.listing, self.owner, False, self.tournament, self.origin)


class RoomRecord(Blob):
    """All of a room but its match."""

    game: str
    owner: str | None
    door: AccessRecord
    """The room's password, and whom it has let in or removed."""
    seating: SeatingRecord
    chosen: Data
    """The options that were asked for."""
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
    predictions: Predictions | None = None
    conduct: Conduct = Conduct()
    turn_ends: float | None = None
    rematch: list[str] = []
    invited: str | None = None
    position: Position | None = None
    showing: Showing | None = None


def summarise(room: Room) -> Summary:
    """Return the room's summary as it will be once everyone has gone."""
    result = None if room.parent else counted_result(room)
    return Summary.model_construct(
        listing=describe.listing(room, empty=True),
        owner=room.owner,
        at_stake=room.worth_keeping,
        origin=room.origin,
        forfeit=result if result and result.rated else None,
        tournament=room.tournament_listing,
        children=[child.code for child in room.children],
        parent=room.parent.code if room.parent else None,
    )


def dump_room(room: Room) -> RoomRow:
    settings, runner = room.settings, room.runner
    record = RoomRecord.model_construct(
        game=room.game.key,
        owner=room.owner,
        door=room.members.access.record(),
        seating=room.seating.record(),
        chosen=settings.options,
        phase=room.phase,
        starting=room.starting,
        speed=settings.speed,
        paused=bool(runner and runner.paused),
        clock=settings.clock,
        seed=settings.seed,
        repeat=settings.repeat,
        rated=settings.rated,
        quick=room.state.quick,
        matches=room.matches,
        chat=list(room.chat.lines),
        predictions=None if room.predictions == Predictions() else room.predictions,
        conduct=room.state.conduct,
        turn_ends=runner.turn_ends if runner else None,
        rematch=room.rematch,
        invited=room.invited,
        position=settings.position,
        showing=settings.showing,
    )
    return RoomRow(pack(summarise(room)), pack(record), runner.info.id if runner else None)


def load_room(
    code: str,
    row: RoomRow,
    match: StoredMatch | None,
    server: ServerContext,
    now: float,
    kind: type[Room] = Room,
) -> Room:
    """Build a room from what is stored.

    It raises `Refused` if the room needs rules that are not installed. Any other exception means
    that the stored data is damaged.
    """
    record = RoomRecord.read(row.record)
    settings = RoomSettings(
        game=find_game(record.game, server.games),
        options=record.chosen,
        clock=record.clock,
        seed=record.seed,
        repeat=record.repeat,
        rated=record.rated,
        speed=record.speed,
        position=record.position,
        showing=record.showing,
    )
    room = kind(
        code,
        server,
        settings,
        Seating.from_record(record.seating, RoomChanges()),
        owner=record.owner,
        access=RoomAccess.from_record(record.door),
        state=Waiting(
            start=PendingStart() if record.starting else None,
            quick=record.quick,
            invited=record.invited,
        ),
        matches=record.matches,
    )
    room.restore(record.chat, record.predictions or Predictions())
    try:
        if row.match:
            if match is None:
                raise LookupError(f"match {row.match} is missing")
            runner = room.restore_match(match, record.phase, now, paused=record.paused)
            room.restore_conduct(record.conduct)
            room.set_rematch(record.rematch)
            if record.turn_ends:
                runner.restore_clock(record.turn_ends, now)
    except Exception as error:
        if isinstance(error, Refused) or not room.game.lasting:
            raise
        room.replace_lost_match()
    room.members.await_everyone(now)
    return room
