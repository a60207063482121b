"""Pauses, leaving, slow clocks, and the limits that new tokens cannot dodge."""

import time

import pytest
import trio

from playhall import Refused
from tests.server.test_ratings import record
from tests.server.test_storage import TOKEN, running
from tests.support.halls import first_moves, heard, lose, open_hall, refused, settle

DAY = 86400


async def test_each_player_has_two_pauses_of_a_minute_and_the_owner_no_more(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        room, theirs = await ada.quick_play("kale"), await bo.quick_play("kale")
        await cy.watch(room.code)
        for request in (lambda: room.pace(speed=4), lambda: room.kick(cy.player)):
            with refused("quick_play"):
                await request()
        await room.pace(paused=True)
        await theirs.pace(paused=False)
        await room.pace(paused=True)
        await trio.sleep(59)
        await room.pace(paused=True)  # This does not make it longer.
        await trio.sleep(2)
        assert (room.info.paused, room.info.pauses) == (False, [0, 2])
        with refused("no_pauses_left"):
            await room.pace(paused=True)
        await theirs.pace(paused=True)


async def test_a_listing_shows_the_terms_before_you_sit(autojump_clock):
    async with open_hall(clocks=True) as place:
        ada, bo = await place.people("Ada", "Bo")
        await ada.create("domination", options={"size": "4x4", "limit": False}, clock=DAY)
        await ada.create("domination", clock=5)
        seeded = await ada.create("domination", seed=7)
        assert [(r.clock, r.options, r.rated, r.seeded) for r in await bo.rooms()] == [
            (DAY, {"size": "4x4"}, True, False),
            (5, {}, False, False),
            (60, {}, False, True),
        ]
        messages, theirs = heard(bo), await bo.join(seeded.code)
        await settle()
        assert theirs.info.seeded and theirs.info.match.seal.seeded
        assert any("know the dice" in getattr(each, "text", "") for each in messages)


@pytest.mark.parametrize("how", ["leave", "resign"])
async def test_a_match_that_is_left_before_real_play_gives_nothing(autojump_clock, how):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("kale")
        await getattr(await bo.join(room.code), how)()
        if how == "leave":
            await settle()
            assert "no longer counts" in room.info.unrated
            await lose(await bo.join(room.code), room)  # To come back does not make it count.
        await settle()
        assert (room.info.phase, await record(ada)) == ("finished", {})
        assert (await room.rating_changes(), (await ada.profile()).record) == ([], {})


async def test_those_who_played_are_rated_though_a_third_never_moves(autojump_clock):
    async with open_hall(clocks=True) as place:
        people = await place.people("Ada", "Bo", "Cy")
        ada, bo, cy = [await each.quick_play("atwar") for each in people]
        await first_moves(ada, bo)
        await ada.resign()
        await cy.resign()
        assert [change.gain for change in await bo.rating_changes()] == [-105, 105, 0]
        assert await record(people[0], "atwar") == {"Ada": (1, 0), "Bo": (1, 1)}


async def test_a_private_match_between_people_is_rated_only_with_a_clock(autojump_clock):
    async with open_hall(clocks=True) as place:
        ada, bo = await place.people("Ada", "Bo")
        for clock, expected in ((None, (600, True)), (0, (0, False))):
            room = await bo.join((await ada.create("kale", password="x", clock=clock)).code, "x")
            assert (room.info.clock, room.info.match.rated) == expected
        assert "30 s or more" in room.info.unrated


async def test_a_slow_match_is_played_across_a_week_and_restarts(
    autojump_clock, tmp_path, monkeypatch
):
    real, began = time.time(), trio.current_time()
    monkeypatch.setattr(time, "time", lambda: real + trio.current_time() - began)
    tokens = [TOKEN, "b" * 43]
    async with running(tmp_path) as place:
        ada, bo = [await place.person(n, token=t) for n, t in zip("AB", tokens, strict=True)]
        code = (await ada.create("atwar", ["me", "open", "easy"], clock=DAY, seed=1)).code
        await bo.join(code)
    for turn in range(8):
        await trio.sleep(0.9 * DAY)
        async with (
            running(tmp_path) as place,
            place.visit("AB"[turn % 2], token=tokens[turn % 2]) as hall,
        ):
            (listing,) = (await hall.browse(limit=0)).own
            assert listing.to_move == hall.player
            assert listing.turn_ends - time.time() == pytest.approx(0.1 * DAY, abs=200)
            room = await hall.join(code)
            await trio.sleep(60)
            assert [seat.level for seat in room.seats] == [None, None, "easy"]
            await room.act({"type": "end_turn"})
            await room.leave()
            await trio.sleep(60)  # The bot moves, though nobody is there.
    await trio.sleep(1.1 * DAY)
    async with running(tmp_path) as place:
        room = await (await place.person("B", token=tokens[1])).join(code)
        await trio.sleep(3500)  # The server has only just come back.
        assert room.seats[0].level is None
        await trio.sleep(200)
        assert room.seats[0].level == "normal"


async def test_an_expired_slow_match_is_lost_by_the_one_who_did_not_move(autojump_clock):
    async with open_hall(rest_for=100) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("kale", clock=DAY)
        theirs = await bo.join(room.code)
        await first_moves(room, theirs)
        late, waiting = (room.seats[seat].name for seat in (room.to_move, 1 - room.to_move))
        await room.leave()
        await theirs.leave()
        await trio.sleep(200)
        assert await record(ada) == {late: (1, 0), waiting: (1, 1)}


async def test_a_resignation_during_a_dropped_link_is_played_once(autojump_clock):
    async with open_hall() as place, trio.open_nursery() as nursery:
        room = await (await place.person("Ada")).create("atwar", ["me", "me", "me"])
        runner, resign = place.hall.rooms[room.code].runner, room.resign

        async def cut_after_it_is_played():
            while not runner.match.step:
                await trio.lowlevel.checkpoint()
            await place.cut_off("Ada")
            await place.let_back("Ada")

        nursery.start_soon(cut_after_it_is_played)
        await resign(0)
        await trio.sleep(3)
        assert (room.step, room.update.out) == (1, [0])
        with refused("illegal"):
            await resign(0)


async def test_new_tokens_do_not_dodge_the_chat_limit(autojump_clock):
    async with open_hall() as place:
        said = 0
        with pytest.raises(Refused, match="20 lines in 10 s for an address"):
            while True:
                eve = await place.person("Eve", "192.0.2.1")
                for _ in range(5):
                    await eve.chat("spam")
                    said += 1
        await (await place.person("Ada", "192.0.2.2")).chat("hello")
        assert said == 20


async def test_strangers_wrong_codes_do_not_lock_out_a_known_neighbour(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", password="secret")
        async with place.visit("Bo", "192.0.2.1", token=TOKEN) as bo:
            await bo.create("kale", ["me", "easy"])
        for _ in range(30):
            with refused("no_room"):
                await (await place.person("Eve", "192.0.2.1")).join("BBBBB")
        with refused("too_many_guesses"):
            await (await place.person("Eve", "192.0.2.1")).join(room.code, "secret")
        bo = await place.person("Bo", "192.0.2.1", token=TOKEN)
        assert (await bo.join(room.code, "secret")).mine == [1]
