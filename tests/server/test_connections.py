"""Bad bytes, silence, slow readers and dropped links."""

import gc
import selectors
import socket
import weakref

import pytest
import trio

from playhall import Unreachable, connect
from playhall.protocol.framing import encode
from playhall.protocol.messages import Said
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.hosting import host
from playhall_server.net.throttle import Throttle
from tests.support.halls import heard, open_hall, play_out, refused, settle

END_TURN = {"type": "end_turn"}


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"\x00\x00\x00\x01\xc1", "malformed"),
        (b"\x00\x00\x00\x02\xa1\xff", "malformed"),
        (b"\x00\x00\x00\x00", "malformed"),
        (b"\x00\x00\x00\x03\x81\x01\x01", "malformed"),
        (b"\x00\x00\x03\xe9" + b"\x91" * 1000 + b"\x00", "too_deep"),
        (b"GET / HTTP/1.1\r\n\r\n", "too_large"),
        (encode({"room": 7}), "malformed"),
    ],
)
async def test_a_malformed_message_costs_only_its_sender_the_connection(autojump_clock, data, code):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        raw = await place.raw("Bo")
        await raw.ask(type="watch", room=room.code)
        await raw.send(data)
        assert (await raw.expect("error"))["code"] == code
        assert await raw.receive() is None
        await room.act(END_TURN)
        assert (room.step, room.info.watching) == (1, 0)


async def test_a_request_from_a_later_version_is_refused_and_the_connection_kept(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        assert (await raw.ask(type="teleport"))["code"] == "unknown_type"
        assert (await raw.ask(type="ping"))["type"] == "done"


@pytest.mark.parametrize(
    ("first", "code"),
    [
        ({"type": "ping"}, "malformed"),
        ({"type": "hello", "protocol": 2, "name": "Ada"}, "version"),
        ({"type": "hello", "protocol": 1, "name": "\n"}, "bad_name"),
        ({"type": "hello", "protocol": 1, "name": "Ada", "token": "guess"}, "bad_token"),
    ],
)
async def test_a_bad_hello_is_turned_away(autojump_clock, first, code):
    async with open_hall() as place:
        raw = await place.raw()
        await raw.send(first)
        assert (await raw.receive())["code"] == code
        assert await raw.receive() is None


async def test_a_hall_can_have_a_password(autojump_clock):
    async with open_hall(password="open sesame") as place:
        with refused("password_needed"):
            await place.person("Ada")
        with refused("wrong_password"):
            await place.person("Ada", password="open")
        assert (await place.person("Ada", password="open sesame")).name == "Ada"


@pytest.mark.parametrize(("name", "seconds"), [(None, 10), ("Ghost", 30)])
async def test_a_silent_connection_is_dropped_and_one_that_pings_is_not(
    autojump_clock, name, seconds
):
    async with open_hall() as place:
        ada, raw, started = await place.person("Ada"), await place.raw(name), trio.current_time()
        connection = ada.welcome.connection
        assert (await raw.expect("error"))["code"] == "silent"
        assert trio.current_time() - started == pytest.approx(seconds)
        await trio.sleep(300)
        assert ((await ada.lobby()).online, ada.welcome.connection) == (1, connection)


async def test_a_reader_that_stalls_is_dropped_and_the_others_notice_nothing(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        stalled = await place.raw("Bo")
        await stalled.ask(type="watch", room=room.code)
        started = trio.current_time()
        for _ in range(2000):
            await room.act(END_TURN)
        assert (room.info.watching, trio.current_time()) == (0, started)


async def test_a_dropped_player_gets_their_seat_back_and_a_waiting_action_is_played_once(
    autojump_clock,
):
    async with open_hall() as place, trio.open_nursery() as nursery:
        ada = await place.person("Ada")
        room = await ada.create("atwar", ["me", "me"], password="secret")
        await place.cut_off("Ada")
        nursery.start_soon(room.act, END_TURN)
        await trio.sleep(5)
        assert (ada.online, room.step) == (False, 0)
        await place.let_back("Ada")
        assert (ada.online, room.step, room.mine) == (True, 1, [0, 1])


async def test_an_action_whose_answer_was_lost_is_not_played_again(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        match = place.hall.rooms[room.code].runner.match
        (peer,) = place.hall.rooms[room.code].members
        peer.transport.write = lambda data: None
        reply = room.submit({"type": "next_phase"})
        await settle()
        assert (match.step, room.step) == (1, 0)
        await reply  # The client notices the silence, redials, and sends it again.
        assert (match.step, room.step, room.view["phase"]) == (1, 1, "attack")


async def test_a_bot_stands_in_for_someone_who_stays_away_until_they_return(autojump_clock):
    async with open_hall(stand_in_after=30) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "open"], seed=1)
        theirs, messages = await bo.join(room.code), heard(bo)
        await place.cut_off("Ada")
        await trio.sleep(29)
        assert theirs.step == 0
        await anext(theirs.turns())
        await place.let_back("Ada")
        assert (room.mine, room.seats[0].level, room.step) == ([0], None, theirs.step)
        assert [m.text for m in messages if isinstance(m, Said)] == [
            "Ada lost the connection.",
            "A bot stands in for Ada.",
            "Bo now owns the room.",
            "Ada is back.",
        ]


async def test_the_newest_connection_holds_the_seat_and_the_older_is_told(autojump_clock):
    async with open_hall() as place:
        first = await place.person("Ada")
        old = await first.create("atwar", ["me", "normal"])
        second = await place.person("Ada", token=first.token)
        new = await second.join(old.code)
        await settle()
        assert (second.player, second.name, new.mine) == (first.player, "Ada", [0])
        with refused("displaced", "another window"):
            await old.act(END_TURN)
        await new.act(END_TURN)


async def test_after_the_hall_is_left_its_calls_say_so(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
    with pytest.raises(Unreachable, match="closed"):
        await ada.rooms()


async def test_neither_end_of_a_connection_uses_nagle(tmp_path):
    settings = Settings(host="127.0.0.1", port=0, data=tmp_path)
    async with host(Hall(settings)) as hosted, connect(hosted.invites[0], name="Ada") as hall:
        (theirs,) = hosted.server.connections
        ends = theirs._socket, hall._pool._connections[0]._stream.transport_stream
        assert all(end.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) for end in ends)


async def test_a_match_is_played_where_trio_cannot_wait_on_a_selector(autojump_clock, monkeypatch):
    monkeypatch.setattr(selectors, "DefaultSelector", selectors.SelectSelector)  # As on Windows.
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("domination", ["me", "normal"])
        watched = await bo.watch(room.code)
        await place.cut_off("Ada")
        await place.let_back("Ada")
        await play_out(room)
        await settle()
        assert room.result and watched.result == room.result


async def test_a_move_overtakes_a_flood(autojump_clock):
    async with open_hall(messages_per_second=50) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"])
        for _ in range(5):
            await (await place.raw("Eve")).send(*[{"type": "ping"}] * 1000)
        await room.act(END_TURN)
        assert not place.hall.counters.refusals
        await settle()
        assert place.hall.counters.refusals == {"rate_limited": 5 * 800}


async def test_a_lane_takes_only_its_share_of_the_time(autojump_clock):
    lane = Throttle(0.25)
    for _ in range(11):
        async with lane:
            started = trio.current_time()
            autojump_clock.jump(1)
    assert started == 40


async def test_abandoned_rooms_leave_nothing_behind(autojump_clock):
    async with open_hall(abandon_after=60, rest_for=60) as place:
        ghosts = []
        for seats in (["me", "open"], ["me", "normal"]) * 10:
            raw = await place.raw("Ada", "203.0.113.7")
            code = (await raw.ask(type="create", game="kale", seats=seats))["room"]
            ghosts += map(weakref.ref, [place.hall.rooms[code], *place.server.connections])
            await raw.stream.aclose()
        await trio.sleep(70)
        gc.collect()
        assert not any(ghost() for ghost in ghosts)
        assert not (
            place.hall.unloaded_rooms
            or place.hall.clients
            or place.server.store_writer.store.summaries()
        )
