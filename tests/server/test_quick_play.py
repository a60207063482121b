import pytest
import trio

from tests.server.test_storage import TOKEN, running
from tests.support.halls import open_hall, refused, settle


async def test_those_who_wait_for_a_game_are_seated_together(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy, di = await place.people("Ada", "Bo", "Cy", "Di")
        first, other = await ada.quick_play("domination"), await cy.quick_play("kale")
        assert await ada.quick_play("domination") is first
        second, third = await bo.quick_play("domination"), await di.quick_play("domination")
        assert (
            len({first.code, second.code}) == 1 and len({first.code, other.code, third.code}) == 3
        )
        assert (second.info.phase, second.info.match.rated) == ("playing", True)
        assert second.info.options == {"size": "5x4", "fair_start": True, "limit": True}
        assert not await first.bots_offered()
        with refused("no_quick_play"):
            await ada.quick_play("nations")


async def test_bots_are_offered_to_everyone_seated_after_15_seconds(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        first, started = await ada.quick_play("atwar"), trio.current_time()
        await trio.sleep(5)
        second = await bo.quick_play("atwar")
        for change in (first.fill, first.configure, first.sit, first.hold, lambda: first.stand(0)):
            with refused("quick_play", "after 15 s"):
                await change()
        assert await second.bots_offered()
        assert trio.current_time() - started == pytest.approx(15)
        await second.fill("easy")
        assert [seat.name for seat in second.seats] == ["Ada", "Bo", "AI Alpha"]
        assert (second.info.phase, second.info.bots_offered) == ("playing", False)


async def test_nobody_is_seated_with_someone_who_has_gone(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        first = await ada.quick_play("kale")
        await place.cut_off("Ada")
        await trio.sleep(6)
        second = await bo.quick_play("kale")
        assert second.code != first.code
        await second.leave()
        assert second.code not in place.hall.rooms
        joined = await cy.join(first.code)
        assert joined.info.phase == "waiting"
        await place.let_back("Ada")
        await trio.sleep(5)
        assert joined.info.match.rated


async def test_after_its_match_a_quick_room_is_an_ordinary_one(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room, theirs = await ada.quick_play("kale"), await bo.quick_play("kale")
        await theirs.resign()
        await theirs.leave()
        await room.configure("atwar")
        assert (await bo.quick_play("atwar")).code != room.code


async def test_a_wait_goes_on_after_a_restart(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        code = (await (await place.person("Ada", token=TOKEN)).quick_play("kale")).code
    async with running(tmp_path) as place:
        room = await (await place.person("Ada", token=TOKEN)).join(code)
        assert await room.bots_offered()
        await (await place.person("Bo")).quick_play("kale")
        await settle()
        assert room.info.phase == "playing"


async def test_two_who_came_to_wait_apart_meet_by_themselves(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.quick_play("kale")
        await place.cut_off("Ada")
        await trio.sleep(6)
        theirs = await bo.quick_play("kale")
        await place.let_back("Ada")
        await theirs.next_match()
        await room.next_match()
        assert (room.code, room.info.phase, len(place.hall.rooms)) == (theirs.code, "playing", 1)
