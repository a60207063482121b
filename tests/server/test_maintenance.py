"""What the store keeps and for how long, and what damage to it costs."""

import json
import logging
import time

import pytest
import trio

from playhall import PlayhallError
from playhall_server.admin.check import check
from playhall_server.runtime.storage import store_reader
from playhall_server.runtime.storage.maintenance import ROUND_SECONDS
from playhall_server.runtime.storage.trusted_clock import TrustedClock
from playhall_server.store import SqliteStore, StoreError
from tests.server.test_storage import END_TURN, TOKEN, a_match, running, sql
from tests.support.halls import lose, play_out, refused
from tests.support.processes import playhall

DAY = 86400


async def finish(hall, game="domination", seed=None):
    room = await hall.create(game, ["me", "normal"], seed=seed)
    await play_out(room)
    await room.leave()
    return room


def zero_first_page_of(folder, table):
    ((page,),) = sql(folder, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    ((size,),) = sql(folder, "PRAGMA page_size")
    with (folder / "hall.sqlite").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


async def test_a_step_stores_a_small_entry_and_no_second_copy_of_the_state(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"], seed=1)
        for _ in range(20):
            await room.act(room.legal[0])
    assert sql(tmp_path, "SELECT length(state) FROM matches") == [(0,)]
    assert sql(tmp_path, "SELECT max(length(entry)) < 200 FROM steps WHERE number > 0") == [(1,)]


async def test_a_room_whose_match_is_a_record_is_back_after_a_restart(autojump_clock, tmp_path):
    async with running(tmp_path, bot_delay=0) as place:
        room = await (await place.person("Ada", token=TOKEN)).create("kale", ["me", "normal"])
        await play_out(room)
        replay = await room.replay()
        await trio.sleep(2)
    assert sql(tmp_path, "SELECT (SELECT count(*) FROM steps), count(*) FROM records") == [(0, 1)]
    async with running(tmp_path) as place:
        again = await (await place.person("Ada", token=TOKEN)).join(room.code)
        assert (again.step, again.view, again.result) == (room.step, room.view, room.result)
        assert await again.replay() == replay


async def test_a_replay_is_built_once_for_everyone(autojump_clock, tmp_path, monkeypatch):
    built, build = [], store_reader.build_replay
    monkeypatch.setattr(store_reader, "build_replay", lambda *a: built.append(1) or build(*a))
    async with running(tmp_path, bot_delay=0) as place:
        people = await place.people("Ada", "Bo", "Cy")
        match = (await finish(people[0])).info.match.id
        replays = [await hall.replay(match) for hall in people]
    assert (len(built), replays[0].result is not None, replays[0]) == (1, True, replays[2])


async def test_a_download_of_a_running_match_stays_whole_while_others_begin_theirs(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        room, raw = await (await place.person("Ada")).create("nations"), await place.raw("Bo")

        async def size(offset):
            await raw.send({"type": "download", "match": room.info.match.id, "offset": offset})
            return (await raw.expect("chunk"))["size"]

        first = await size(0)
        await trio.sleep(5)
        assert (await room.replay()).poses
        assert await size(10) == first < await size(0)


async def test_the_cap_deletes_the_oldest_matches_and_the_file_shrinks(
    autojump_clock, tmp_path, caplog
):
    caplog.set_level(logging.INFO)
    async with running(tmp_path, bot_delay=0) as place:
        ada = await place.person("Ada", token=TOKEN)
        played = [(await finish(ada, "kale", seed)).info.match.id for seed in range(4)]
        await trio.sleep(2)
    size = (tmp_path / "hall.sqlite").stat().st_size
    async with running(tmp_path, max_store_mb=(size - 20_000) / 1e6) as place:
        await trio.sleep(2)
        kept = [past.match for past in await (await place.person("Ada")).history()]
        assert (tmp_path / "hall.sqlite").stat().st_size <= size - 20_000
    assert 0 < len(kept) < 4 and kept == played[::-1][: len(kept)]
    assert "Deleted finished matches to keep the store within" in caplog.text


async def test_one_start_with_the_clock_far_ahead_deletes_nothing(
    autojump_clock, tmp_path, monkeypatch, caplog
):
    async def kept_on(day, today=time.time()):  # noqa: B008
        monkeypatch.setattr(time, "time", lambda: today + day * DAY)
        async with running(tmp_path):
            await trio.sleep(600)
        return sql(tmp_path, "SELECT count(*) FROM matches")[0][0]

    async with running(tmp_path, bot_delay=0) as place:
        await finish(await place.person("Ada"))
    assert [await kept_on(day) for day in (40, 0, 40, 40.5, 41.1)] == [1, 1, 1, 1, 0]
    assert "The clock is 40 days ahead" in caplog.text


def test_a_hall_that_runs_once_a_week_trusts_the_week_before():
    clock = TrustedClock(0)
    for week in (1, 2, 3):
        clock = clock.after_reading(7 * week * DAY)
    assert clock.time == 14 * DAY


async def test_time_at_rest_adds_up_across_restarts_and_a_return_ends_it(autojump_clock, tmp_path):
    abandoned, visited = await a_match(tmp_path), await a_match(tmp_path)
    for start in range(3):
        async with running(tmp_path, rest_for=100) as place:
            if start == 1:
                await (await (await place.person("Ada", token=TOKEN)).join(visited.code)).leave()
            await trio.sleep(40)
            assert (abandoned.code in place.hall.registry) == (start < 2)
        await trio.sleep(1000)
    assert sql(tmp_path, "SELECT code FROM rooms") == [(visited.code,)]


async def test_damaged_ratings_are_reported_and_play_goes_on(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        await lose(await (await place.person("Ada")).create("kale", ["me", "easy"]))
    zero_first_page_of(tmp_path, "ratings")
    async with running(tmp_path) as place:
        ada, bo = await place.people("Ada", "Bo")
        other, rated = (
            await bo.create("atwar", ["me", "me"]),
            await ada.create("kale", ["me", "easy"]),
        )
        await lose(rated)
        await other.act(END_TURN)
        assert (rated.result["winner"], await rated.rating_changes(), other.step) == (1, [], 1)
        assert "malformed" in place.hall.counters.store_damage
        assert place.hall.writes.failure is None
    checked = playhall("admin", "check", "--data", tmp_path, "--json")
    assert (checked.returncode, bool(json.loads(checked.stdout)["faults"])) == (1, True)
    backup = playhall("admin", "backup", tmp_path / "copy", "--data", tmp_path)
    assert (backup.returncode, "is damaged" in backup.stderr) == (1, True)
    assert not (tmp_path / "copy").exists()


async def test_a_damaged_record_is_named_by_the_check_and_costs_only_its_replay(
    autojump_clock, tmp_path
):
    async with running(tmp_path, bot_delay=0) as place:
        ada = await place.person("Ada")
        broken, sound = [(await finish(ada)).info.match.id for _ in range(2)]
        await trio.sleep(2)
    assert check(tmp_path)["faults"] == []
    ((record,),) = sql(tmp_path, "SELECT record FROM records WHERE match = ?", broken)
    flipped = record[:100] + bytes([record[100] ^ 1]) + record[101:]
    sql(tmp_path, "UPDATE records SET record = ? WHERE match = ?", flipped, broken)
    assert check(tmp_path)["faults"] == [f"Match {broken} cannot be read."]
    async with running(tmp_path, errors=1) as place:
        ada = await place.person("Ada")
        with refused("storage"):
            await ada.replay(broken)
        assert (await ada.replay(sound)).result


def test_a_store_that_has_been_emptied_is_refused_with_what_to_do(tmp_path):
    (tmp_path / "hall.sqlite").touch()
    (tmp_path / "server.pem").touch()
    with pytest.raises(PlayhallError, match=r"is empty.*Restore a backup, or delete"):
        SqliteStore(tmp_path)
    (tmp_path / "hall.sqlite").unlink()
    SqliteStore(tmp_path).close()


async def test_the_size_is_known_from_the_start_and_kept_current_though_pruning_fails(
    autojump_clock, tmp_path, monkeypatch
):
    def fail(*_):
        raise StoreError("storage", "The disk is full.")

    monkeypatch.setattr(SqliteStore, "prune", fail)
    async with running(tmp_path, bot_delay=0) as place:
        counters = place.server.hall.counters
        assert (at_first := counters.store_size.on_disk) > 10_000
        await finish(await place.person("Ada"))
        await trio.sleep(2 * ROUND_SECONDS)
        assert counters.store_size.on_disk > at_first
