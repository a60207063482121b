"""Bots that run inside the client: the one that gives hints, and those loaded from a file."""

from copy import deepcopy
from functools import cache
from random import Random

import trio

from playhall.errors import PlayhallError
from playhall.game import AnyGame, Data
from playhall_server.bots.failures import illegal, with_position
from playhall_server.bots.loader import BotFailure, load_bot
from playhall_server.bots.protocol import Position
from playhall_server.bots.registry import BotRegistry

HINT_LEVEL = "hard"

_registry = cache(BotRegistry)


def bot_levels(game: AnyGame) -> list[str]:
    """Return the levels of the bots that an offline match of the game can have."""
    return list(_registry().levels(game))


def has_hint_bot(game: AnyGame) -> bool:
    """Return whether the game has the bot level that gives hints."""
    return HINT_LEVEL in _registry().levels(game)


async def hint(game: AnyGame, view: Data, legal: list[Data]) -> Data:
    """Return the move that the `hard` bot would make. It is computed in a worker thread."""
    bot = _registry().find(game, HINT_LEVEL)
    try:
        return await trio.to_thread.run_sync(
            bot, deepcopy(view), deepcopy(legal), Random(0), abandon_on_cancel=True
        )
    except Exception as error:  # The bot may come from a plug-in, and raise anything.
        raise PlayhallError("bad_bot", f"There is no hint: the bot failed ({error!r}).") from error


class FileBot:
    """A bot for one game, loaded from a user's file.

    Each failure that it reports includes a command that reproduces the failure.
    """

    def __init__(self, reference: str, game: str) -> None:
        self.game = game
        self._reference, self._choose = reference, load_bot(reference)
        self._last_position: Position | None = None

    async def choose(self, view: Data, legal: list[Data], seed: int) -> Data:
        """Return the bot's move. It runs in a thread, so a slow bot cannot stall the connection."""
        self._last_position = Position(self.game, self._reference, view, legal, str(seed))
        try:
            return await trio.to_thread.run_sync(
                self._choose, deepcopy(view), deepcopy(legal), Random(seed), abandon_on_cancel=True
            )
        except BotFailure as failure:
            raise with_position(failure, self._last_position) from None

    def refused(self, action: Data, refusal: PlayhallError) -> BotFailure:
        """Return the failure to raise when the server has refused the bot's last move."""
        assert self._last_position
        return with_position(illegal(action, refusal), self._last_position)
