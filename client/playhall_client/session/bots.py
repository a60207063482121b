"""Bots that run inside the client: the one that gives hints, and the user's own."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from random import Random

import trio

from playhall.errors import PlayhallError
from playhall.game import AnyGame, Data, Event
from playhall.i18n import gettext
from playhall.protocol.limits import MAX_NAME
from playhall.protocol.messages import Update
from playhall.remote import Room
from playhall_server.bots.failures import illegal, with_position
from playhall_server.bots.loader import BotFailure, load_bot
from playhall_server.bots.program import Program, require_installed
from playhall_server.bots.protocol import Position
from playhall_server.bots.references import is_program, label_of
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.sources import load_settings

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
        message = gettext("There is no hint: the bot failed ({error}).", error=repr(error))
        raise PlayhallError("bad_bot", message) from error


class OwnBot:
    """A user's bot for one game: a function in a file, or a program.

    Each failure that it reports includes a command that reproduces the failure.
    """

    def __init__(self, reference: str, game: str) -> None:
        self.game, self._reference = game, reference
        if is_program(reference):
            require_installed(reference)
        else:
            load_bot(reference)
        self._seconds = load_settings({}).bot_timeout
        self._programs: Mapping[int, Program] = {}
        self._last_position: Position | None = None

    @property
    def name(self) -> str:
        """The name of its file or its program, without a suffix."""
        return Path(label_of(self._reference).partition(":")[0]).stem[:MAX_NAME]

    @asynccontextmanager
    async def playing(self, room: Room) -> AsyncIterator[None]:
        """If the bot is a program, run one copy for each of its seats until the block ends."""
        self._programs = programs = defaultdict[int, Program](lambda: Program(self._reference))
        try:
            yield
            for program in programs.values() if room.result else ():
                await trio.to_thread.run_sync(program.finish, room.result or {})
        finally:
            for program in programs.values():
                program.stop()

    async def choose(self, update: Update, events: Sequence[Event], seed: int) -> Data:
        """Return the bot's move. It runs in a thread, so a slow bot cannot stall the connection."""
        seat, view, legal = update.to_move or 0, update.view, update.legal
        position = Position(self.game, self._reference, view, legal, str(seed), seat, events)
        self._last_position = position
        if is_program(self._reference):
            self._programs[seat].hear(events)
            ask = partial(self._programs[seat].choose, seat, view, legal, self._seconds)
        else:
            ask = partial(load_bot(self._reference), deepcopy(view), deepcopy(legal), Random(seed))
        try:
            return await trio.to_thread.run_sync(ask, abandon_on_cancel=True)
        except BotFailure as failure:
            raise with_position(failure, position) from None

    def refused(self, action: Data, refusal: PlayhallError) -> BotFailure:
        """Return the failure to raise when the server has refused the bot's last move."""
        assert self._last_position
        failure = illegal(action, refusal)
        if program := self._programs.get(self._last_position.seat):
            failure = program.failure(str(failure))
        return with_position(failure, self._last_position)
