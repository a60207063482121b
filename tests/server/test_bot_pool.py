"""Bots in a real worker process, on the real clock."""

import pytest
import trio

from playhall.protocol.messages import Said
from playhall_server.bots.registry import BotRegistry
from tests.support.halls import heard, open_hall

BOTS = """
import os, re, sys

def last(view, legal, rng):
    print("Thinking aloud"), os.write(1, b"and louder")
    return legal[-1]

def loops(view, legal, rng):
    re.match("(a+)+b", "a" * 99)

def throws(view, legal, rng):
    return 1 / 0

def dies(view, legal, rng):
    os._exit(3)

def babbles(view, legal, rng):
    return {object()}
"""


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return tmp_path / "bots.py"


async def test_a_bot_moves_from_another_process_whatever_it_prints(bots):
    async with open_hall(bot_registry=BotRegistry(trust_any=True), bot_delay=0) as place:
        room = await (await place.person("Ada")).create("atwar", [f"{bots}:last", "me"])
        await anext(room.turns())
        assert (room.step, place.hall.counters.bot_faults) == (1, 0)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("loops", "from now on. It crashed, or gave no move in 0.3 s."),
        ("dies", "from now on"),
        ("throws", "ZeroDivisionError"),
        ("babbles", "when it does"),
    ],
)
async def test_a_bot_that_loops_or_fails_holds_nobody_up(bots, name, words):
    async with open_hall(
        bot_registry=BotRegistry(trust_any=True), bot_delay=0, bot_timeout=0.3
    ) as place:
        ada = await place.person("Ada")
        messages = heard(ada)
        room = await ada.create("atwar", [f"{bots}:{name}", "me"])
        other = await ada.create("atwar", [f"{bots}:last", "me"])
        with trio.fail_after(60):
            await anext(room.turns())
            await anext(other.turns())
    (notice,) = [message.text for message in messages if isinstance(message, Said)]
    assert notice.startswith("AI Alpha failed") and words in notice
