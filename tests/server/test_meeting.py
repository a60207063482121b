"""Challenges, offers of a rematch, and quick play among players of like strength."""

import pytest
import trio

from playhall_server.ratings import Rating
from playhall_server.store import results
from tests.server.test_storage import TOKEN, running
from tests.support.halls import heard, lose, open_hall, refused, settle


async def test_a_challenge_returns_its_room_once_it_is_accepted(autojump_clock):
    async with open_hall() as place, trio.open_nursery() as nursery:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")

        async def answer():
            challenge = await anext(bo.challenges())
            assert (challenge.name, challenge.game, challenge.clock) == ("Ada", "atwar", 300)
            assert await cy.rooms() == []
            with refused("room_full", "someone else"):
                await cy.join(challenge.room)
            with refused("no_room"):
                await cy.decline(challenge.room)
            await challenge.accept()

        nursery.start_soon(answer)
        room = await ada.challenge(bo.player, "atwar", clock=300)
        assert (room.info.match.names, room.info.match.rated) == (["Ada", "Bo"], True)


@pytest.mark.parametrize("end", ["declined", "not answered", "withdrawn"])
async def test_a_challenge_that_ends_leaves_nothing_behind(autojump_clock, end):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        messages = heard(bo)
        if end == "withdrawn":
            with trio.move_on_after(5):
                await ada.challenge("Bo", "kale")
        else:
            room = await ada.challenge("Bo", "kale", wait=False)
            with refused("in_progress", "challenge"):
                await room.configure(clock=5)
            if end == "declined":
                await (await anext(bo.challenges())).decline()
            with refused("declined", end):
                await room.next_match()
        await trio.sleep(1)
        lists = [len(each.challenges) for each in messages if each.type == "challenges"]
        assert (lists[-2:], len(place.hall.registry)) == ([1, 0], 0)


async def test_challenges_are_limited_and_need_someone_else_who_is_online(autojump_clock):
    async with open_hall() as place:
        ada, _ = await place.people("Ada", "Bo")
        for who, code in (("Ada", "illegal"), ("Cy", "no_player")):
            with refused(code):
                await ada.challenge(who, "kale")
        for _ in range(5):
            room = await ada.challenge("Bo", "kale", wait=False)
            with refused("too_many_offers"):
                await ada.challenge("Bo", "atwar")
            await room.leave()
        with refused("too_many_offers", "limited to 5 in 60 s"):
            await ada.challenge("Bo", "kale")


async def test_a_player_whose_clients_cannot_show_a_challenge_is_not_challenged(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        await place.raw("Old", token=TOKEN)
        for _ in range(6):  # A refusal does not count towards the five challenges of a minute.
            with refused("update_needed", "Old must update"):
                await ada.challenge("Old", "kale")
        assert len(place.hall.registry) == 0

        updated = await place.person("Old", token=TOKEN)
        room = await ada.challenge("Old", "kale", wait=False)
        assert (await anext(updated.challenges())).room == room.code


async def test_a_challenge_and_an_offer_survive_a_restart(autojump_clock, tmp_path):
    async def both(place):
        return await place.person("Ada", token=TOKEN), await place.person("Bo", token="b" * 43)

    async with running(tmp_path) as place:
        ada, bo = await both(place)
        code = (await ada.challenge("Bo", "kale", wait=False)).code
    async with running(tmp_path) as place:
        ada, bo = await both(place)
        room = await ada.join(code)
        await lose(room, await (await anext(bo.challenges())).accept())
        await room.offer_rematch()
    async with running(tmp_path) as place:
        ada, bo = await both(place)
        _, theirs = await ada.join(code), await bo.join(code)
        await theirs.offer_rematch()
        assert (theirs.info.phase, theirs.info.match.number) == ("playing", 2)


async def test_a_rematch_starts_when_every_player_has_agreed(autojump_clock):
    async with open_hall() as place:
        people = await place.people("Ada", "Bo", "Cy")
        ada, bo, cy = [await each.quick_play("atwar") for each in people]
        watcher = await (await place.person("Di")).watch(ada.code)
        with refused("in_progress"):
            await bo.offer_rematch()
        await ada.resign()
        await cy.resign()
        with refused("not_your_seat"):
            await watcher.offer_rematch()
        await bo.offer_rematch()
        await cy.decline_rematch()
        assert cy.info.rematch == []
        for room in (cy, bo):
            await room.offer_rematch()
        assert (bo.info.phase, len(bo.info.rematch)) == ("finished", 2)
        await ada.offer_rematch()
        assert (ada.info.phase, ada.info.match.number, ada.info.rematch) == ("playing", 2, [])


async def test_offers_are_limited_and_an_old_client_leaves_them_to_the_owner(autojump_clock):
    async with open_hall() as place:
        ada, old = await place.person("Ada"), await place.raw("Old")
        room = await ada.create("kale")
        await old.ask(type="join", room=room.code)
        for number in range(1, 6):
            await room.next_match()
            await room.resign()
            await room.offer_rematch()
            assert room.info.match.number == number + 1
        await room.resign()
        with refused("too_many_offers"):
            await room.offer_rematch()


async def rated(place, **points):
    people = await place.people(*points)
    for hall, each in zip(people, points.values(), strict=True):
        rating = Rating(hall.player, hall.name, "person", each / 40, 3, played=20)
        place.server.store_writer.store.change(results._replace_rating, "kale", rating)
    return people


async def test_quick_play_prefers_like_strength(autojump_clock):
    async with open_hall() as place:
        strong, weak, other = await rated(place, Ada=1600, Bo=700, Cy=1500)
        first, second = await strong.quick_play("kale"), await weak.quick_play("kale")
        assert first.code != second.code
        assert (await other.quick_play("kale")).info.match.names == ["Ada", "Cy"]


@pytest.mark.parametrize(("gap", "seconds"), [(200, 0), (400, 4), (900, 10)])
async def test_quick_play_widens_as_you_wait(autojump_clock, gap, seconds):
    async with open_hall() as place:
        ada, bo = await rated(place, Ada=1000, Bo=1000 + gap)
        began, rooms = trio.current_time(), [await each.quick_play("kale") for each in (ada, bo)]
        for room in rooms:
            await room.next_match()
        await settle()
        assert trio.current_time() - began == pytest.approx(seconds, abs=0.1)
        assert rooms[0].code == rooms[1].code and sorted(r.mine for r in rooms) == [[0], [1]]
        assert len(place.hall.registry) == 1
