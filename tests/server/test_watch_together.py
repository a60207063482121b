"""Rooms that play a finished match, in which the owner moves everyone."""

import pytest
import trio

from playhall import Invalid
from playhall.catalog import find_game
from playhall.protocol.messages import Snapshot
from playhall.timeline import Timeline
from tests.server.test_cluster import two_nodes, until
from tests.server.test_storage import TOKEN, running, sql
from tests.support.halls import open_hall, play_out, refused, settle
from tests.support.toys import TOYS


async def finished(hall, **terms):
    """Play a match of World DOM-ination, and return its replay."""
    room = await hall.create("domination", ["me", "easy"], {"limit": True}, seed=3, **terms)
    await play_out(room)
    replay = await room.replay()
    await room.leave()
    return replay


def times(replay):
    return Timeline(replay, find_game(replay.header.game)).times


async def test_everyone_sees_each_step_to_the_end(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        replay = await finished(ada)
        room = await ada.watch_together((await ada.history())[0])
        (listed,) = await bo.rooms()
        assert (listed.replay, listed.names, listed.open_seats) == (True, replay.header.names, 0)
        guest, began = await bo.watch(room.code), trio.current_time()
        seen = [(update.step, update.view) async for update in guest.updates()]
        assert seen == [(n, step.view) for n, step in enumerate(replay.steps)][1:]
        assert trio.current_time() - began == pytest.approx(times(replay)[-1], abs=0.01)
        assert (guest.result, (await guest.verify()).status) == (replay.result, "consistent")
        assert len(await ada.history()) == 1


async def test_the_owner_pauses_steps_and_seeks_for_everyone(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        replay = await finished(ada)
        room = await ada.watch_together(replay.header.id, step=9, paused=True)
        guest = await bo.join(room.code)
        for step, jumps in ((10, False), (3, True), (len(replay.steps) - 1, True), (0, True)):
            await room.seek(step)
            assert (room.step, room.view) == (step, replay.steps[step].view)
            await trio.sleep(60)
            assert (guest.step, isinstance(guest.update, Snapshot)) == (step, jumps)
        await room.pace(paused=False, speed=4)
        await trio.sleep(times(replay)[7] / 4 + 0.01)
        await room.pace(paused=True)
        await trio.sleep(60)
        assert (room.step, guest.step, guest.info.paused, guest.info.speed) == (7, 7, True, 4)


async def test_a_latecomer_and_someone_who_reconnects_land_at_the_same_moment(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        replay = await finished(ada)
        room = await ada.watch_together(replay.header.id)
        dropped = await bo.watch(room.code)
        await room.chat("Look at this")
        await place.cut_off("Bo")
        await room.seek(12)
        await trio.sleep(2)
        await place.let_back("Bo")
        late = await cy.watch(room.code)
        await trio.sleep(5)
        assert room.step == dropped.step == late.step > 12


async def test_poses_are_played_too(autojump_clock, monkeypatch):
    monkeypatch.setattr("playhall.remote.replay_feed.find_game", TOYS.get)
    async with open_hall(TOYS) as place:
        ada = await place.person("Ada")
        async for _ in (live := await ada.create("clock")).updates():
            pass
        room = await ada.watch_together(live.info.match.id, step=2)
        ticks = [frame.data[0] async for frame in room.frames()]
        assert ticks == list(range(41, 100))


async def test_only_the_owner_moves_it_and_nobody_can_play_there(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        replay = await finished(ada)
        room = await ada.watch_together(replay.header.id, paused=True)
        guest = await bo.watch(room.code)
        for attempt in (guest.seek(3), guest.pace(paused=False)):
            with refused("not_owner"):
                await attempt
        for attempt in (room.start(), room.configure("kale"), room.sit(), room.fill()):
            with refused("is_replay"):
                await attempt
        with refused("is_replay"):
            await room.act({"type": "end_turn"})
        with refused("bad_prediction"):
            await guest.predict(None)
        with pytest.raises(Invalid, match=f"ends at step {len(replay.steps) - 1}, not 9999"):
            await room.seek(9999)
        with refused("illegal", "replay"):
            await (await bo.create("kale")).seek(0)
        await room.leave()
        await guest.seek(5)
        assert guest.step == 5


async def test_a_client_that_cannot_follow_is_told_to_update(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        match = (await finished(ada)).header.id
        room, old = await ada.watch_together(match), await place.raw("Old")
        for request in ({"type": "watch", "room": room.code}, {"type": "together", "match": match}):
            assert (await old.ask(**request))["code"] == "update_needed"
        assert len(place.hall.registry) == 1


async def test_only_a_finished_match_can_be_shown(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        with refused("no_match"):
            await ada.watch_together("nothing")
        live = await ada.create("kale", ["me", "me"])
        with refused("in_progress", "not over"):
            await ada.watch_together(live.info.match.id)


async def test_a_private_match_is_shown_only_if_one_of_its_players_shares_it(autojump_clock):
    async with open_hall() as place:
        ada, fan, bo = await place.people("Ada", "Fan", "Bo")
        live = await ada.create("domination", ["me", "easy"], {"limit": True}, password="pw")
        await fan.watch(live.code, "pw")
        await play_out(live)
        match = live.info.match.id
        with refused("no_match"):
            await bo.watch_together(match)
        with refused("private_match", "one of its players"):
            await fan.watch_together(match)
        room = await ada.watch_together(match)
        assert await bo.rooms() == []
        with refused("no_match"):
            await bo.replay(match)
        guest = await bo.watch(room.code)
        assert (await guest.replay()).result == live.result
        await guest.leave()
        with refused("no_match"):
            await bo.replay(match)


async def test_an_unlisted_room_cannot_be_found_by_guessing_codes(autojump_clock):
    async with open_hall() as place:
        ada, eve = await place.people("Ada", "Eve")
        room = await ada.watch_together((await finished(ada, password="pw")).header.id)
        for guess in range(5):
            with refused("no_room"):
                await eve.watch(f"AAAA{guess}")
        with refused("too_many_guesses"):
            await eve.watch(room.code)


async def test_it_keeps_its_place_its_chat_and_its_password_through_a_restart(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        room = await ada.watch_together((await finished(ada)).header.id, "pw")
        await room.seek(11, paused=True)
        await room.chat("Here it turned")
    async with running(tmp_path) as place:
        bo = await place.person("Bo")
        with refused("password_needed"):
            await bo.watch(room.code)
        guest = await bo.watch(room.code, "pw")
        assert (guest.step, guest.info.paused, guest.info.owner) == (11, True, ada.player)
        assert place.hall.rooms[room.code].chat.lines[0].text == "Here it turned"


async def test_a_latecomer_is_told_if_the_match_has_been_pruned(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.watch_together((await finished(ada)).header.id)
        sql(tmp_path, "DELETE FROM matches")
        with refused("no_match", "no such match"):
            await bo.watch(room.code)
        await settle()
        assert room.info.watching == 1


@pytest.mark.postgres
async def test_a_private_match_is_watched_from_another_node_and_after_a_drain(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        await bo.create("kale")  # It keeps his main connection on the other node.
        replay = await finished(ada, password="pw")
        room = await ada.watch_together(replay.header.id, step=4, paused=True)
        guest = await bo.watch(room.code)
        assert guest.view == replay.steps[4].view
        await nodes.admin("drain", node=1)
        await until(lambda: len(getattr(nodes.hall(2).rooms.get(room.code), "members", ())) == 2)
        await room.seek(8)
        await until(lambda: guest.step == 8)
