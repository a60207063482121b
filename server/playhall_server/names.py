"""The names that no player can have or own, and the numbering of a name that is taken."""

import itertools
import re
from collections.abc import Iterator
from functools import cache

from playhall.protocol.limits import MAX_NAME
from playhall.text import skeleton

DEFAULT_NAME = "Player"
FORMER_PLAYER = "Former player"
"""The name on the ladder of someone who has lost theirs."""
GREEK = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Eta", "Theta")
"""The server's bots sit under these names, each after "AI"."""
_SERVERS_OWN = (
    "Easy bot", "Normal bot", "Hard bot", "The host", "The host says", FORMER_PLAYER, "Playhall",
    *(f"AI {letter}" for letter in GREEK),
)  # fmt: skip


def reserved(name: str) -> bool:
    """Return whether a name looks like one of the server's own."""
    return skeleton(name) in _reserved_skeletons()


def can_be_owned(name: str) -> bool:
    """Return whether playing under a name makes it the player's. The default one never is."""
    stem = skeleton(re.sub(r" \d+$", "", name))
    return bool(stem) and stem != skeleton(DEFAULT_NAME) and not reserved(name)


def numbered(name: str, number: int) -> str:
    return f"{name[: MAX_NAME - len(str(number)) - 1].rstrip()} {number}"


def numbered_forms(name: str) -> Iterator[str]:
    """Yield the name, and then the name with each number. One that shows as blank is replaced."""
    if skeleton(name):
        yield name
    else:
        name = DEFAULT_NAME
    yield from (numbered(name, number) for number in itertools.count(2))


@cache
def _reserved_skeletons() -> set[str]:
    return set(map(skeleton, _SERVERS_OWN))
