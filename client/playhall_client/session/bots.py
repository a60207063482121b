"""The server's bots and its loader of bot files, used from within the client."""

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

ADVISER = "hard"

_roster = cache(BotRegistry)


def has_adviser(game: AnyGame) -> bool:
    return ADVISER in _roster().levels(game)


async def hint(game: AnyGame, view: Data, legal: list[Data]) -> Data:
    """The move that `hard` would make."""
    bot = _roster().find(game, ADVISER)
    try:
        return await trio.to_thread.run_sync(
            bot, deepcopy(view), deepcopy(legal), Random(0), abandon_on_cancel=True
        )
    except Exception as error:  # It may be a plug-in's.
        raise PlayhallError("bad_bot", f"There is no hint: the bot failed ({error!r}).") from error


class FileBot:
    """Someone's function, for one game. Its failures come with a command that repeats them."""

    def __init__(self, reference: str, game: str) -> None:
        self.game = game
        self._reference, self._choose = reference, load_bot(reference)
        self._asked: Position | None = None

    async def choose(self, view: Data, legal: list[Data], seed: int) -> Data:
        """In a thread, so that the link stays up however long it thinks."""
        self._asked = Position(self.game, self._reference, view, legal, str(seed))
        try:
            return await trio.to_thread.run_sync(
                self._choose, deepcopy(view), deepcopy(legal), Random(seed), abandon_on_cancel=True
            )
        except BotFailure as failure:
            raise with_position(failure, self._asked) from None

    def refused(self, action: Data, refusal: PlayhallError) -> BotFailure:
        """Its last choice was."""
        assert self._asked
        return with_position(illegal(action, refusal), self._asked)
