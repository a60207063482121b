"""A real server in the test's own process, reached through real sockets."""

import math
import random
from contextlib import asynccontextmanager, contextmanager

import pytest
import trio
import trio.testing

from playhall import Refused, connect
from playhall.catalog import find_game
from playhall.errors import ungrouped
from playhall.protocol.framing import Decoder, encode
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.runtime.server import open_server
from playhall_server.store import SqliteStore

UNHURRIED = {"exhibitions": False, "commit_every": 0, "clocks": False, "messages_per_second": 1e6}
"""Most tests play faster than any person, and mind what the mock clock says."""


class Raw:
    """A client that speaks the protocol by hand."""

    def __init__(self, stream):
        self.stream = stream
        self._decoder = Decoder(math.inf)
        self._values = []

    async def send(self, *messages):
        await self.stream.send_all(b"".join(m if type(m) is bytes else encode(m) for m in messages))

    async def receive(self):
        """`None` once the server has hung up."""
        while not self._values:
            try:
                data = await self.stream.receive_some()
            except trio.BrokenResourceError:
                data = b""
            if not data:
                return None
            self._values += self._decoder.feed(data)
        return self._values.pop(0)

    async def expect(self, *types):
        while message := await self.receive():
            if isinstance(message, dict) and message["type"] in types:
                return message
        raise AssertionError(f"the server hung up before sending any of {types}")

    async def ask(self, **request):
        await self.send({"id": 1, **request})
        return await self.expect("done", "error")


class Place:
    """Made by `open_hall`. Everyone who comes in stays until the hall closes."""

    def __init__(self, server, nursery):
        self.server, self.hall = server, server.hall
        self._nursery = nursery
        self._streams = {}
        self._cut_off = set()

    async def person(self, name, origin=None, **more):
        async def dial():
            while name in self._cut_off:
                await trio.sleep(0.1)
            self._streams[name] = await self.server.dial(origin)
            return self._streams[name]

        return await self._nursery.start(_hold, connect(dial, name=name, **more))

    def visit(self, name, origin=None, **more):
        """Return the context of a connection that ends with it."""
        return connect(lambda: self.server.dial(origin), name=name, **more)

    async def people(self, *names):
        return [await self.person(name) for name in names]

    async def raw(self, name=None, origin=None, **more):
        raw = Raw(await self._nursery.start(_hold, await self.server.dial(origin)))
        if name:
            await raw.send({"type": "hello", "protocol": 1, "name": name, **more})
            raw.welcome = await raw.expect("welcome")
        return raw

    async def cut_off(self, name):
        self._cut_off.add(name)
        await self._streams[name].aclose()
        await settle()

    async def let_back(self, name):
        self._cut_off.remove(name)
        await trio.sleep(1)


async def _hold(context, task_status):
    async with context as entered:
        task_status.started(entered)
        await trio.sleep_forever()


@asynccontextmanager
async def open_hall(games=None, bot_registry=None, errors=0, store=None, offline=False, **settings):
    """`errors` is how many bugs the server is expected to catch."""
    hall = Hall(
        Settings(**UNHURRIED | settings),
        games,
        bot_registry,
        offline=offline,
    )
    with ungrouped():
        async with (
            open_server(hall, store or SqliteStore(None)) as server,
            trio.open_nursery() as nursery,
        ):
            yield Place(server, nursery)
            nursery.cancel_scope.cancel()
    assert hall.counters.errors == errors


async def settle():
    """Wait until every message has arrived. On a mock clock, a moment passes."""
    await trio.sleep(0.001)


@contextmanager
def refused(code, words=""):
    with pytest.raises(Refused) as caught:
        yield
    assert (caught.value.code, words in str(caught.value)) == (code, True), caught.value


async def play_out(room):
    """Plays as the game's `normal` bot would, to the end."""
    choose, rng = BotRegistry().fallback(find_game(room.game)), random.Random(0)
    async for view in room.turns():
        await room.act(choose(view, room.legal, rng))


def heard(hall):
    """The list that everything this client is sent from now on goes into."""
    messages = []
    hall.listener = messages.append
    return messages


async def first_moves(*rooms):
    """Have each of these players of one match move, so that the match counts for them."""
    waiting, rng = set(rooms), random.Random(0)
    while waiting:
        await trio.sleep(0.01)
        for room in (room for room in rooms if room.legal):
            choose = BotRegistry().fallback(find_game(room.game))
            await room.act(choose(room.view, room.legal, rng))
            waiting.discard(room)


async def lose(room, *others):
    """Resign a match after real play."""
    await first_moves(room, *others)
    await room.resign()
    await settle()
