"""Multiverse Sim on a server: the owner's hand, and a world that is kept."""

import pytest
import trio

from playhall_client.session.intents import OpenWorld
from tests.server.test_storage import TOKEN, running, sql
from tests.support.halls import open_hall, play_out, refused, settle


async def test_the_owner_acts_even_in_a_pause_for_all_to_see_and_the_world_verifies(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("multiverse", seed=1)
        theirs = await bo.watch(room.code)
        await trio.sleep(2.2 * 3 + 1)
        await room.pace(paused=True)
        await room.act({"type": "patch", "state": {"characters": {"Goku": {"power": 20000}}}})
        await settle()
        assert (theirs.view["ticks"], theirs.view["characters"]["Goku"]["power"], room.legal) == (
            3,
            20000,
            [],
        )
        with refused("not_owner"):
            await theirs.act({"type": "reset"})
        await room.pace(paused=False)
        await play_out(room)
        assert (await room.verify()).status == "consistent"


async def test_a_game_with_seats_has_no_owners_action(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        code = (await raw.ask(type="create", game="kale", seats=["normal", "normal"]))["room"]
        answer = await raw.ask(
            type="act", room=code, match=1, turn=1, seat=None, action={"type": "pass"}
        )
        assert answer["code"] == "not_owner"


@pytest.mark.parametrize("damaged", [False, True])
async def test_a_world_opens_where_it_was_left_or_is_kept_aside_and_rebuilt(
    autojump_clock, tmp_path, damaged
):
    async with running(tmp_path) as place:
        room = await OpenWorld("multiverse")(await place.person("Ada", token=TOKEN))
        await room.act({"type": "add_character"})
        await room.leave()
    if damaged:
        sql(tmp_path, "UPDATE matches SET state = x'80'")
    async with running(tmp_path) as place:
        again = await OpenWorld("multiverse")(await place.person("Ada", token=TOKEN))
        assert (again.code, again.view == room.view) == (room.code, not damaged)
        assert ("could not be loaded" in again.view["feed"][0]["text"]) == damaged
        await again.act({"type": "save"})
    assert sql(tmp_path, "SELECT count(*) FROM matches JOIN damaged ON match = id") == [(damaged,)]
    assert sql(tmp_path, "SELECT code FROM rooms") == [(room.code,)]


def chronicle_in(room):
    return [event["text"] for event in room.update.events if event["type"] == "chronicle"]


@pytest.mark.parametrize("options", [{}, {"consequences": True}])
async def test_a_restart_changes_nothing_of_a_story_and_a_latecomer_gets_the_chronicle(
    autojump_clock, tmp_path, options
):
    async with running(tmp_path) as place:
        room = await (await place.person("Ada", token=TOKEN)).create(
            "multiverse", (), options, seed=4
        )
        await trio.sleep(2.2 * 40)
    assert sql(tmp_path, "SELECT length(state) FROM matches") == [(0,)]  # The steps hold it all.
    async with running(tmp_path) as place:
        again = await (await place.person("Ada", token=TOKEN)).watch(room.code)
        assert 0 < again.step < 45
        await play_out(again)
        assert (await again.verify()).status == "consistent"  # It is as if it had never stopped.
        told = chronicle_in(again)
        assert len(told) == 4
        assert chronicle_in(await (await place.person("Bo")).watch(room.code)) == told
    async with running(tmp_path) as place:
        assert chronicle_in(await (await place.person("Cy")).watch(room.code)) == told
