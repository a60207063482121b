"""Tournaments with no people in them: watching, skipping, predicting, and the server's own cup."""

import pytest
import trio

from playhall.verify import verify
from playhall_server.runtime.match_pool import MatchPool
from playhall_server.tournament import background
from tests.server.tournaments.support import toy_hall, until
from tests.support.halls import heard, refused, settle


async def meet(hall, **terms):
    cup = await hall.create_tournament("race", preset="meet", **terms)
    await cup.start()
    return cup


async def watch(hall, cup, pairing):
    await until(cup, lambda info: any(each.pairing == pairing for each in info.live))
    return await hall.watch(next(each.room for each in cup.info.live if each.pairing == pairing))


async def test_unwatched_matches_take_no_time_and_each_has_a_replay_that_verifies(autojump_clock):
    async with toy_hall() as place:
        began, cup = trio.current_time(), await meet(await place.person("Ada"))
        await cup.finished()
        assert (len(cup.matches), trio.current_time() - began < 1) == (12 + 4, True)
        for number, match in enumerate(cup.matches):
            replay = await cup.replay(number)
            assert (replay.header.names, replay.result["score"]) == (match["sides"], match["score"])
            assert verify(replay, place.hall.games["race"]).status == "consistent"


async def test_skipping_to_the_end_is_told_and_can_be_stopped(autojump_clock):
    async with toy_hall() as place:
        cup = await meet(await place.person("Ada"), break_seconds=None)
        async with trio.open_nursery() as together:
            together.start_soon(cup.skip, "end")
            await until(cup, lambda info: info.skipping == "end")
            await cup.skip()
        await until(cup, lambda info: info.in_break)
        assert (cup.info.skipping, cup.info.phase) == (None, "playing")


async def test_watching_or_skipping_a_match_does_not_change_its_result(autojump_clock):
    async with toy_hall() as place:
        ada = await place.person("Ada")
        plain, watched = await meet(ada, seed=4), await meet(ada, seed=4, break_seconds=None)
        await watched.show_live(0)
        await watched.show_live(1)
        await watched.skip()
        whole, part = await watch(ada, watched, 0), await watch(ada, watched, 1)
        await trio.sleep(10)
        assert [each.score for each in watched.info.live] == [
            pytest.approx(room.view["score"], abs=12) for room in (whole, part)
        ]
        await part.leave()
        await trio.sleep(35)
        assert [each.pairing for each in watched.info.live] == [0]
        await until(watched, lambda info: info.in_break)
        assert whole.result["score"] == plain.matches[0]["score"]
        await watched.skip("round")
        await trio.sleep(600)
        assert (watched.info.round, watched.info.in_break) == (2, True)
        await watched.skip("end")
        await watched.finished()
        assert watched.matches == plain.matches


async def test_predictions_are_hidden_until_the_round_begins_and_then_earn_points(autojump_clock):
    async with toy_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        hers = await meet(ada, break_seconds=20)
        his, overheard = await bo.tournament(hers.code), heard(ada)
        one, other = (hers.info.names[side] for side in hers.info.pairings[0].sides)
        await his.predict(0, None)
        await his.predict(0, one)
        await settle()
        assert (his.own_predictions.picks, overheard) == ([(0, one)], [])
        await hers.predict(0, other)
        with refused("bad_prediction", "no side"):
            await his.predict(1, one)
        with refused("no_match"):
            await his.predict(11, one)
        await until(his, lambda info: info.round == 1)
        with refused("too_late"):
            await his.predict(0, one)
        table, right = his.info.predictions, "Bo" if his.matches[0]["winner"] == one else "Ada"
        assert set(table.votes) == {(0, one, 1), (0, other, 1)}
        assert [(row.points, row.made) for row in table.leaders] == [(1, 1), (0, 1)]
        assert (table.leaders[0].name, his.own_predictions.picks) == (right, [])


async def test_a_seeded_tournament_takes_no_predictions(autojump_clock):
    async with toy_hall() as place:
        cup = await meet(await place.person("Ada"), seed=1, break_seconds=None)
        with refused("bad_prediction", "seeded"):
            await cup.predict(0, None)
        assert cup.info.predictions is None


async def test_an_adopted_competitor_plays_live_and_earns_a_point_for_each_win(autojump_clock):
    async with toy_hall() as place:
        ada = await place.person("Ada")
        cup = await meet(ada, break_seconds=5)
        await cup.adopt("a")
        await until(cup, lambda info: info.live)
        assert 0 in cup.info.live[0].seats
        with refused("too_late", "You stay with A"):
            await cup.adopt("B")
        await cup.finished()
        wins = sum(match["winner"] == "A" for match in cup.matches)
        assert (cup.own_predictions.row.adopted, cup.own_predictions.row.points) == ("A", wins)


async def test_a_room_takes_predictions_between_its_matches(autojump_clock):
    async with toy_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("race", start=False, repeat=True)
        theirs = await bo.watch(room.code)
        for made in (1, 2):
            sides = room.info.predictions.sides
            await room.predict(0)
            await theirs.predict(sides[1])
            await (room.start() if made == 1 else room.next_match())
            assert (room.info.match.names, room.info.predictions.sides) == (sides, [])
            with refused("too_late"):
                await theirs.predict(0)
            async for _ in room.updates():
                pass
            await settle()
            assert sum(row.points for row in room.info.predictions.leaders) == made
        await room.predict(0)
        await room.start({"sides": ["G", "Z"]})  # The pick was for other sides.
        assert (room.own_predictions.picks, room.info.predictions.votes) == ([], [])
        for other in (await ada.create("race", seed=1, start=False), await ada.create("highest")):
            with refused("bad_prediction"):
                await other.predict(None)


async def test_the_exhibition_is_one_cup_after_another_shown_in_one_room(autojump_clock):
    async with toy_hall(exhibitions=True) as place:
        ada = await place.person("Ada")
        await trio.sleep(600)
        (listing,) = await ada.tournaments()
        (channel,) = (room for room in await ada.rooms() if room.game == "race")
        room = await ada.watch(channel.code)
        assert (listing.exhibition, channel.exhibition, room.step) == (True, True, 0)
        stages = []
        for _ in range(6):
            await room.next_match()
            stages.append(room.info.fixture.stage.split()[0])
            async for _ in room.updates():
                pass
            if stages[-1] == "final":
                cup = await ada.tournament(listing.code)
                await cup.finished()
        assert stages == ["group"] * 3 + ["semi-final", "final", "group"]
        assert (cup.winner, len(cup.matches), len(cup.info.pairings)) == (None, 4, 12)


async def test_an_address_that_has_used_its_cpu_waits_and_others_do_not(autojump_clock):
    async with toy_hall(daily_cpu_per_address=0.5) as place:
        ada, bo = await place.person("Ada", "192.0.2.1"), await place.person("Bo", "192.0.2.2")
        messages, cup = heard(ada), await meet(ada)
        await trio.sleep(60)
        assert 10 <= len(cup.matches) < 16
        assert any("0.5 s of CPU a day" in getattr(each, "text", "") for each in messages)
        other = await bo.create_tournament("race", entrants=["A", "B"])
        await other.start()
        await other.finished()


async def test_cancelling_a_tournament_does_not_save_the_cpu_of_a_match_under_way(
    autojump_clock, monkeypatch
):
    async def play_for_a_minute(pool, job, worker):
        await trio.sleep(60)
        job.cpu_seconds = 60

    monkeypatch.setattr(MatchPool, "_play", play_for_a_minute)
    async with toy_hall(daily_cpu_per_address=30) as place:
        ada = await place.person("Ada", "192.0.2.1")
        await (await meet(ada)).cancel()
        await trio.sleep(61)
        messages = heard(ada)
        await meet(ada)
        assert any("30 s of CPU a day" in getattr(each, "text", "") for each in messages)


async def test_matches_that_hit_a_bug_are_drawn_and_there_is_still_a_winner(
    autojump_clock, monkeypatch
):
    async with toy_hall(errors=3) as place:
        monkeypatch.setattr(background, "play_out", lambda *_, **__: 1 / 0)
        cup = await (await place.person("Ada")).create_tournament("race", entrants=["B", "A"])
        await cup.start()
        assert (await cup.finished(), [m["winner"] for m in cup.matches]) == ("B", [None] * 3)


async def test_the_lobby_says_when_its_tournaments_have_changed(autojump_clock):
    async with toy_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        messages, before = heard(bo), await bo.browse(follow=True)
        await (await meet(ada)).finished()
        await trio.sleep(1)
        assert (messages[-1].tournaments > before.tournaments, messages[-1].rooms) == (True, [])
        (listing,) = await bo.tournaments()
        assert (listing.title, listing.phase, listing.entrants) == ("Meet", "finished", 8)
