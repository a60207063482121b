"""A running match of World Nations Sim, through the server on a mock clock."""

import math
import random
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest
import trio

from playhall import connect
from playhall.games.nations import Nations
from playhall.games.nations.engine import play
from playhall_client.games.nations.delayed_view import DelayedView
from playhall_server.bots.registry import BotRegistry
from tests.support.halls import open_hall, refused, settle
from tests.support.slow_link import relay

FRAME = 1 / 60


async def test_a_seed_gives_the_same_match_at_1x_at_4x_and_with_pauses(autojump_clock):
    async def fidget(room):
        rng = random.Random(0)
        while not room.result:
            await room.pace(paused=rng.random() < 0.4, speed=rng.choice([1, 2, 4]))
            await trio.sleep(rng.uniform(0, 3))

    matches, seconds = [], []
    async with open_hall() as place:
        ada = await place.person("Ada")
        for speed in (1, 4, None):
            room = await ada.create("nations", seed=1, start=False)
            await room.pace(speed=speed)
            updates, started = room.updates(), trio.current_time()
            await room.start()
            async with trio.open_nursery() as nursery:
                if speed is None:
                    nursery.start_soon(fidget, room)
                matches.append([(u.tick, u.events, u.view) async for u in updates])
                seconds.append(trio.current_time() - started)
    assert matches[0] == matches[1] == matches[2]
    stoppages = 5 + 7.5 * sum(room.result["score"])
    assert seconds[:2] == pytest.approx([180 + stoppages, (180 + stoppages) / 4], abs=0.1)


async def test_the_owners_controls_apply_to_all_and_a_latecomer_sees_the_same(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("nations", seed=1)
        async for update in room.updates():
            if update.view["clock"] > 2400:
                break
        await room.pace(paused=True)
        theirs = await bo.watch(room.code)
        assert theirs.view == room.view and len(theirs.view["feed"]) == 6 and theirs.info.paused
        for control in (theirs.pace(paused=False), theirs.start(vary=True)):
            with refused("not_owner"):
                await control
        await room.start({"home": "Ivory Coast"})
        await settle()
        assert theirs.info.match.names == ["Côte d'Ivoire", "Argentina"]
        assert (theirs.view["score"], theirs.info.paused) == ([0, 0], False)


async def test_the_exhibition_goes_from_one_fixture_to_another(autojump_clock, monkeypatch):
    monkeypatch.setattr(play, "MATCH_TICKS", 360)  # The rest of the cup's round is played too.
    async with open_hall({"nations": Nations()}, BotRegistry({}), exhibitions=True) as place:
        ada = await place.person("Ada")
        room = await ada.watch((await ada.rooms())[0].code)
        first = room.info.match
        async for _ in room.updates():
            pass
        await room.next_match()
        assert room.info.match.number == 2 and room.info.match.names != first.names


@asynccontextmanager
async def watching(delay):
    """What a window that draws 60 times a second shows, at the far end of a link."""
    async with open_hall() as place, trio.open_nursery() as nursery:

        async def dial():
            near, far = trio.testing.memory_stream_pair()
            nursery.start_soon(relay, far, await place.server.dial(), delay)
            return near

        async with connect(dial, name="Ada") as hall:
            room = await hall.create("nations", seed=5)  # It has a goal in the first half.
            cast, shown = DelayedView(room.update), []
            hall.listener = lambda m: cast.see(m) if isinstance(m, tuple) else None

            async def draw(seconds):
                for _ in range(round(seconds / FRAME)):
                    await trio.sleep(FRAME)
                    cast.advance(FRAME)
                    truth = place.hall.rooms[room.code].runner.match.ticks
                    shown.append((cast.ticks, cast.cut, cast.picture, truth))
                return [each for each in shown if each[2]]

            yield room, draw


def rates(shown):
    """How fast the match ran between one drawn frame and the next, where there was no cut."""
    return [(b[0] - a[0]) * 0.05 / FRAME for a, b in pairwise(shown) if not b[1]]


async def test_with_100_ms_of_delay_and_40_of_jitter_motion_is_even(autojump_clock):
    rng = random.Random(0)
    async with watching(lambda: rng.uniform(0.06, 0.14)) as (room, draw):
        shown = (await draw(120))[120:]
        assert sum(cut for _, cut, _, _ in shown) == sum(room.view["score"]) > 0
    steady = [rate for rate in rates(shown) if rate]
    assert min(rates(shown)) >= 0 and max(steady) < 1.06
    assert sum(rate < 0.94 for rate in rates(shown)) <= 4 * sum(room.view["score"])  # At a cut.
    for before, after in pairwise(shown):
        furthest = max(map(math.dist, before[2].players, after[2].players))
        assert after[1] or furthest < 0.25


@pytest.mark.parametrize("stall", [0.3, 3.0])
async def test_after_a_stall_the_picture_catches_up_without_fast_forward(autojump_clock, stall):
    delay = [0.1]
    async with watching(lambda: delay[0]) as (_, draw):
        await draw(4)
        delay[0] = stall
        await draw(0.1)
        delay[0] = 0.1
        shown = await draw(stall + 10)
    assert min(rates(shown)) >= 0 and max(rates(shown)) < 1.06
    assert shown[-1][3] - shown[-1][0] < 5  # Ticks: the delay, and the 110 ms that is kept in hand.
