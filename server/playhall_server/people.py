"""Who is online, and under what name. There are no accounts: a token is a player."""

import hashlib
import itertools
import re
import secrets
from collections.abc import Iterator

from playhall.errors import Invalid
from playhall.protocol.limits import MAX_NAME
from playhall.protocol.messages import Person
from playhall.text import clean_name, fold

_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def player_id(token: str) -> str:
    """The public id is a hash of the token, so the server need not keep the token at all."""
    if not _TOKEN.fullmatch(token):
        raise Invalid("bad_token", "That token is not one that a server gave. Connect without it.")
    return hashlib.sha256(token.encode()).hexdigest()[:24]


class People:
    def __init__(self) -> None:
        self._by_name: dict[str, tuple[Person, int]] = {}
        """By folded name: the person, and how many connections they have under it."""

    def __len__(self) -> int:
        return len(self._by_name)

    def __iter__(self) -> Iterator[Person]:
        return (person for person, _ in self._by_name.values())

    def arrive(self, player: str, name: str, bot: bool) -> Person:
        """A name that looks like someone else's gets a number, so that nobody can pose as them."""
        for candidate in _variants(clean_name(name)):
            person = Person(player=player, name=candidate, bot=bot)
            holder, connections = self._by_name.get(fold(candidate), (person, 0))
            if holder.player == player:
                self._by_name[fold(candidate)] = (person, connections + 1)
                return person
        raise AssertionError("there is no end of variants")

    def depart(self, person: Person) -> None:
        key = fold(person.name)
        holder, connections = self._by_name[key]
        if connections == 1:
            del self._by_name[key]
        else:
            self._by_name[key] = (holder, connections - 1)


def _variants(name: str) -> Iterator[str]:
    yield name
    for number in itertools.count(2):
        yield f"{name[: MAX_NAME - len(str(number)) - 1]} {number}"
