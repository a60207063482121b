"""Rooms, seats and the lobby, through the Python API on a mock clock."""

import pytest
import trio

from playhall.games.atwar import AtWar
from playhall.protocol.messages import Lobby, Said
from tests.support.halls import heard, open_hall, play_out, refused, settle
from tests.support.toys import TOYS


def names(room):
    return [seat.name for seat in room.seats]


def said(messages):
    return [(m.name, m.text) for m in messages if isinstance(m, Said)]


async def test_play_starts_once_no_seat_is_open(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "open", "normal"])
        assert (room.view, room.legal, room.mine) == ({}, [], [0])
        assert len(room.code) == 5 and not set(room.code) & set("AEIOU01")
        theirs = await bo.join(f" {room.code.lower()} ")
        await settle()
        assert names(room) == ["Ada", "Bo", "AI Alpha"]
        assert theirs.view == room.view and theirs.mine == [1]
        assert (bool(room.legal), theirs.legal, theirs.to_move) == (True, [], 0)


async def test_the_lobby_is_live_and_lists_public_rooms_and_everyone_online(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        await ada.lobby(follow=True)
        messages, bo = heard(ada), await place.person("Bo", bot=True)
        public = await bo.create("atwar")
        await bo.create("atwar", password="secret")
        await bo.chat("Anyone?")
        await trio.sleep(1)
        lobby = [m for m in messages if isinstance(m, Lobby)][-1]
        assert [(r.code, r.open_seats, r.names) for r in lobby.rooms] == [(public.code, 2, ["Bo"])]
        assert [(p.name, p.bot) for p in lobby.people] == [("Ada", False), ("Bo", True)]
        assert said(messages) == [("Bo", "Anyone?")]


async def test_a_password_guards_both_playing_and_watching(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", password="secret")
        for enter in (bo.join, bo.watch):
            with refused("password_needed"):
                await enter(room.code)
            with refused("wrong_password"):
                await enter(room.code, "Secret")
        with refused("no_room", "Check the code"):
            await bo.join("ZZZZZ")
        assert (await bo.join(room.code, "secret")).mine == [1]


async def test_room_chat_reaches_the_room_alone_and_a_latecomer(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        room, at_bo, at_cy = await ada.create("atwar"), heard(bo), heard(cy)
        await cy.lobby(follow=True)
        await room.chat("Günaydın")
        await bo.watch(room.code)
        assert (said(at_bo)[0], said(at_cy)) == (("Ada", "Günaydın"), [])


async def test_a_look_alike_name_gets_a_number(autojump_clock):
    async with open_hall() as place:
        _, poser = await place.people("Ada", "АDA")
        assert poser.name == "АDA 2"


async def test_hot_seat_players_each_have_a_name(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me", "me"], start=False)
        await room.sit(1, "Bo")
        with refused("name_taken"):
            await room.sit(2, "bo")
        await room.start()
        assert (names(room), room.mine) == (["Ada", "Bo", "Player 3"], [0, 1, 2])
        await room.act({"type": "end_turn"})
        await room.act({"type": "end_turn"})
        assert room.to_move == 2


async def test_only_the_owner_has_the_controls(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await bo.join((await ada.create("atwar")).code)
        controls = (room.fill(), room.start(), room.kick(ada.player), room.assign(2, "easy"))
        for control in (*controls, room.configure(seats=2), room.pace(speed=2)):
            with refused("not_owner"):
                await control


async def test_someone_who_is_removed_is_told_and_cannot_return(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar")
        theirs = await bo.join(room.code)
        await room.kick(bo.player)
        assert [seat.kind for seat in room.seats] == ["person", "open", "open"]
        with refused("removed"):
            await anext(theirs.turns())
        with refused("removed"):
            await bo.watch(room.code)


async def test_a_spectator_comes_at_any_moment_and_takes_a_seat_for_the_rematch(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "open"])
        await room.fill("easy")
        await room.act(room.legal[0])
        with refused("in_progress", "watch"):
            await bo.join(room.code)
        theirs = await bo.watch(room.code)
        assert (theirs.step, theirs.view, theirs.mine) == (1, room.view, [])
        with refused("in_progress"):
            await theirs.sit(1)
        await room.resign()
        await room.assign(1, "open")
        await theirs.sit()
        await room.start()
        await settle()
        await theirs.resign()
        await settle()
        assert [(seat.name, seat.wins) for seat in room.seats] == [("Ada", 1), ("Bo", 0)]
        assert (room.update.match, room.result["winner"]) == (2, 0)


async def test_the_tally_counts_wins_across_matches(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        for loser in (0, 1, 1):
            await room.resign(loser)
            await room.sit(0, f"Ada {room.update.match}")
            await room.start()
        assert [seat.wins for seat in room.seats] == [2, 1]


async def test_everyone_stays_while_the_game_changes_and_gets_their_seat_back(autojump_clock):
    async with open_hall({"atwar": AtWar(), **TOYS}) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "open"])
        theirs = await bo.join(room.code)
        with refused("in_progress"):
            await room.configure("clock")
        await room.resign()
        await room.configure("clock")
        await room.start()
        await settle()
        assert (theirs.game, theirs.seats, theirs.info.watching) == ("clock", [], 2)
        await room.configure("cards")
        await room.start()
        assert (names(room), room.view["played"]) == (["Ada", "Bo"], 0)


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"game": "chess"}, "unknown_game", "atwar"),
        ({"seats": ["me"]}, "bad_seats", "2 to 6 seats, not 1"),
        ({"seats": ["me", "norml"]}, "bad_seats", "Did you mean 'normal'?"),
        ({"seats": ["me", "bot.py:choose"]}, "bad_seats", "offline"),
        ({"options": {"fog": 1}}, "bad_option", "limit"),
        ({"seats": "me,normal"}, "bad_argument", "seats: should be a valid list"),
        ({"seed": "one"}, "bad_argument", "seed"),
        ({"options": {"limit": object()}}, "not_plain", "Only text"),
    ],
)
async def test_a_bad_request_for_a_room_makes_none(autojump_clock, arguments, code, words):
    async with open_hall() as place:
        ada = await place.person("Ada")
        with refused(code, words):
            await ada.create(**{"game": "atwar", **arguments})
        assert await ada.rooms() == []


async def test_a_player_has_at_most_eight_rooms(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        rooms = [await ada.create("atwar") for _ in range(8)]
        with refused("too_many_rooms", "8"):
            await ada.create("atwar")
        await rooms[0].leave()
        await ada.create("atwar")


async def test_ownership_passes_on_and_the_last_to_leave_closes_the_room(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar")
        theirs = await bo.join(room.code)
        await room.leave()
        await settle()
        assert (theirs.info.owner, theirs.seats[0].kind) == (bo.player, "open")
        await theirs.leave()
        assert place.hall.rooms == {}


async def test_a_room_that_everyone_dropped_out_of_rests_and_expires_in_the_end(autojump_clock):
    async with open_hall(rest_for=60) as place:
        await (await place.person("Ada")).create("atwar", ["me", "normal"])
        await place.cut_off("Ada")
        await trio.sleep(59)
        assert (place.hall.rooms, len(list(place.hall.unloaded_rooms))) == ({}, 1)
        await trio.sleep(7)
        assert (list(place.hall.unloaded_rooms), place.server.store_writer.store.summaries()) == (
            [],
            {},
        )


async def test_an_exhibition_idles_until_someone_watches_and_then_goes_on_for_ever(autojump_clock):
    async with open_hall({"atwar": AtWar()}, exhibitions=True) as place:
        await trio.sleep(3600)
        ada = await place.person("Ada")
        (listing,) = await ada.rooms()
        room = await ada.watch(listing.code)
        assert (listing.exhibition, room.step) == (True, 0)
        async for _ in room.updates():
            pass
        await trio.sleep(20)
        assert (room.update.match, room.result) == (2, None)
        await room.leave()
        step = room.step
        await trio.sleep(3600)
        assert (await ada.watch(listing.code)).step == step


async def test_a_seed_gives_the_same_match_at_any_pace(autojump_clock):
    endings = []
    for delay in (0, 2):
        async with open_hall(bot_delay=delay) as place:
            room = await (await place.person("Ada")).create(
                "atwar", ["me", "easy", "normal"], seed=9
            )
            await play_out(room)
            endings.append((room.step, room.view))
    assert endings[0] == endings[1]


async def test_finished_rooms_make_way_for_new_ones(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        for _ in range(12):
            await (await ada.create("atwar", ["me", "normal"])).resign()
        assert len(place.hall.rooms) == 8


async def test_someone_who_sits_down_between_matches_waits_for_the_next(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["normal", "me"])
        await room.resign()
        await room.assign(0, "open")
        theirs = await bo.join(f"playhall://localhost/{room.code}")
        assert theirs.result is None
        async with trio.open_nursery() as nursery:
            nursery.start_soon(anext, theirs.turns())
            nursery.start_soon(room.next_match)
            await settle()
            await room.start()
        assert (theirs.update.match, theirs.to_move) == (2, 0)


async def test_a_private_or_empty_room_is_listed_only_to_its_players(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        private = await ada.create("atwar", ["me", "normal"], password="secret")
        empty = await ada.create("atwar", ["me", "normal"])
        await empty.leave()
        assert [room.code for room in (await ada.lobby()).rooms] == [private.code, empty.code]
        assert (await bo.lobby()).rooms == []


async def test_a_spectator_cannot_take_over_a_match_that_its_player_may_return_to(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "normal"])
        watched = await bo.watch(room.code)
        await room.leave()
        with refused("not_owner"):
            await watched.kick(ada.player)
        async for _ in watched.updates():
            pass
        await settle()
        assert watched.info.owner == bo.player


async def test_with_every_person_out_the_owner_need_not_wait_for_the_bots(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "normal", "normal"])
        await room.resign()
        assert (room.update.out, room.result) == ([0], None)
        await room.start()
        assert room.update.match == 2


async def test_the_owner_cannot_unseat_someone_and_can_take_back_a_start(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "open"])
        await room.hold()
        await bo.join(room.code)
        with refused("seat_taken", "Bo"):
            await room.assign(1, "easy")
        assert room.info.phase == "waiting"
