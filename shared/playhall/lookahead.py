"""Matches with no server, for scripts, and for bots that try moves out before choosing one."""

import math
import secrets
from collections.abc import Mapping
from random import Random
from typing import Any

from pydantic import ValidationError

from playhall.catalog import find_game
from playhall.dice import KEY_BYTES, Dice, key_from_seed
from playhall.errors import ErrorCode, Invalid, explain
from playhall.game import BEAT_SECONDS, AnyGame, Data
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

    Playing it does not affect the real match. It raises `Invalid` unless the view is a whole state.
    """
    rules = find_game(game)
    try:
        state = rules.load(view)
    except ValidationError as error:
        why = (
            f"{rules.title} keeps part of its state out of a view. Fill that part in with a guess, "
            "and pass the whole state"
            if not rules.shows_its_state
            else f"That is not a view of {rules.title}"
        )
        raise Invalid(ErrorCode.BAD_POSITION, f"{why}: {explain(error)}") from None
    return Match(rules, state, Dice(rng.randbytes(KEY_BYTES)))


def ticks_per_move(game: AnyGame) -> int:
    """Return how many ticks pass while a bot makes a move, in a match with no server."""
    return math.ceil(BEAT_SECONDS / game.tick_seconds) if game.tick_seconds else 0
