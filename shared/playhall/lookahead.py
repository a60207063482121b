"""Simulation, for bots that try moves out before choosing one."""

from random import Random

from playhall.catalog import find_game
from playhall.dice import KEY_BYTES, Dice
from playhall.game import Data
from playhall.match import Match


def imagine(game: str, view: Data, rng: Random) -> Match:
    """Simulate a match from this view: return one with the real rules, but dice seeded by `rng`.

    Playing it does not affect the real match. The game's view must be its whole state.
    """
    rules = find_game(game)
    return Match(rules, rules.load(view), Dice(rng.randbytes(KEY_BYTES)))
