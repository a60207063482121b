"""Who is online, and under what name. There are no accounts: a token identifies a player."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from playhall.errors import ErrorCode, Invalid
from playhall.i18n import gettext
from playhall.protocol.messages import Person
from playhall.protocol.requests import Hello
from playhall.text import clean_name, skeleton
from playhall_server import names
from playhall_server.effects.cluster_state import ClusterState
from playhall_server.store.players import KnownPlayer

_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")
CANDIDATES = 12
"""If this many forms of a name are all owned, it gets a long number."""


class Arrival(NamedTuple):
    """Who a connection is, and what the store knows of them and of the name that they want."""

    token: str
    player: str
    known: KnownPlayer | None = None
    owners: Mapping[str, str] = {}

    @classmethod
    def of(cls, hello: Hello) -> "Arrival":
        """Return the arrival of someone whom the store does not know."""
        token = hello.token or new_token()
        return cls(token, player_id(token))


def new_token() -> str:
    return secrets.token_urlsafe(32)


def player_id(token: str) -> str:
    """Return the hash of a token, which the server never keeps. It is the player's public id,
    unless the token came from a transfer code."""
    if not _TOKEN.fullmatch(token):
        raise Invalid(
            ErrorCode.BAD_TOKEN,
            gettext("That token is not one that a server gave. Connect without it."),
        )
    return hashlib.sha256(token.encode()).hexdigest()[:24]


class OnlinePlayers:
    """The players who are connected to this node or to any other."""

    def __init__(self, cluster: ClusterState) -> None:
        self.here: dict[str, Person] = {}
        """The players on this node, by the skeleton of their name."""
        self._connections = Counter[str]()
        self._cluster = cluster

    def __len__(self) -> int:
        return len(self.here) + len(self._cluster.players.keys() - self.here.keys())

    def __iter__(self) -> Iterator[Person]:
        yield from self.here.values()
        yield from (each for name, each in self._cluster.players.items() if name not in self.here)

    def find(self, who: str) -> Person | None:
        """Return the player who has this id or this name."""
        by_id = next((each for each in self if each.player == who), None)
        return by_id or self._holder(who)

    def candidates(self, name: str, player: str) -> list[str]:
        """Return the name and its numbered forms, without those that others online look like."""
        holders = ((each, self._holder(each)) for each in names.numbered_forms(clean_name(name)))
        free = (each for each, holder in holders if holder is None or holder.player == player)
        first = list(islice((each for each in free if not names.reserved(each)), CANDIDATES))
        return [*first, names.numbered(first[0], 100_000 + int(player[:8], 16) % 900_000)]

    def free_name(self, name: str, player: str, owners: Mapping[str, str]) -> str:
        """Return the name, with a number if it looks like another's, to prevent impersonation.

        `owners` has the owners of the `candidates`, by skeleton.
        """
        *usual, last = self.candidates(name, player)
        return next((each for each in usual if owners.get(skeleton(each), player) == player), last)

    def add(self, person: Person) -> None:
        key = skeleton(person.name)
        self.here[key] = person
        self._connections[key] += 1
        self._cluster.name_changed(key)

    def _holder(self, name: str) -> Person | None:
        key = skeleton(name)
        return self.here.get(key) or self._cluster.players.get(key)

    def remove(self, person: Person) -> None:
        key = skeleton(person.name)
        self._connections[key] -= 1
        if not self._connections[key]:
            del self.here[key], self._connections[key]
            self._cluster.name_changed(key)
