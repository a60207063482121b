"""Tournaments that people enter."""

import pytest
import trio

from playhall.protocol.messages import Said
from playhall_server.tournament.storage import dump_tournament
from tests.server.tournaments.support import entered, order, pick, play_through, toy_hall, until
from tests.support.halls import heard, open_hall, play_out, refused, settle

BOTS = [f"b{n}=easy" for n in range(129)]


async def two_entered(place, *more, game="highest", **terms):
    ada, bo = await place.people("Ada", "Bo")
    hers = await ada.create_tournament(game, entrants=["me"], **terms)
    his = await entered(bo, hers.code)
    await hers.add(more)
    await hers.start()
    return hers, his


async def test_a_knockout_takes_each_player_to_their_seat_and_ends_with_a_winner(autojump_clock):
    async with toy_hall() as place, trio.open_nursery() as nursery:
        hers, his = await two_entered(place, "hard", "easy")
        nursery.start_soon(play_through, his, 3)
        await play_through(hers, 9)
        assert order(hers) == [("Ada", 1), ("hard", 2), ("Bo", 3), ("easy", 3)]
        assert await his.finished() == hers.winner == "Ada"
        final = hers.matches[-1]
        assert dict(zip(final["sides"], final["score"], strict=True)) == {"Ada": 9, "hard": 8}
        assert (final["stage"], final["winner"], len(hers.matches)) == ("final", "Ada", 3)
        assert (await his.replay(-1)).header.names == final["sides"]


@pytest.mark.parametrize("entrants", [["me", "hard"], ["easy", "hard"]])
async def test_in_a_series_the_sides_take_turns_to_open_though_the_game_draws_lots(
    autojump_clock, entrants
):
    async with toy_hall() as place:
        ada = await place.person("Ada")
        series = await ada.create_tournament("highest", entrants=entrants, best_of=15)
        await series.start()
        await play_through(series, 1)
        replays = [await series.replay(n) for n in range(len(series.matches))]
        openers = [each.header.names[each.steps[0].to_move] for each in replays]
        assert openers == [*series.info.names] * 4


async def test_a_game_night_of_real_games_is_played_hot_seat(autojump_clock):
    async with open_hall(bot_delay=0) as place:
        ada = await place.person("Ada")
        games, entrants = ["kale", "atwar", "domination"], ["me", "Bo=me", "Cy=me"]
        night = await ada.create_tournament(games, entrants=entrants, options={"size": "6x4"})
        await night.start()
        played = []
        async for room in night.rooms():
            played.append((room.game, len(room.mine)))
            while not room.result:
                await room.resign(next(s for s in room.mine if s not in room.update.out))
        assert played == [("kale", 2), ("atwar", 3), ("domination", 2), ("kale", 2)]
        assert sorted(night.matches[1]["ranks"]) == [1, 2, 3]
        assert sum(row.points for row in night.info.tables[0]) == 3 * 3 + 3 + 1


async def test_only_a_player_who_has_been_to_their_seat_is_said_to_be_back(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        hers = await ada.create_tournament("kale", entrants=["me"])
        await entered(bo, hers.code)
        await hers.start()
        messages = heard(cy)
        await until(hers, lambda info: info.live)
        await cy.watch((live := hers.info.live[0]).room)
        for name, hall in (("Ada", ada), ("Bo", bo)):
            await hall.join(live.room)
            await place.cut_off(name)
            await place.let_back(name)
        said = [each.text for each in messages if isinstance(each, Said) and each.room == live.room]
        assert said == [
            f"{name} {news}."
            for name in ("Ada", "Bo")
            for news in ("joined", "lost the connection", "is back")
        ]


async def test_a_match_between_people_is_rated_and_its_dice_verify(autojump_clock):
    async with open_hall() as place:
        hers, his = await two_entered(place, game="kale")
        async with trio.open_nursery() as nursery:

            async def play(tournament):
                async for room in tournament.rooms():
                    await play_out(room)
                    assert (await room.verify()).status == "verified"
                    assert len(await room.rating_changes()) == 2

            nursery.start_soon(play, his)
            await play(hers)
        assert hers.winner in ("Ada", "Bo")


async def test_someone_who_never_comes_forfeits_after_two_minutes_and_then_sooner(autojump_clock):
    async with toy_hall() as place:
        hers, _ = await two_entered(place, "easy", "hard", format="league")
        began = trio.current_time()
        await play_through(hers, 9)
        assert trio.current_time() - began == pytest.approx(120 + 20 + 20, abs=15)
        assert order(hers)[::3] == [("Ada", 1), ("Bo", 4)]
        assert sum("forfeit" in match for match in hers.matches) == 3


@pytest.mark.parametrize(
    ("game", "bots", "news"),
    [("kale", [], "The match is off"), ("atwar", ["easy"], "begins with fewer players")],
)
async def test_a_waiting_player_is_told_whether_the_match_goes_ahead_after_a_forfeit(
    autojump_clock, game, bots, news
):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        hers, messages = await ada.create_tournament(game, entrants=["me", *bots]), heard(ada)
        await entered(bo, hers.code)
        await hers.start()
        await until(hers, lambda info: info.live)
        await ada.join(hers.info.live[0].room)
        await trio.sleep(121)
        (left,) = (each for each in messages if each.type == "left")
        assert news in left.message
        assert len(hers.info.live) == len(bots)


async def test_if_neither_comes_the_higher_seed_goes_on(autojump_clock):
    async with toy_hall() as place:
        hers, _ = await two_entered(place)
        await until(hers, lambda info: info.live and info.live[0].forfeit_in)
        assert hers.info.live[0].forfeit_in == 120
        assert await hers.finished() == "Ada"


async def test_whoever_leaves_their_match_to_a_stand_in_loses_it(autojump_clock):
    async with toy_hall() as place:
        hers, his = await two_entered(place, best_of=2)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play_through, hers, 0)
            async for room in his.rooms():
                await room.leave()
                break
        assert (hers.winner, hers.matches[0]["winner"], max(hers.matches[0]["score"])) == (
            "Ada", "Ada", 5,
        )  # fmt: skip


async def test_a_room_tells_for_whom_a_bot_finished(autojump_clock):
    async with toy_hall() as place:
        hers, his = await two_entered(place)

        async def come_and_go():
            await (await anext(his.rooms())).leave()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(come_and_go)
            room = await anext(hers.rooms())
        async for _ in room.turns():
            await room.act(room.legal[0])
        await settle()
        assert [room.info.match.names[seat] for seat in room.info.stood_in] == ["Bo"]


async def test_withdrawing_resigns_the_running_match_and_the_others_play_on(autojump_clock):
    async with toy_hall() as place:
        hers, his = await two_entered(place, "hard", game="three")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play_through, hers, 2)
            await anext(his.rooms())
            await his.withdraw()
        assert order(hers) == [("hard", 1), ("Ada", 2), ("Bo", 3)]
        with refused("too_late"):
            await his.withdraw()


async def test_it_starts_and_ends_without_an_organiser_who_has_gone(autojump_clock):
    async with toy_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        hers = await ada.create_tournament("highest", entrants=["easy"])
        his = await entered(bo, hers.code)
        await hers.leave()
        await settle()
        assert his.info.starts_in == 300
        await play_through(his, 9)
        assert his.winner == "Bo"


async def test_an_organiser_who_plays_alone_is_never_hurried(autojump_clock):
    async with toy_hall(clocks=True) as place:
        ada = await place.person("Ada")
        cup = await ada.create_tournament("highest", entrants=["me", "hard"])
        await cup.start()
        await trio.sleep(600)
        room = await anext(cup.rooms())
        await room.pace(speed=2)
        await room.leave()
        await trio.sleep(600)
        await pick(await ada.join(room.code), 9)
        assert await cup.finished() == "Ada"


async def test_a_private_tournament_and_its_rooms_need_the_password_once(autojump_clock):
    async with toy_hall() as place:
        ada, bo, eve = await place.people("Ada", "Bo", "Eve")
        hers = await ada.create_tournament("highest", entrants=["me", "easy"], password="secret")
        assert (await bo.tournaments(), [t.yours for t in await ada.tournaments()]) == ([], [True])
        with refused("password_needed"):
            await bo.tournament(hers.code)
        await hers.start()
        room = await anext(hers.rooms())
        await pick(room, 9)
        with refused("password_needed"):
            await eve.watch(room.code)
        with refused("no_match"):
            await eve.replay(room.info.match.id)
        his = await bo.tournament(hers.code, "secret")
        assert (await bo.watch(room.code)).info.fixture.tournament == hers.code
        assert (await his.replay(0)).result["score"] in ([9, 1], [1, 9])


async def test_followers_chat_and_the_organiser_can_remove_one(autojump_clock):
    async with toy_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        hers = await ada.create_tournament("highest")
        his, messages = await entered(bo, hers.code), heard(ada)
        await his.chat("Hello {0}")
        await hers.kick(bo.player)
        assert "Hello {0}" in [each.text for each in messages if isinstance(each, Said)]
        assert hers.info.entrants == []
        with refused("removed"):
            await bo.tournament(hers.code)


@pytest.mark.parametrize(
    ("terms", "code", "words"),
    [
        ({"entrants": BOTS}, "bad_tournament", "at most 128"),
        ({"entrants": ["easy", "EASY"]}, "bad_entrant", "entered twice"),
        ({"entrants": ["me", "me"]}, "bad_entrant", "Second=me"),
        ({"entrants": ["eesy"]}, "bad_seats", "Did you mean 'easy'?"),
        ({"entrants": ["mine.py:choose"]}, "bad_seats", "plays offline"),
        ({"entrants": ["\u202e=easy"]}, "bad_name", "invisible"),
        ({"best_of": 100}, "bad_tournament", "1 to 99"),
        ({"best_of": 0}, "bad_tournament", "1 to 99"),
        ({"format": "swiss"}, "bad_argument", "format"),
        ({"format": "league", "entrants": BOTS[:50]}, "bad_tournament", "1,225"),
        ({"options": {"colour": 1}}, "bad_option", "colour"),
        ({"game": "multiverse"}, "bad_tournament", "no tournaments"),
        ({"game": ["kale", "nations"]}, "bad_tournament", "game night"),
        ({"game": ["kale", "atwar"], "format": "groups"}, "bad_tournament", "is a league"),
        ({"game": "nations", "preset": "world-2062"}, "bad_tournament", "Did you mean 'world-202"),
        ({"game": "nations", "entrants": ["Spain", "Narnia"]}, "bad_entrant", "no nation 'Narnia'"),
        ({"game": "nations", "entrants": ["Spain", "ESP"]}, "bad_entrant", "'Spain' is entered"),
        ({"game": "nations", "options": {"home": "Peru"}}, "bad_option", "sets the option home"),
    ],
)  # fmt: skip
async def test_bad_terms_are_refused_and_leave_nothing_behind(autojump_clock, terms, code, words):
    async with open_hall() as place:
        ada = await place.person("Ada")
        with refused(code, words):
            await ada.create_tournament(**{"game": "kale"} | terms)
        assert not len(place.hall.registry)


async def test_a_refused_request_changes_nothing(autojump_clock):
    async with toy_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        hers = await ada.create_tournament("highest")
        his, theirs = await entered(bo, hers.code), await cy.tournament(hers.code)

        async def each_is_refused(code, *requests):
            before = dump_tournament(place.hall.rooms[hers.code]).record
            for request in requests:
                with refused(code):
                    await request
            assert dump_tournament(place.hall.rooms[hers.code]).record == before

        await each_is_refused("bad_tournament", hers.start(), hers.fill(129))
        await each_is_refused("bad_entrant", his.enter(), theirs.withdraw(), hers.withdraw("Di"))
        await each_is_refused(
            "not_organiser",
            *(his.start(), his.add(["easy"]), his.fill(4), his.skip(), his.cancel()),
            *(his.kick(cy.player), theirs.withdraw("Bo")),
        )
        await each_is_refused("is_tournament", cy.join(hers.code), cy.watch(hers.code))
        await hers.fill(3, "hard")
        assert hers.info.names == ["Bo", "Hard bot", "Hard bot 2"]
        await hers.start()
        room = await anext(his.rooms())
        await trio.sleep(5)
        await each_is_refused("too_late", theirs.enter(), hers.add(["easy"]), hers.start())
        await each_is_refused("is_tournament", room.pace(paused=True), room.stand(0), room.start())
        await each_is_refused("not_a_tournament", cy.tournament(room.code))


async def test_cancelling_closes_its_rooms_and_ends_the_players_loops(autojump_clock):
    async with toy_hall() as place:
        hers, his = await two_entered(place)
        await hers.cancel()
        await settle()
        with refused("closed", "cancelled"):
            await anext(his.rooms())
        assert not len(place.hall.registry)


async def test_tournaments_have_their_own_limit_and_do_not_use_up_rooms(autojump_clock):
    async with toy_hall(rooms_per_player=1, tournaments_per_address=2) as place:
        ada, bo = await place.person("Ada", "192.0.2.1"), await place.person("Bo", "192.0.2.2")
        made = [await ada.create_tournament("highest", entrants=["me", "easy"]) for _ in range(2)]
        for each in made:
            await each.start()
        room = await ada.create("highest")
        with refused("too_many_tournaments", "at most 2"):
            await ada.create_tournament("highest")
        await bo.create_tournament("highest")
        await play_through(made[0], 9)
        await made[0].leave()
        await ada.create_tournament("highest")  # The finished one makes way.
        assert made[0].code not in place.hall.registry and room.code in place.hall.registry


async def test_only_those_who_may_make_rooms_may_organise(autojump_clock):
    async with toy_hall(creators=["0" * 24]) as place:
        with refused("not_a_creator"):
            await (await place.person("Ada")).create_tournament("highest")
