"""A request to organise a tournament, with its list of entrants, as far as the first pairings."""

import msgpack

from playhall.catalog import games
from playhall.errors import PlayhallError
from playhall.protocol.framing import decode, pack
from playhall.protocol.messages import Person
from playhall.protocol.parsing import parse_request
from playhall.protocol.requests import CreateTournament
from playhall.text import printable
from playhall_server.bots.registry import BotRegistry
from playhall_server.tournament.model import Tournament

BOTS = BotRegistry()
"""As on a server, it has none of a user's own bots, so no input can name code to be run."""
ORGANISER = Person(player="1", name="Ada", bot=False)
REQUESTS = [
    {"games": ["kale"], "entrants": ["me", "Second=me", " Bo = HARD", "easy"], "best_of": 3},
    {"games": ["atwar"], "entrants": ["easy", "normal", "🙂=easy"], "options": {"limit": True}},
    {"games": ["atwar", "domination"], "entrants": ["me", "easy", "hard"], "format": "league"},
    {"games": ["nations"], "entrants": ["türkiye", "BRA", "Korea", "US"], "format": "groups"},
    {"games": ["nations"], "preset": "ofc"},
]


def seeds():
    return [msgpack.packb({"type": "organise", "seed": 1} | request) for request in REQUESTS]


def read(data):
    try:
        request = parse_request(decode(len(data).to_bytes(4) + data))
        if not isinstance(request, CreateTournament):
            return False
        tournament = Tournament.create(request, games(), BOTS, ORGANISER)
        bracket = tournament.start()
    except PlayhallError as error:
        assert error.message == printable(error.message) and len(error.message) < 1000
        return False
    assert bracket.open_pairings() and pack(tournament)
    assert all(name and name == printable(name) for name in tournament.names)
    return True
