"""What the store keeps of a room or a tournament. Damage raises one of `UNREADABLE`."""

from contextlib import suppress

import msgpack

from playhall.protocol.framing import pack
from playhall_server.room.storage import RoomRecord, Summary
from playhall_server.store.recording import UNREADABLE
from playhall_server.tournament.storage import TournamentRecord
from tests.fuzz.examples import example

KINDS = (Summary, RoomRecord, TournamentRecord)


def seeds():
    return [msgpack.packb(example(kind)) for kind in KINDS]


def read(data):
    for kind in KINDS:
        record = None
        with suppress(*UNREADABLE):
            record = kind.read(data)
        if record:
            return bool(kind.read(pack(record)))
    return False
