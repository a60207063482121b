"""Who is online, and under what name. There are no accounts: a token identifies a player."""

import hashlib
import itertools
import re
import secrets
from collections import Counter
from collections.abc import Iterator

from playhall.errors import ErrorCode, Invalid
from playhall.protocol.limits import MAX_NAME
from playhall.protocol.messages import Person
from playhall.text import clean_name, fold
from playhall_server.effects.cluster_state import ClusterState

_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def player_id(token: str) -> str:
    """Return a player's public id. It is a hash of the token, which the server never keeps."""
    if not _TOKEN.fullmatch(token):
        raise Invalid(
            ErrorCode.BAD_TOKEN, "That token is not one that a server gave. Connect without it."
        )
    return hashlib.sha256(token.encode()).hexdigest()[:24]


class OnlinePlayers:
    """The players who are connected to this node or to any other."""

    def __init__(self, cluster: ClusterState) -> None:
        self.here: dict[str, Person] = {}
        """The players on this node, by folded name."""
        self._connections = Counter[str]()
        self._cluster = cluster

    def __len__(self) -> int:
        return len(self.here) + len(self._cluster.players.keys() - self.here.keys())

    def __iter__(self) -> Iterator[Person]:
        yield from self.here.values()
        yield from (each for name, each in self._cluster.players.items() if name not in self.here)

    def add(self, player: str, name: str, bot: bool) -> Person:
        """Add a connection. A name like another player's gets a number, so nobody can pose."""
        for candidate in _variants(clean_name(name)):
            key = fold(candidate)
            holder = self.here.get(key) or self._cluster.players.get(key)
            if holder is None or holder.player == player:
                self.here[key] = Person(player=player, name=candidate, bot=bot)
                self._connections[key] += 1
                self._cluster.name_changed(key)
                return self.here[key]
        raise AssertionError("there is no end of variants")

    def remove(self, person: Person) -> None:
        key = fold(person.name)
        self._connections[key] -= 1
        if not self._connections[key]:
            del self.here[key], self._connections[key]
            self._cluster.name_changed(key)


def _variants(name: str) -> Iterator[str]:
    yield name
    for number in itertools.count(2):
        yield f"{name[: MAX_NAME - len(str(number)) - 1]} {number}"
