"""The registry of bots that can take a seat, and the function that asks one for its move."""

import random
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from playhall.bot import Bot, is_quick, quick
from playhall.catalog import discover
from playhall.errors import ErrorCode, Invalid, followed_by, unknown
from playhall.game import AnyGame, Data
from playhall.i18n import gettext, pgettext
from playhall.match import Match
from playhall_server.bots.loader import load_bot
from playhall_server.bots.program import require_installed
from playhall_server.bots.references import is_program, is_reference, normalised, program_labels

DEFAULT_LEVEL = "normal"


class BotRegistry:
    """A registry of bots by game and level."""

    def __init__(
        self,
        bots: Mapping[str, Mapping[str, Bot]] | None = None,
        *,
        own: Iterable[str] = (),
        trust_any: bool = False,
    ) -> None:
        """Take the `own` bots that this process's command line refers to. No others can be had.

        With `trust_any` every reference is allowed, for a process that no client can reach.
        """
        self._bots = discover("playhall.bots", _check_levels) if bots is None else bots
        references = list(filter(is_reference, own))
        taken = {"me", "open", *chain(*self._bots.values())}
        self._own_levels = {each: each for each in references} | program_labels(references, taken)
        self._references = {level: each for each, level in self._own_levels.items()}
        self._trusts_any = trust_any
        self.injected = bots is not None
        """Whether the bots were passed in, so that a worker process could not find them."""

    def levels(self, game: AnyGame) -> list[str]:
        return list(self._bots.get(game.key, {}))

    def level_of(self, game: AnyGame, text: str) -> str:
        """Return the level that is stored for a seat as it was typed, or raise `Invalid`."""
        level = normalised(text)
        level = self._own_levels.get(level, level)
        if is_program(reference := self.reference(level)):
            require_installed(reference)
        else:
            self.find(game, level)
        return level

    def reference(self, level: str) -> str:
        """Return what a level stands for. A reference that is not allowed becomes `normal`."""
        allowed = self._trusts_any or not is_reference(level)
        return self._references.get(level, level if allowed else DEFAULT_LEVEL)

    def find(self, game: AnyGame, level: str) -> Bot:
        """Return the function of this level, or raise `Invalid`. A program is not a function."""
        if is_reference(level):
            if not is_program(level) and self.reference(level) == level:
                return load_bot(level)
            raise Invalid(
                ErrorCode.BAD_SEATS,
                gettext(
                    "A bot of your own plays offline, from the command line, or joins with "
                    "`playhall bot`."
                ),
            )
        if level not in self.levels(game):
            kind = pgettext("unknown", "{game} bot", game=game.title)
            why = unknown(kind, level, self.levels(game))
            hint = gettext("Your own is FILE.py:FUNCTION or exec:COMMAND.") if "." in level else ""
            raise Invalid(ErrorCode.BAD_SEATS, followed_by(why, hint))
        return self._bots[game.key][level]

    def find_or_fallback(self, game: AnyGame, level: str) -> Bot:
        """Return the bot of this level, or the fallback bot if there is none.

        This lets a stored match continue after its bot has been removed.
        """
        try:
            return self.find(game, level)
        except Invalid:
            return self.fallback(game)

    def is_quick(self, game: AnyGame, level: str) -> bool:
        """Return whether the bot runs on the server's event loop, and not in a worker."""
        if is_program(self.reference(level)):
            return False
        return self.injected or is_quick(self.find_or_fallback(game, level))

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
