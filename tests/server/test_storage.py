"""Restarts, full disks and damage, with a real SQLite file on a mock clock."""

import shutil
import sqlite3
import threading
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest
import trio
from msgpack import unpackb

from playhall import PlayhallError
from playhall.games.nations import Nations
from playhall.protocol.messages import Said
from playhall_server.room.storage import Summary
from playhall_server.runtime.storage import store_reader
from playhall_server.store import SqliteStore, Store, StoreError
from tests.support.halls import heard, open_hall, play_out, refused, settle
from tests.support.processes import has_mode

END_TURN = {"type": "end_turn"}
TOKEN = "a" * 43
FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"


@asynccontextmanager
async def running(folder, **settings):
    with closing(SqliteStore(folder)) as store:
        store.instant = True  # A mock clock would race ahead of a thread.
        async with open_hall(store=store, **settings) as place:
            place.store = store
            yield place


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "hall.sqlite", isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


async def a_match(folder, game="atwar", seats=("me", "me")):
    async with running(folder) as place:
        room = await (await place.person("Ada", token=TOKEN)).create(game, seats)
        await room.act(room.legal[0])
        return room


async def test_a_room_is_back_whole_after_a_restart(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada, bo = await place.person("Ada", token=TOKEN), await place.person("Bo")
        room = await ada.create("kale", ["me", "easy"], {"pitch": "night"}, "secret", clock=77)
        await room.resign()
        await room.start()
        await bo.watch(room.code, "secret")
        await room.kick(bo.player)
        await room.chat("Görüşürüz")
        await ada.chat("In the lobby")
        await room.pace(paused=True, speed=2)
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        messages, again = heard(ada), await ada.join(room.code)
        await ada.lobby(follow=True)
        assert (again.step, again.view, again.mine) == (room.step, room.view, [0])
        for field in ("options", "match", "owner", "paused", "speed", "clock", "private"):
            assert getattr(again.info, field) == getattr(room.info, field)
        assert [(s.name, s.level, s.wins) for s in again.seats] == [
            ("Ada", None, 0),
            ("AI Alpha", "easy", 1),
        ]
        assert {"Görüşürüz", "In the lobby"} <= {m.text for m in messages if isinstance(m, Said)}
        with refused("password_needed"):
            await (await place.person("Cy")).watch(room.code)
        with refused("removed"):
            await (await place.person("Bo", token=bo.token)).watch(room.code, "secret")
        await again.pace(paused=False)
        await play_out(again)
        assert (await again.verify()).sound
    assert has_mode(tmp_path / "hall.sqlite", 0o600)


async def test_nobody_hears_of_a_step_before_it_is_stored(autojump_clock, tmp_path):
    async with running(tmp_path, commit_every=5) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "me"], seed=1)
        watched, reply = await bo.watch(room.code), room.submit(END_TURN)
        await trio.sleep(1)
        assert (room.step, watched.step, sql(tmp_path, "SELECT max(number) FROM steps")) == (
            0,
            0,
            [(0,)],
        )
        await reply
        assert sql(tmp_path, "SELECT max(number) FROM steps") == [(1,)]


async def test_poses_never_run_two_seconds_ahead_of_a_slow_store(autojump_clock, tmp_path):
    async with running(tmp_path, commit_every=5) as place:
        room = await (await place.person("Ada")).create("nations", seed=1)
        async for frame in room.frames():
            ((state,),) = sql(tmp_path, "SELECT state FROM matches")
            assert frame.tick - unpackb(state)["match"]["ticks"] <= 40
            if frame.tick > 600:
                break


async def test_an_action_resent_after_a_restart_gets_its_first_answer(autojump_clock, tmp_path):
    room = await a_match(tmp_path)
    async with running(tmp_path) as place:
        raw = await place.raw("Ada", token=TOKEN)
        await raw.ask(type="join", room=room.code)
        action = {"type": "reinforce", "territory": room.update.events[0]["territory"]}
        done = await raw.ask(
            type="act", room=room.code, match=1, turn=1, seat=0, serial=1, action=action
        )
        assert (done["step"], place.hall.rooms[room.code].runner.match.step) == (1, 1)


async def test_with_the_disk_full_actions_are_refused_and_play_resumes_when_there_is_room(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "me"])
        football, messages = await bo.create("nations"), heard(bo)
        place.store.database.sqlite.execute("PRAGMA max_page_count = 1")  # As many as it has now.
        acknowledged = 0
        with refused("storage", "disk is full"):
            while True:
                await room.act(END_TURN)
                acknowledged += 1
        await trio.sleep(5)
        for attempt in (room.act(END_TURN), room.chat("Hello?"), ada.create("kale")):
            with refused("storage", "cannot save"):
                await attempt
        ticks = place.hall.rooms[football.code].runner.match.ticks
        await trio.sleep(5)
        assert (room.step, place.hall.rooms[football.code].runner.match.ticks) == (
            acknowledged,
            ticks,
        )
        assert any("disk is full" in m.text for m in messages if isinstance(m, Said))

        place.store.database.sqlite.execute("PRAGMA max_page_count = 1000000")
        await trio.sleep(2)
        await room.act(END_TURN)
        await room.resign()
        assert (room.step, (await room.verify()).status) == (acknowledged + 2, "verified")
        async for _ in football.updates():
            pass
        assert (await football.verify()).sound


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE rooms SET record = x'c1' WHERE code = ?",
        "UPDATE rooms SET summary = x'90' WHERE code = ?",
        "UPDATE matches SET state = x'8101' WHERE room = ?",
        """UPDATE steps SET entry = substr(entry, 1, 50)
            WHERE match = (SELECT id FROM matches WHERE room = ?)""",
        "DELETE FROM matches WHERE room = ?",
    ],
)
async def test_one_damaged_room_is_set_aside_and_the_rest_load(autojump_clock, tmp_path, damage):
    broken, sound = await a_match(tmp_path), await a_match(tmp_path, "domination")
    sql(tmp_path, damage, broken.code)
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        with pytest.raises(PlayhallError, match=r"damaged|no room"):
            await ada.join(broken.code)
        assert (await ada.join(sound.code)).view == sound.view
    assert sql(tmp_path, "SELECT code FROM damaged") == [(broken.code,)]


async def test_a_room_of_a_game_that_is_missing_waits_for_it(autojump_clock, tmp_path):
    room = await a_match(tmp_path)
    async with running(tmp_path, games={"nations": Nations()}) as place:
        with refused("unknown_game"):
            await (await place.person("Ada", token=TOKEN)).join(room.code)
    async with running(tmp_path) as place:
        assert (await (await place.person("Ada", token=TOKEN)).join(room.code)).step == 1


def test_a_store_from_a_newer_version_is_refused_by_name_and_left_untouched(tmp_path):
    SqliteStore(tmp_path).close()
    sql(tmp_path, "PRAGMA user_version = 3")
    before = (tmp_path / "hall.sqlite").read_bytes()
    with pytest.raises(PlayhallError, match=r"hall\.sqlite is in store format 3.*Update Playhall"):
        SqliteStore(tmp_path)
    assert (tmp_path / "hall.sqlite").read_bytes() == before


def test_a_file_that_is_no_store_is_refused_and_left_untouched(tmp_path):
    (tmp_path / "hall.sqlite").write_text("shopping list " * 99)
    with pytest.raises(PlayhallError, match="not a database"):
        SqliteStore(tmp_path)
    assert (tmp_path / "hall.sqlite").read_text() == "shopping list " * 99


async def test_timers_start_afresh_after_an_outage(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada, bo = await place.person("Ada", token=TOKEN), await place.person("Bo")
        room = await ada.create("atwar", ["me", "open"], clock=40)
        await bo.join(room.code)
        await trio.sleep(39)
    async with running(tmp_path, stand_in_after=30, rest_for=60) as place:
        await trio.sleep(59)
        again = await (await place.person("Ada", token=TOKEN)).join(room.code)
        await trio.sleep(29)
        assert (again.update.clock, [seat.level for seat in again.seats]) == (40, [None, None])
        await trio.sleep(2)
        assert [seat.level for seat in again.seats] == [None, "normal"]


async def test_old_matches_and_all_but_the_latest_of_bots_alone_are_deleted(
    autojump_clock, tmp_path, monkeypatch
):
    monkeypatch.setattr(Store, "UNATTENDED_KEPT", 2)
    async with running(tmp_path, bot_delay=0) as place:
        ada = await place.person("Ada", token=TOKEN)
        for seats in [["normal", "normal"]] * 4 + [["me", "me"]] * 2 + [["me", "normal"]]:
            room = await ada.create("domination", seats, seed=2)
            await (room.resign() if room.mine else play_out(room))
            await room.leave()
        await (await ada.create("nations")).leave()
        sql(tmp_path, "UPDATE matches SET ended = 1 WHERE room = ?", room.code)
        await trio.sleep(601)
        assert [past.names[0] for past in await ada.history()] == [
            "Ada",
            "Ada",
            "AI Alpha",
            "AI Alpha",
        ]
    assert sql(tmp_path, "SELECT count(*) FROM records") == [(4,)]
    assert sql(tmp_path, "SELECT count(*) FROM steps") == [(0,)]
    assert sql(tmp_path, "SELECT count(*) FROM poses") == [(0,)]


async def test_exhibitions_write_nothing_while_nobody_watches(autojump_clock, tmp_path):
    for _ in range(2):
        async with running(tmp_path, exhibitions=True) as place:
            await settle()
            changes = place.store.database.sqlite.total_changes
            await trio.sleep(86400)
            assert (place.store.database.sqlite.total_changes, place.hall.rooms) == (changes, {})
            games = [room.game for room in await (await place.person("Ada")).rooms()]
            assert len(games) == len(set(games)) >= 4


async def test_the_store_of_format_1_opens_and_every_match_in_it_resumes(autojump_clock, tmp_path):
    shutil.copy(FIXTURES / "hall.sqlite", tmp_path)
    async with running(tmp_path, bot_delay=0) as place:
        ada = await place.person("Ada", token=TOKEN)
        rooms = [Summary.read(blob).listing for blob in place.store.summaries().values()]
        assert sorted(listing.game for listing in rooms) == [
            "atwar",
            "domination",
            "kale",
            "multiverse",
            "nations",
        ]
        (past,) = await ada.history()
        assert (await ada.replay(past.match)).result == past.result
        assert [ban.reason for ban in place.hall.access.bans] == ["Spam"]
        assert [(r.name, r.played) for r in await ada.leaderboard("kale") if r.played] == [
            ("Normal bot", 1),
            ("Ada", 1),
        ]
        (private,) = (listing.code for listing in rooms if listing.private)
        await (await (await place.person("Cy")).watch(private, "secret")).leave()
        for listing in rooms:
            room = await (ada.join if listing.players else ada.watch)(listing.code)
            assert room.step > 0 and room.result is None
            await play_out(room)
            verdict = await room.verify()
            if room.game in ("nations", "multiverse"):  # No client may rerun newer rules.
                assert (verdict.status, "began under version 1" in verdict.message) == (
                    "unchecked",
                    True,
                )
                assert (await room.replay()).header.version == 2
            else:
                assert verdict.sound
            if room.game == "nations":
                assert len(room.view["scorers"]) == sum(room.result["score"])


def failing(*_):
    raise StoreError("storage", "The disk is unwell.")


async def test_a_match_whose_last_step_could_not_be_stored_still_rests_as_one_under_way(
    autojump_clock, tmp_path
):
    async with running(tmp_path, abandon_after=60) as place:
        raw = await place.raw("Ada", token=TOKEN)
        code = (await raw.ask(type="create", game="kale", seats=["me", "me"]))["room"]
        place.store.write = failing
        assert (await raw.ask(type="resign", room=code, match=1, seat=0))["code"] == "storage"
        del place.store.write
        await trio.sleep(600)
        assert (await (await place.person("Ada", token=TOKEN)).join(code)).result is None


async def test_a_read_that_fails_for_a_moment_does_not_cost_a_returning_player_the_room(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        await place.cut_off("Ada")
        await trio.sleep(10)
        place.store.claim_room, reply = failing, room.submit(END_TURN)
        await place.let_back("Ada")
        del place.store.claim_room
        await reply
        assert room.step == 1


async def test_exhibitions_open_once_a_store_that_failed_from_the_start_works(
    autojump_clock, tmp_path
):
    async with running(tmp_path, exhibitions=True) as place:
        place.store.write = failing
        await trio.sleep(3)
        del place.store.write
        await trio.sleep(9)
        ada = await place.person("Ada")
        assert len([await ada.watch(listing.code) for listing in await ada.rooms()]) >= 4


async def test_an_action_that_was_played_says_so_even_after_the_seat_has_gone(autojump_clock):
    async with open_hall(bot_delay=0) as place:
        raw, bo = await place.raw("Ada", token=TOKEN), await place.person("Bo")
        code = (await raw.ask(type="create", game="atwar", seats=["me", "normal"]))["room"]
        act = {
            "type": "act",
            "room": code,
            "match": 1,
            "turn": 1,
            "seat": 0,
            "serial": 1,
            "action": END_TURN,
        }
        await raw.ask(**act)
        watched = await bo.watch(code)
        await raw.ask(type="leave", room=code)
        await play_out(watched)
        await raw.ask(type="join", room=code, resume=True)
        assert (await raw.ask(**act))["step"] == 1


async def test_ticks_go_on_while_a_replay_is_being_built(tmp_path, monkeypatch):
    may_finish, replays = threading.Event(), []
    monkeypatch.setattr(
        store_reader,
        "build_replay",
        lambda *found, real=store_reader.build_replay: may_finish.wait() and real(*found),
    )

    async def download():
        replays.append(await watched.replay())

    with closing(SqliteStore(tmp_path)) as store:
        async with open_hall(store=store) as place, trio.open_nursery() as nursery:
            ada, bo = await place.people("Ada", "Bo")
            room = await ada.create("nations")
            watched = await bo.watch(room.code)
            nursery.start_soon(download)
            try:
                for _ in range(3):
                    await anext(room.frames())
                await room.chat("Stored meanwhile")
                assert not replays
            finally:
                may_finish.set()
    assert replays[0].header.game == "nations"
