"""Actions, bots and ticks in a running match."""

from itertools import pairwise

import pytest
import trio

from playhall import connect
from playhall.games.atwar import AtWar
from playhall.games.atwar.rules import BEATS
from playhall_server.bots.registry import BotRegistry
from tests.support.halls import heard, open_hall, refused, settle
from tests.support.slow_link import relay
from tests.support.toys import TOYS

END_TURN = {"type": "end_turn"}


async def raw_player(place):
    raw = await place.raw("Ada")
    room = (await raw.ask(type="create", game="atwar", seats=["me", "me", "normal"]))["room"]

    async def act(**fields):
        usual = {"room": room, "match": 1, "turn": 1, "seat": 0, "action": {"type": "next_phase"}}
        return await raw.ask(type="act", **usual | fields)

    return act, place.hall.rooms[room].runner.match


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"action": {"type": "attack", "source": "NAW", "target": "NAE"}}, "illegal"),
        ({"action": {"type": "fly"}}, "bad_action"),
        ({"seat": 1}, "not_your_turn"),
        ({"seat": 2}, "not_your_seat"),
        ({"seat": 9}, "bad_seats"),
        ({"turn": 0}, "stale"),
        ({"match": 2}, "stale"),
        ({"room": "ZZZZZ"}, "not_in_room"),
    ],
)
async def test_a_refused_action_changes_nothing_and_play_goes_on(autojump_clock, fields, code):
    async with open_hall() as place:
        act, match = await raw_player(place)
        before = match.save()
        assert (await act(**fields))["code"] == code
        assert match.save() == before
        assert (await act())["step"] == 1


async def test_a_resent_action_gets_its_first_answer_and_is_played_once(autojump_clock):
    async with open_hall() as place:
        act, match = await raw_player(place)
        first = await act(serial=1, action=END_TURN)
        assert await act(serial=1, action=END_TURN) == first
        assert (await act(serial=1))["code"] == "stale"
        assert match.step == 1


async def test_ten_actions_sent_at_once_on_a_slow_link_take_one_round_trip(autojump_clock):
    async with open_hall() as place, trio.open_nursery() as nursery:

        async def dial():
            near, far = trio.testing.memory_stream_pair()
            nursery.start_soon(relay, far, await place.server.dial(), lambda: 0.15)
            return near

        async with connect(dial, name="Ada") as hall:
            room = await hall.create("atwar", ["me", "normal"])
            started = trio.current_time()
            for reply in [room.submit({"type": "next_phase"}) for _ in range(10)]:
                await reply
            assert room.step == 10
            assert trio.current_time() - started == pytest.approx(0.3)


async def test_bots_leave_time_to_follow_each_roll_and_the_owner_sets_the_pace(autojump_clock):
    async with open_hall(bot_delay=1) as place:
        room = await (await place.person("Ada")).create("atwar", ["normal"] * 3, seed=1)
        await room.pace(paused=True)
        await trio.sleep(100)
        assert room.step == 0
        await room.pace(paused=False)
        steps = [(trio.current_time(), u.events[0]["type"]) async for u in room.updates()]
        waits = [later[0] - at for (at, kind), later in pairwise(steps) if kind == "rolled"]
        assert min(waits) == pytest.approx(BEATS["rolled"])

        await room.pace(speed=4)
        await room.start()
        steps = [(trio.current_time(), u.events[0]["type"]) async for u in room.updates()]
        waits = [later[0] - at for (at, kind), later in pairwise(steps) if kind == "rolled"]
        assert min(waits) == pytest.approx(BEATS["rolled"] / 4)


@pytest.mark.parametrize("bot", [lambda *_: 1 / 0, lambda *_: {"type": "cheat"}, lambda *_: None])
async def test_a_faulty_bot_gets_a_legal_move_and_the_match_goes_on(autojump_clock, bot):
    async with open_hall({"atwar": AtWar()}, BotRegistry({"atwar": {"normal": bot}})) as place:
        ada = await place.person("Ada")
        room = await ada.create("atwar", ["normal", "me"])
        messages = heard(ada)
        await anext(room.turns())
        assert room.to_move == 1
    (notice,) = [message.text for message in messages if message.type == "said"]
    assert notice.startswith("AI Alpha failed, and moves at random")


async def test_a_bug_in_the_rules_costs_one_action_and_not_the_match(autojump_clock):
    async with open_hall(TOYS, errors=1) as place:
        room = await (await place.person("Ada")).create("cards", ["me", "me"])
        with refused("internal"):
            await room.act({"type": "play", "crash": True})
        await room.act({"type": "play"})
        assert (room.step, room.view["played"]) == (1, 1)


async def test_in_a_game_that_hides_things_each_sees_only_their_own(autojump_clock):
    async with open_hall(TOYS) as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        first = await ada.create("cards", seed=1)
        rooms = [first, await bo.join(first.code), await cy.watch(first.code)]
        await settle()
        await first.act({"type": "play"})
        await settle()
        cards = place.hall.rooms[first.code].runner.match.state.cards
        assert [room.view["card"] for room in rooms] == [*cards, None]


@pytest.mark.parametrize("speed", [1, 2, 4])
async def test_a_game_that_runs_by_itself_streams_twenty_frames_a_second_at_any_speed(
    autojump_clock, speed
):
    async with open_hall(TOYS) as place:
        room = await (await place.person("Ada")).create("clock", start=False)
        await room.pace(speed=speed)
        await room.start()
        frames = [(trio.current_time(), frame) async for frame in room.frames()]
        for (at, frame), (later_at, later) in pairwise(frames):
            assert later_at - at == pytest.approx(0.05)
            assert (later.number - frame.number, later.data[0] - frame.data[0]) == (1, speed)
        assert (room.step, room.result["length"]) == (5, 100)
