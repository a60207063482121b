"""The registry of bots that can take a seat, and the function that asks one for its move."""

import random
from collections.abc import Mapping
from typing import Any

from playhall.bot import Bot, is_quick, quick
from playhall.catalog import discover
from playhall.errors import ErrorCode, Invalid, unknown
from playhall.game import AnyGame, Data
from playhall.match import Match
from playhall_server.bots.loader import is_file_bot, load_bot

DEFAULT_LEVEL = "normal"


class BotRegistry:
    """A registry of bots by game and level.

    With `files`, a level can also be `FILE.py:FUNCTION`.
    """

    def __init__(
        self, bots: Mapping[str, Mapping[str, Bot]] | None = None, *, files: bool = False
    ) -> None:
        self._bots = discover("playhall.bots", _check_levels) if bots is None else bots
        self._allow_files = files
        self.injected = bots is not None
        """Whether the bots were passed in, so that a worker process could not find them."""

    def levels(self, game: AnyGame) -> list[str]:
        return list(self._bots.get(game.key, {}))

    def find(self, game: AnyGame, level: str) -> Bot:
        """Return the bot of this level, or raise `Invalid`."""
        if is_file_bot(level) or level.endswith(".py"):
            if self._allow_files:
                return load_bot(level)
            raise Invalid(
                ErrorCode.BAD_SEATS,
                "A bot from a file plays offline, or joins with `playhall bot`.",
            )
        if level not in self.levels(game):
            raise Invalid(
                ErrorCode.BAD_SEATS, unknown(f"{game.title} bot", level, self.levels(game))
            )
        return self._bots[game.key][level]

    def player(self, game: AnyGame, level: str) -> Bot:
        """Return the bot of this level, or the fallback bot if there is none.

        This lets a stored match continue after its bot has been removed.
        """
        try:
            return self.find(game, level)
        except Invalid:
            return self.fallback(game)

    def is_quick(self, game: AnyGame, level: str) -> bool:
        """Return whether the bot runs on the server's event loop, and not in a worker."""
        return self.injected or is_quick(self.player(game, level))

    def fallback(self, game: AnyGame) -> Bot:
        """Return the bot that stands in for a person: `normal`, or else a random bot."""
        return self._bots.get(game.key, {}).get(DEFAULT_LEVEL, random_bot)


def decide(bot: Bot, match: Match) -> Data:
    """Return the bot's move.

    The bot sees only its seat's view. Its random generator is seeded from the match, so the same
    match gives the same moves.
    """
    return bot(match.view(match.to_move), match.legal(), random.Random(seed_for(match)))


def seed_for(match: Match) -> int:
    """Return the bot's seed for this step. The seed reveals nothing about the dice."""
    return match.dice.derive(f"bot:{match.step}")


@quick
def random_bot(view: Data, legal: list[Data], rng: random.Random) -> Data:
    return rng.choice(legal)


def _check_levels(game: str, bots: Any) -> Mapping[str, Bot]:
    if not isinstance(bots, Mapping) or not all(map(callable, bots.values())):
        raise TypeError("expected a mapping from each level to a function")
    return bots
