"""For bots that try moves out before choosing one."""

from random import Random

from playhall.catalog import find_game
from playhall.dice import KEY_BYTES, Dice
from playhall.game import Data
from playhall.match import Match


def imagine(game: str, view: Data, rng: Random) -> Match:
    """A match that goes on from this view by the real rules, but with dice made up from `rng`.

    Playing it changes nothing else. It is for games that hide nothing, as all the built-in ones.
    """
    rules = find_game(game)
    return Match(rules, rules.load(view), Dice(rng.randbytes(KEY_BYTES)))
