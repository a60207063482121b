"""Matches with no server, for scripts, and for bots that try moves out before choosing one."""

import secrets
from collections.abc import Mapping
from random import Random
from typing import Any

from playhall.catalog import find_game
from playhall.dice import KEY_BYTES, Dice, key_from_seed
from playhall.game import Data
from playhall.match import Match


def new_match(
    game: str,
    seats: int | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Match:
    """Start a match in this process, or raise `Invalid`. By default it has the game's usual seats.

    Options have the defaults of a match between bots, which include the limit on its length. With
    a `seed`, the dice are those of `playhall match --seed`.
    """
    rules = find_game(game)
    key = secrets.token_bytes(KEY_BYTES) if seed is None else key_from_seed(seed)
    chosen = rules.parse_options(options or {}, "unattended")
    return Match.start(rules, chosen, rules.default_seats if seats is None else seats, key)


def imagine(game: str, view: Data, rng: Random) -> Match:
    """Simulate a match from this view: return one with the real rules, but dice seeded by `rng`.

    Playing it does not affect the real match. The game's view must be its whole state.
    """
    rules = find_game(game)
    return Match(rules, rules.load(view), Dice(rng.randbytes(KEY_BYTES)))
