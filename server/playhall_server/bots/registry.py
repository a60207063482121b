"""The bots that can take a seat, and how one is asked for its move."""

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
    """Bots by game and level. With `files`, a level can also be `FILE.py:FUNCTION`."""

    def __init__(
        self, bots: Mapping[str, Mapping[str, Bot]] | None = None, *, files: bool = False
    ) -> None:
        self._bots = discover("playhall.bots", _levels) if bots is None else bots
        self._files, self._given = files, bots is not None

    def levels(self, game: AnyGame) -> list[str]:
        return list(self._bots.get(game.key, {}))

    def find(self, game: AnyGame, level: str) -> Bot:
        if is_file_bot(level) or level.endswith(".py"):
            if self._files:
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
        """As `find`, but a match that was stored with a bot that has since gone still goes on."""
        try:
            return self.find(game, level)
        except Invalid:
            return self.fallback(game)

    def is_quick(self, game: AnyGame, level: str) -> bool:
        """Whether it runs on the server's own loop. Bots that were handed over as functions do:
        another process could not find them."""
        return self._given or is_quick(self.player(game, level))

    def fallback(self, game: AnyGame) -> Bot:
        """Who stands in for a person. A game that has no bots gets random legal moves."""
        return self._bots.get(game.key, {}).get(DEFAULT_LEVEL, random_bot)


def decide(bot: Bot, match: Match) -> Data:
    """The bot's move. It sees what its seat sees, and its randomness repeats with the match."""
    return bot(match.view(match.to_move), match.legal(), random.Random(seed_for(match)))


def seed_for(match: Match) -> int:
    """It tells nothing about the dice."""
    return match.dice.derive(f"bot:{match.step}")


@quick
def random_bot(view: Data, legal: list[Data], rng: random.Random) -> Data:
    return rng.choice(legal)


def _levels(game: str, bots: Any) -> Mapping[str, Bot]:
    if not isinstance(bots, Mapping) or not all(map(callable, bots.values())):
        raise TypeError("expected a mapping from each level to a function")
    return bots
