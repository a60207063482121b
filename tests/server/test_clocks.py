import pytest
import trio

from playhall.protocol.messages import Said
from tests.support.halls import heard, open_hall


@pytest.mark.parametrize(
    ("arguments", "seconds"),
    [({}, 120), ({"password": "x"}, 0), ({"password": "x", "clock": 9}, 9), ({"clock": 0}, 0)],
)
async def test_a_public_room_has_a_clock_and_a_private_one_does_not(
    autojump_clock, arguments, seconds
):
    async with open_hall(clocks=True) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"], **arguments)
        assert (room.info.clock, room.update.clock) == (seconds, seconds or None)


@pytest.mark.parametrize("way_back", ["sit", "join", "act"])
async def test_the_clock_runs_in_every_phase_and_a_bot_stands_in_until_you_are_back(
    autojump_clock, way_back
):
    async with open_hall(bot_delay=1) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "open"], clock=20, seed=1)
        theirs, messages = await bo.join(room.code), heard(bo)
        for _ in range(4):
            await trio.sleep(4.9)
            await room.act({"type": "next_phase"})
        assert (room.update.clock, room.seats[0].level) == (pytest.approx(0.4), None)
        await anext(theirs.turns())
        assert room.seats[0].level == "normal"
        await theirs.act({"type": "end_turn"})
        await trio.sleep(0.1)
        await {
            "sit": room.sit,
            "join": lambda: ada.join(room.code),
            "act": lambda: room.act(room.legal[0]),
        }[way_back]()
        step = room.step
        await trio.sleep(19)
        assert (room.step, room.seats[0].level) == (step, None)
        said = [m.text for m in messages if isinstance(m, Said)]
        assert said == ["Ada ran out of time. A bot stands in.", "Ada is back."]


async def test_a_pause_stops_the_clock(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("domination", ["me", "me"], clock=20)
        await trio.sleep(15)
        await room.pace(paused=True)
        await trio.sleep(500)
        await room.pace(paused=False)
        await trio.sleep(4.9)
        assert not any(seat.level for seat in room.seats)
        await trio.sleep(0.2)
        assert any(seat.level for seat in room.seats)


async def test_a_seat_that_is_taken_back_in_a_pause_has_a_whole_turn(autojump_clock):
    async with open_hall(bot_delay=100) as place:
        room = await (await place.person("Ada")).create("atwar", ["me", "me"], clock=20)
        await trio.sleep(21)
        await room.pace(paused=True)
        await room.sit()
        await room.pace(paused=False)
        await trio.sleep(19)
        assert (room.update.clock, room.seats[0].level) == (20, None)
