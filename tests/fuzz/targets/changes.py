"""The changes to a page of the lobby or to a tournament, which a client merges into its copy."""

import msgpack

from playhall.errors import PlayhallError
from playhall.protocol.framing import decode, encode
from playhall.protocol.messages import Listing, PageChanges, Person, RoomPage, parse_message
from playhall.protocol.tournaments import TournamentChanges, TournamentInfo
from playhall.remote.lobby import _changed
from playhall.remote.tournament import Tournament
from tests.fuzz.examples import example

PAGE, TOURNAMENT = (parse_message(example(kind)) for kind in (RoomPage, TournamentInfo))


def seeds():
    code, name = PAGE.rooms[0].code, PAGE.people[0].name
    changes = [
        {"type": "changes", "rooms": {code: {"open_seats": 0}, "B": example(Listing)}, "total": 2},
        {"type": "changes", "people": {name: None, "Ada": example(Person)}, "waiting": {"kale": 1}},
        example(TournamentChanges) | {"fields": {"round": 2, "ranks": [1]}},
        example(TournamentChanges) | {"fields": example(TournamentInfo)},
    ]
    return list(map(msgpack.packb, changes))


def read(data):
    try:
        match parse_message(decode(len(data).to_bytes(4) + data)):
            case PageChanges() as changes:
                whole = _changed(PAGE, changes)
            case TournamentChanges() as changes:
                whole = Tournament(TOURNAMENT, "me", None, None)._receive(changes)
            case _:
                return False
    except PlayhallError:
        return False
    assert type(parse_message(decode(encode(whole)))) is type(whole)
    return True
