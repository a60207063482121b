"""What one address, one match and one room can make the server store."""

import random

import pytest
import trio

from playhall.catalog import games
from playhall.protocol.messages import Said
from playhall.verify import verify
from playhall_server.bots.registry import BotRegistry
from playhall_server.effects.budgets import storage_budget
from playhall_server.match import runner
from playhall_server.room import access
from playhall_server.runtime.storage import replays
from playhall_server.runtime.worker_pool import MOST_WORKERS
from playhall_server.runtime.worker_process import WorkerProcess
from tests.server.test_storage import END_TURN, TOKEN, running, sql
from tests.support.halls import heard, open_hall, play_out, refused

SAVE = {"type": "save"}


def long_texts(rng):
    history = [rng.randbytes(300).hex() for _ in range(30)]
    return {"type": "patch", "state": {"history": history}}


def test_a_budget_comes_back_evenly_over_a_day():
    budget = storage_budget(megabytes=24)
    budget.spend("192.0.2.1", 24_000_000, now=0)
    assert budget.wait("192.0.2.1", 0) == pytest.approx(0, abs=1e-6)
    budget.spend("192.0.2.1", 1_000_000, now=0)
    assert (budget.wait("192.0.2.1", 600), budget.wait("192.0.2.2", 0)) == (pytest.approx(3000), 0)


async def test_saving_a_world_of_long_texts_stores_little(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        world = await (await place.person("Ada")).create("multiverse")
        await world.act(long_texts(random.Random(0)))
        for _ in range(100):
            await world.act(SAVE)
    assert sql(tmp_path, "SELECT sum(length(entry)) < 30000 FROM steps") == [(1,)]


async def test_spaces_around_an_option_are_not_stored(autojump_clock, tmp_path):
    padded = {"home": "Fenerbahçe" + " " * 60_000}
    async with running(tmp_path) as place:
        ada = await place.person("Ada")
        created = await ada.create("kale", options=padded)
        await (configured := await ada.create("kale")).configure(options=padded)
        await ada.create_tournament("kale", options=padded)
        assert created.info.options["home"] == configured.info.options["home"] == "Fenerbahçe"
    assert sql(tmp_path, "SELECT count(*), max(length(record)) < 2000 FROM rooms") == [(3, 1)]


async def test_a_match_that_is_given_up_leaves_no_work_for_the_bots(autojump_clock, monkeypatch):
    monkeypatch.setattr(WorkerProcess, "_exchange", lambda *_: trio.sleep_forever())
    async with open_hall(bot_registry=BotRegistry()) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "hard"])
        for _ in range(MOST_WORKERS + 1):
            await room.act(END_TURN)
            await room.resign()
            await room.start()
        assert not place.hall.move_requests
        await room.act(END_TURN)
        assert len(place.hall.move_requests) == 1
        place.hall.lifecycle.close(room.code, "", trio.current_time(), void=True)
        assert not place.hall.move_requests


async def test_an_address_over_its_budget_is_refused_and_others_play_on(autojump_clock):
    async with open_hall(daily_mb_per_address=0.1) as place:
        ada, bo = await place.person("Ada", "192.0.2.1"), await place.person("Bo", "192.0.2.2")
        messages, rng = heard(ada), random.Random(0)
        world, duel = await ada.create("multiverse"), await ada.create("atwar", ["me", "me"])
        with refused("over_budget", "may store 0.1 MB a day"):
            for _ in range(12):  # Each has 9 kB of random bytes.
                await world.act(long_texts(rng))
        for attempt in (duel.act(END_TURN), ada.create("kale"), world.start()):
            with refused("over_budget"):
                await attempt
        await trio.sleep(5)
        assert world.info.paused
        assert any("paused" in m.text for m in messages if isinstance(m, Said))
        await duel.resign()
        await (await bo.create("atwar", ["me", "me"])).act(END_TURN)


async def test_a_world_that_outgrows_a_replay_goes_on_and_every_part_opens(
    autojump_clock, tmp_path, monkeypatch
):
    monkeypatch.setattr(runner, "MAX_MATCH_BYTES", 100_000)
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        world = await ada.create("multiverse")
        await world.pace(paused=True)
        first = world.info.match.id
        while world.info.match.id == first:
            await world.act(SAVE)
        (past,) = await ada.history()
        earlier, later = await ada.replay(past.match), await world.replay()
        assert (past.match, later.header.continues, world.info.paused) == (first, first, True)
        assert earlier.steps[-1].view == later.steps[0].view == world.view
        assert (earlier.secret, verify(earlier).status) == (None, "unchecked")
        await world.act(SAVE)
    async with running(tmp_path) as place:
        again = await (await place.person("Ada", token=TOKEN)).watch(world.code)
        assert (again.step, again.view) == (1, world.view)


async def test_a_rated_match_that_outgrows_a_replay_is_rated_once_at_its_end(
    autojump_clock, monkeypatch
):
    # A rated match cannot be seeded, so even the shortest one must be several times as large.
    monkeypatch.setattr(runner, "MAX_MATCH_BYTES", 5_000)
    async with open_hall(bot_delay=0) as place:
        ada = await place.person("Ada")
        room = await ada.create("kale", ["me", "normal"])
        while not room.result:
            await play_out(room)
        (own,) = (rung for rung in await ada.leaderboard("kale") if rung.name == "Ada")
        assert (room.info.match.number > 1, own.played) == (True, 1)
        assert (await room.verify()).status == "unchecked"


async def test_a_match_that_is_too_long_from_before_the_limit_gives_the_steps_that_fit(
    autojump_clock, monkeypatch
):
    monkeypatch.setattr(replays, "_MOST_STEP_BYTES", 10_000)
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        for _ in range(30):
            await room.act(END_TURN)
        assert 1 < len((await room.replay()).steps) < 30


async def test_sitting_renaming_and_standing_does_not_grow_a_room(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        room = await (await place.person("Ada")).create("kale", ["open", "me"], start=False)
        sizes = []
        for number in range(100, 300):
            await room.sit(0)
            await room.sit(0, f"Name {number}")
            await room.stand(0)
            sizes += sql(tmp_path, "SELECT length(record) FROM rooms")
    assert sizes[0] == sizes[-1]


async def test_a_rooms_tally_keeps_the_latest_winners(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", ["me", "me"])
        for number in range(70):
            await room.resign(0)
            await room.stand(1)
            await room.sit(1, f"Name {number}")
            await room.start()
        wins = place.hall.rooms[room.code].seating.record()["wins"]
        assert (len(wins), wins[-1][1:]) == (64, ("Name 68", 1))


async def test_a_private_room_forgets_its_oldest_guests_but_never_a_player(
    autojump_clock, monkeypatch
):
    monkeypatch.setattr(access, "PLAYERS_REMEMBERED", 3)
    async with open_hall() as place:
        ada, *guests = await place.people("Ada", "Bo", "Cy", "Di", "Ed")
        room = await ada.create("kale", ["me", "me"], password="secret")
        for guest in guests:
            await (await guest.watch(room.code, "secret")).leave()
        with refused("password_needed"):
            await guests[0].watch(room.code)
        await guests[-1].watch(room.code)
        await ada.join(room.code)
        for guest in guests:
            await guest.watch(room.code, "secret")
            await room.kick(guest.player)
        assert len(place.hall.rooms[room.code].members.access.record()["removed"]) == 3


@pytest.mark.parametrize(
    "state", [{"ticks": (1 << 62) - 1}, {"characters": {"Goku": {"wins": (1 << 62) - 1}}}]
)
async def test_a_patch_cannot_put_a_count_where_play_would_overflow_it(autojump_clock, state):
    async with open_hall() as place:
        world = await (await place.person("Ada")).create("multiverse")
        with refused("bad_patch", "at most"):
            await world.act({"type": "patch", "state": state})


async def test_a_world_whose_count_has_passed_the_limit_already_still_loads(autojump_clock):
    async with open_hall() as place:
        world = await (await place.person("Ada")).create("multiverse")
    assert games()["multiverse"].load(world.view | {"ticks": 1 << 62}).ticks == 1 << 62
