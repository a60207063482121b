"""Profiles and the history of matches, and what they keep private."""

import pytest
import trio

from playhall.protocol.people import Tally
from tests.support.halls import lose, open_hall, refused


async def duel(loser, winner, game="kale", **more):
    room = await loser.create(game, **more)
    theirs = await winner.join(room.code, more.get("password"))
    await lose(room, theirs)
    match = room.info.match.id
    for each in (room, theirs):
        await each.leave()
    return match


async def test_a_profile_has_ratings_a_record_and_the_head_to_head(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        await duel(ada, bo)
        await duel(ada, bo, "domination", rated=False)
        await duel(bo, cy)
        await lose(await bo.create("kale", ["me", "easy"], seed=1))
        profile = await ada.profile("bo")
        assert (profile.player, profile.name, profile.online) == (bo.player, "Bo", True)
        assert profile.record == {"domination": Tally(won=1), "kale": Tally(won=1, lost=2)}
        assert profile.against_bots == {"kale": {"easy": Tally(lost=1)}}
        assert (profile.head_to_head, (await cy.profile(bo.player)).head_to_head) == (
            Tally(won=2),
            Tally(lost=1),
        )
        (standing,) = profile.ratings.values()
        assert (standing.provisional, standing.rank, standing.played) == (True, 0, 2)
        assert standing.history == [1000, 1105, standing.rating]
        bot = await bo.profile("easy")
        assert (bot.kind, bot.ratings["atwar"].rank, bot.head_to_head) == ("bot", 3, Tally(won=1))
        with refused("no_player", "Nobody"):
            await ada.profile("Nobody")


async def test_ten_matches_earn_a_rank(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        room = await ada.create("kale", ["me", "normal"], start=False)
        for played in range(1, 11):
            await room.start()
            await lose(room)
            standing = (await ada.profile()).ratings["kale"]
            assert (standing.provisional, standing.rank) == (
                (True, 0) if played < 10 else (False, 4)
            )


async def test_history_is_filtered_and_private_matches_stay_private(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        public, secret = await duel(ada, bo), await duel(ada, bo, password="secret")
        other = await duel(cy, bo, "domination")

        async def seen(by, **filters):
            return [past.match for past in await by.history(**filters)]

        assert await seen(bo, player="Ada") == [secret, public]
        assert await seen(cy, player="Ada") == await seen(cy, game="kale") == [public]
        assert await seen(ada, player=bo.player, game="domination") == [other]
        assert await seen(ada, before=other) == [secret, public]
        with refused("no_match"):
            await cy.history(before=secret)
        (past,) = await cy.history("Ada")
        assert (past.players, [each.gain for each in past.changes]) == (
            [ada.player, bo.player],
            [-105, 105],
        )


@pytest.mark.parametrize("player", [None, "Ada"])
async def test_history_pages_miss_nothing_even_of_one_instant(autojump_clock, monkeypatch, player):
    monkeypatch.setattr("playhall_server.match.recorder.time.time", lambda: 4e9)
    async with open_hall() as place:
        ada = await place.person("Ada")
        room, played = await ada.create("kale", ["me", "me"]), set()
        for _ in range(55):
            played.add(room.info.match.id)
            await room.resign()
            await room.start()
        first = await ada.history(player)
        rest = await ada.history(player, before=first[-1].match)
        assert (len(first), len(rest), {past.match for past in first + rest}) == (50, 5, played)


@pytest.mark.parametrize("password", [None, "secret"])
async def test_a_tournament_gives_trophies_and_a_private_one_shows_them_to_nobody_else(
    autojump_clock, password
):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        cup = await ada.create_tournament("kale", entrants=["me"], password=password)
        theirs = await bo.tournament(cup.code, password)
        await theirs.enter()
        await cup.start()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(anext, cup.rooms())
            await (await anext(theirs.rooms())).resign()
        await trio.sleep(1)
        (trophy,) = (await ada.profile()).trophies
        assert (trophy.place, trophy.entrants, (await bo.profile()).trophies) == (1, 2, [])
        assert (await bo.profile("Ada")).trophies == ([] if password else [trophy])
