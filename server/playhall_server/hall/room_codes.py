"""Makes the short codes by which people find rooms."""

import itertools
import secrets
from collections.abc import Callable

from playhall.protocol.limits import MAX_NODES

LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""There are no vowels, so that no code is a word, and no letters that are easily misread."""
LENGTH = 5
_TRIES = 64
"""After this many codes that were taken, the code gets one letter longer."""


def new_code(node: int, taken: Callable[[str], bool]) -> str:
    """Return an unused code. Each node has its own share of the codes, so none can collide."""
    shares, base = MAX_NODES if node else 1, len(LETTERS)
    for tried in itertools.count():
        length = LENGTH + tried // _TRIES
        number = secrets.randbelow(base**length // shares) * shares + node % shares
        code = "".join(LETTERS[number // base**place % base] for place in range(length))
        if not taken(code):
            break
    return code
