"""Finds each game's encoding through the entry point group `playhall.encodings`."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from playhall.catalog import discover, find_game
from playhall.errors import ErrorCode, Invalid
from playhall.rl.encoding import Encoding


@cache
def encodings() -> Mapping[str, Encoding]:
    """Return every installed encoding, by its game's key."""
    return discover("playhall.encodings", _instantiate)


def find_encoding(key: str) -> Encoding:
    """Return the encoding of the game with this key, or raise `Invalid`."""
    game = find_game(key)
    if game.key not in encodings():
        raise Invalid(
            ErrorCode.UNKNOWN_GAME,
            f"{game.title} has no encoding for playhall.rl. "
            f"These games have one: {', '.join(sorted(encodings())) or 'none'}.",
        )
    return encodings()[game.key]


def _instantiate(name: str, kind: Any) -> Encoding:
    game = find_game(name)
    if game.tick_seconds or not game.default_seats:
        raise TypeError("only a game with seats and no ticks can have an encoding")
    if not isinstance(encoding := kind(game), Encoding):
        raise TypeError("expected a subclass of playhall.rl.Encoding")
    return encoding
