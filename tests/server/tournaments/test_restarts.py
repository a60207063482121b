"""Tournaments in the store."""

import trio

from playhall_server.admin.check import check
from playhall_server.store import Store
from tests.server.test_storage import TOKEN, failing, sql
from tests.server.tournaments.support import entered, pick, play_through, toy_hall, until
from tests.server.tournaments.test_cups import meet, watch
from tests.support.halls import refused


async def half_played(folder):
    async with toy_hall(folder) as place:
        ada = await place.person("Ada", token=TOKEN)
        cup = await ada.create_tournament("highest", entrants=["me", "Bo=me"], password="secret")
        await cup.start()
        await cup.chat("Back soon")
        room = await anext(cup.rooms())
        await room.act({"type": "pick", "number": 7})
        return cup, room


async def test_a_tournament_and_its_running_match_are_back_after_a_restart(
    autojump_clock, tmp_path
):
    cup, room = await half_played(tmp_path)
    assert check(tmp_path)["faults"] == []
    async with toy_hall(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        again = await ada.join(room.code)  # This loads the tournament too.
        assert (again.view, again.info.fixture) == (room.view, room.info.fixture)
        await pick(again, 2)
        assert await (await ada.tournament(cup.code)).finished() == "Ada"


async def test_a_match_whose_room_is_damaged_is_played_again(autojump_clock, tmp_path):
    cup, room = await half_played(tmp_path)
    sql(tmp_path, "UPDATE rooms SET record = x'00' WHERE code = ?", room.code)
    async with toy_hall(tmp_path) as place:
        again = await (await place.person("Ada", token=TOKEN)).tournament(cup.code)
        new = await anext(again.rooms())
        assert (new.step, room.code in place.hall.registry) == (0, False)


async def test_time_in_which_nobody_was_there_costs_no_forfeit(autojump_clock):
    async with toy_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        hers = await ada.create_tournament("highest", entrants=["me"])
        his = await entered(bo, hers.code)
        await hers.start()
        await trio.sleep(100)
        await hers.leave()
        await his.leave()
        await trio.sleep(3600)
        assert not place.hall.rooms
        hers = await ada.tournament(hers.code)
        assert (hers.winner, hers.info.live[0].forfeit_in) == (None, 120)


async def test_picks_and_a_live_match_survive_a_restart(autojump_clock, tmp_path):
    async with toy_hall(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        cup = await meet(ada, break_seconds=None)
        await cup.predict(0, "A")
        await cup.show_live(0)
        await cup.skip()
        room = await watch(ada, cup, 0)
        await trio.sleep(20)
    async with toy_hall(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        again = await ada.tournament(cup.code)
        assert again.own_predictions.picks == [(0, "A")]
        assert (await watch(ada, again, 0)).step >= room.step > 10
        await until(again, lambda info: info.in_break)
        assert (len(again.matches), again.own_predictions.row.made) == (4, 1)


async def test_its_replays_are_kept_with_it_and_no_longer(autojump_clock, tmp_path, monkeypatch):
    monkeypatch.setattr(Store, "UNATTENDED_KEPT", 3)
    async with toy_hall(tmp_path) as place:
        ada = await place.person("Ada")
        cup = await meet(ada)
        await cup.finished()
        await place.server.maintenance.prune(keep_for=0)
        assert (sql(tmp_path, "SELECT count(*) FROM records"), await ada.history()) == ([(16,)], [])
        await cup.cancel()
        await place.server.maintenance.prune()
        assert sql(tmp_path, "SELECT count(*) FROM records") == [(3,)]


async def test_an_abandoned_tournament_expires_with_its_rooms(autojump_clock, tmp_path):
    await half_played(tmp_path)
    async with toy_hall(tmp_path, rest_for=1000) as place:
        await trio.sleep(1100)
        assert (len(place.hall.registry), sql(tmp_path, "SELECT * FROM rooms")) == (0, [])


async def test_a_result_that_could_not_be_stored_is_counted_once(autojump_clock, tmp_path):
    async with toy_hall(tmp_path) as place:
        ada = await place.person("Ada")
        cup = await ada.create_tournament("highest", entrants=["me", "Bo=me"], best_of=3)
        await cup.start()
        room = await anext(cup.rooms())
        await room.act({"type": "pick", "number": 7})
        place.store.write = failing
        with refused("storage"):
            await room.act({"type": "pick", "number": 2})
        await trio.sleep(5)
        assert cup.matches == []
        del place.store.write
        await trio.sleep(10)
        await pick(room, 2)
        await play_through(cup, 5)
        assert [match["winner"] for match in cup.matches] == ["Ada", None, None]
