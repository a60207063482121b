"""Room codes."""

import itertools
import secrets
from collections.abc import Callable

from playhall.protocol.limits import MAX_NODES

LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""No vowels, so no words; and none that looks like another letter or a digit."""
LENGTH = 5
_TRIES = 64
"""After so many that were taken, it is time for another letter."""


def new_code(node: int, taken: Callable[[str], bool]) -> str:
    """Each node of a hall draws from codes of its own, so two never make the same one at once."""
    shares, base = MAX_NODES if node else 1, len(LETTERS)
    for tried in itertools.count():
        length = LENGTH + tried // _TRIES
        number = secrets.randbelow(base**length // shares) * shares + node % shares
        code = "".join(LETTERS[number // base**place % base] for place in range(length))
        if not taken(code):
            break
    return code
