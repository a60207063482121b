"""The type of a bot, and the marker for bots that are too fast to need a worker process."""

import random
from collections.abc import Callable

from playhall.game import Data

Bot = Callable[[Data, list[Data], random.Random], Data]
"""A function `choose(view, legal, rng)` that returns an action. It keeps no state between calls."""

_QUICK: set[Bot] = set()


def quick(bot: Bot) -> Bot:
    """Mark a bot that always answers within about a millisecond, so that it is called directly.

    Any other bot runs in a worker process.
    """
    _QUICK.add(bot)
    return bot


def is_quick(bot: Bot) -> bool:
    return bot in _QUICK
