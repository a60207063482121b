"""Who is online, and under what name. There are no accounts: a token is a player."""

import hashlib
import itertools
import re
import secrets
from collections import Counter
from collections.abc import Iterator

from playhall.errors import Invalid
from playhall.protocol.limits import MAX_NAME
from playhall.protocol.messages import Person
from playhall.text import clean_name, fold
from playhall_server.outboxes.elsewhere import Elsewhere

_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def player_id(token: str) -> str:
    """The public id is a hash of the token, so the server need not keep the token at all."""
    if not _TOKEN.fullmatch(token):
        raise Invalid("bad_token", "That token is not one that a server gave. Connect without it.")
    return hashlib.sha256(token.encode()).hexdigest()[:24]


class People:
    """Those on this node, and on the others."""

    def __init__(self, elsewhere: Elsewhere) -> None:
        self.here: dict[str, Person] = {}
        """By folded name."""
        self._connections = Counter[str]()
        self._elsewhere = elsewhere

    def __len__(self) -> int:
        return len(self.here) + len(self._elsewhere.people.keys() - self.here.keys())

    def __iter__(self) -> Iterator[Person]:
        yield from self.here.values()
        yield from (each for name, each in self._elsewhere.people.items() if name not in self.here)

    def arrive(self, player: str, name: str, bot: bool) -> Person:
        """A name that looks like someone else's gets a number, so that nobody can pose as them."""
        for candidate in _variants(clean_name(name)):
            key = fold(candidate)
            holder = self.here.get(key) or self._elsewhere.people.get(key)
            if holder is None or holder.player == player:
                self.here[key] = Person(player=player, name=candidate, bot=bot)
                self._connections[key] += 1
                self._elsewhere.note_name(key)
                return self.here[key]
        raise AssertionError("there is no end of variants")

    def depart(self, person: Person) -> None:
        key = fold(person.name)
        self._connections[key] -= 1
        if not self._connections[key]:
            del self.here[key], self._connections[key]
            self._elsewhere.note_name(key)


def _variants(name: str) -> Iterator[str]:
    yield name
    for number in itertools.count(2):
        yield f"{name[: MAX_NAME - len(str(number)) - 1]} {number}"
