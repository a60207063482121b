"""Every limit answers quickly, with an error that names it."""

import hashlib

import pytest
import trio

from playhall.protocol.messages import Said
from playhall_server.hall.addresses import client_ip_of
from playhall_server.hall.rate_limits import RateLimit
from tests.support.halls import heard, open_hall, refused, settle

HOME, ELSEWHERE = "203.0.113.7", "203.0.113.8"
"""Labels on socket pairs. Nothing is sent to them."""
END_TURN = {"type": "end_turn"}


async def test_past_a_burst_of_200_messages_only_50_a_second_are_carried_out(autojump_clock):
    async with open_hall(messages_per_second=50) as place:
        raw = await place.raw("Ada")
        for allowed in (200, 50):
            await raw.send(*({"type": "ping", "id": n} for n in range(210)))
            answers = [await raw.receive() for _ in range(210)]
            assert [a["id"] for a in answers] == list(range(210))
            assert [a["id"] for a in answers if a["type"] == "done"] == list(range(allowed))
            assert answers[-1]["code"] == "rate_limited"
            assert "50 messages a second, in bursts of 200" in answers[-1]["message"]
            await trio.sleep(1.001)


async def test_the_api_keeps_to_the_rate_by_itself_and_in_order(autojump_clock):
    async with open_hall(messages_per_second=50) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        started = trio.current_time()
        replies = [room.submit(END_TURN, seat=n % 2, turn=n + 1) for n in range(400)]
        assert [(await reply).step for reply in replies] == list(range(1, 401))
        assert trio.current_time() - started == pytest.approx((400 - 200) / 50, abs=0.4)
        assert not place.hall.counters.refusals


async def test_the_api_waits_and_retries_where_a_server_is_stricter_than_it_said(autojump_clock):
    async with open_hall(messages_per_second=50) as place:
        ada = await place.person("Ada")
        bucket = ada._pool._connections[0]._send_queue._bucket
        bucket.spend(trio.current_time(), -1000)
        bucket.burst = 1000
        async with trio.open_nursery() as nursery:
            for _ in range(260):
                nursery.start_soon(ada.rooms)
        assert place.hall.counters.refusals["rate_limited"] >= 60


async def test_a_player_has_five_chat_lines_in_ten_seconds_wherever_they_are(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar")
        await bo.watch(room.code)
        messages = heard(bo)
        for n in range(5):
            await room.chat(str(n))
        twin = await place.person("Ada", token=ada.token)
        for speaker in (room, ada, twin):
            with refused("too_much_chat", "5 lines in 10 s"):
                await speaker.chat("More")
        await bo.chat("Others may")
        await trio.sleep(10)
        await room.chat("Again")
        await settle()
        assert [m.text for m in messages if isinstance(m, Said)] == [*"01234", "Again"]


async def test_five_wrong_guesses_shut_new_doors_for_a_minute_but_no_way_back(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.person("Ada"), await place.person("Bo", HOME)
        theirs = await ada.create("atwar", password="right")
        own = await bo.create("atwar", ["me", "me"], password="mine")
        for code in ("BBBBB", "CCCCC", "DDDDD"):
            with refused("no_room"):
                await bo.watch(code)
        for guess in ("one", "two"):
            with refused("wrong_password"):
                await bo.join(theirs.code, guess)
        for code, password in (("FFFFF", None), (theirs.code, "right"), (theirs.code, None)):
            with refused("too_many_guesses", "5 a minute for a player"):
                await bo.join(code, password)
        await place.cut_off("Bo")
        await place.let_back("Bo")
        await own.act(END_TURN)
        await trio.sleep(60)
        assert (await bo.join(theirs.code, "right")).mine == [1]


async def test_an_address_has_thirty_guesses_however_many_players_it_makes_up(autojump_clock):
    async with open_hall(password="sesame") as place:
        ada = await place.person("Ada", HOME, password="sesame")
        for _ in range(30):
            with refused("wrong_password"):
                await place.person("Eve", HOME, password="guess")
        with refused("too_many_guesses", "30 a minute for an address"):
            await place.person("Eve", HOME, password="sesame")
        await place.person("Bo", ELSEWHERE, password="sesame")
        await place.cut_off("Ada")
        await place.let_back("Ada")
        assert ada.online


async def test_a_refusal_in_a_room_does_not_tell_whether_the_room_exists(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", password="secret")
        raw = await place.raw("Eve")
        for code in (room.code, "BBBBB"):
            assert (await raw.ask(type="chat", room=code, text="?"))["code"] == "not_in_room"


async def test_an_address_has_so_many_connections_and_gets_one_back_when_one_closes(autojump_clock):
    async with open_hall(max_per_address=2) as place:
        first, _ = await place.raw("Ada", HOME), await place.raw("Bo", HOME)
        with refused("too_many_connections", "at most 2 connections from one address"):
            await place.person("Cy", HOME)
        await place.person("Di", ELSEWHERE)
        await first.stream.aclose()
        await settle()
        assert (await place.person("Cy", HOME)).online


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("::ffff:203.0.113.7", HOME),
        ("2001:db8:1:2:aaaa::1", "2001:db8:1:2::/64"),
        ("2001:db8:1:2::/64", "2001:db8:1:2::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("::1", "::1"),
    ],
)
def test_a_whole_ipv6_network_counts_as_one_address(host, origin):
    assert client_ip_of(host) == origin


def test_a_quota_forgets_those_who_have_been_quiet():
    quota = RateLimit(2, 10)
    for second in range(1000):
        quota.count(second, second)
    assert len(quota._times) == 11


async def test_a_full_hall_closes_an_abandoned_room_and_else_refuses(autojump_clock):
    async with open_hall(max_rooms=2) as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        abandoned, _ = await ada.create("atwar"), await bo.create("atwar")
        with refused("too_many_rooms", "at most 2 rooms"):
            await cy.create("kale")
        await place.cut_off("Ada")
        await trio.sleep(6)
        await cy.create("kale")
        assert abandoned.code not in place.hall.unloaded_rooms


async def test_making_rooms_can_be_kept_to_some_players(autojump_clock):
    token = "a" * 43
    async with open_hall(creators=[hashlib.sha256(token.encode()).hexdigest()[:24]]) as place:
        ada, bo = await place.person("Ada", token=token), await place.person("Bo")
        with refused("not_a_creator", bo.player):
            await bo.create("atwar")
        assert (await bo.join((await ada.create("atwar")).code)).mine == [1]


async def test_a_password_is_the_same_however_its_accents_were_typed(autojump_clock):
    async with open_hall(password="caf\u00e9") as place:
        ada = await place.person("Ada", password="cafe\u0301")
        room = await ada.create("atwar", password="g\u00fcl")
        bo = await place.person("Bo", password="caf\u00e9")
        assert (await bo.join(room.code, "gu\u0308l")).mine == [1]


async def test_an_address_that_fills_the_hall_with_matches_loses_only_its_own(autojump_clock):
    async with open_hall(max_rooms=20) as place:
        codes = []
        for origin in (ELSEWHERE, *[HOME] * 19):
            raw = await place.raw("Someone", origin)
            codes.append((await raw.ask(type="create", game="kale", seats=["me", "me"]))["room"])
            await raw.stream.aclose()
            await trio.sleep(6)
        await (await place.person("Ada")).create("kale")
        assert [code for code in codes if code not in place.hall.unloaded_rooms] == [codes[1]]


async def test_an_address_keeps_only_so_many_games_running_by_themselves(autojump_clock):
    async with open_hall(max_per_address=2) as place:
        eve = await place.person("Eve", HOME)
        first, _, other = [await eve.create(game) for game in ("nations", "multiverse", "kale")]
        with refused("too_many_rooms", "at most 2 games that play by themselves"):
            await eve.create("nations")
        with refused("too_many_rooms"):
            await other.configure("nations")
        await (await place.person("Ada", ELSEWHERE)).create("nations")
        await first.leave()
        await other.configure("nations")


async def test_coming_and_going_is_no_way_round_the_chat_limit(autojump_clock):
    async with open_hall() as place:
        ada, eve = await place.people("Ada", "Rude words")
        room, messages = await ada.create("atwar"), heard(ada)
        for _ in range(10):
            await (await eve.watch(room.code)).leave()
        assert [m.text for m in messages if isinstance(m, Said)] == ["Rude words is watching."]


async def test_after_too_many_guesses_a_right_one_does_not_show_an_unlisted_room(autojump_clock):
    async with open_hall() as place:
        ada, bo, eve = await place.people("Ada", "Bo", "Eve")
        room = await ada.create("atwar", ["me", "me"])
        watched = await bo.watch(room.code)
        for guesser in (bo, eve) * 5:
            with refused("no_room"):
                await guesser.watch("BBBBB")
        await place.cut_off("Ada")
        await place.cut_off("Bo")
        with refused("too_many_guesses"):
            await eve.watch(room.code)
        await place.let_back("Bo")
        await watched.chat("Still here")
