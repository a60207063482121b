"""What a bot is."""

import random
from collections.abc import Callable

from playhall.game import Data

Bot = Callable[[Data, list[Data], random.Random], Data]
"""`choose(view, legal, rng)` returns an action. It keeps nothing between calls."""

_QUICK: set[Bot] = set()


def quick(bot: Bot) -> Bot:
    """Marks a bot that always answers within a millisecond or so. Any other gets a process."""
    _QUICK.add(bot)
    return bot


def is_quick(bot: Bot) -> bool:
    return bot in _QUICK
