"""Tests of intents: the endless tour of the games, and the order in which intents run."""

from functools import partial

import pytest
import trio

from playhall.protocol.messages import RoomInfo
from playhall_client.session.intents import BETWEEN_GAMES_SECONDS, Tour
from tests.support.driver import offline
from tests.support.halls import heard, open_hall
from tests.support.toys import TOYS


async def test_a_tour_goes_on_when_the_link_drops_as_it_changes_game(autojump_clock):
    async with open_hall(TOYS) as place, trio.open_nursery() as nursery:
        hall = await place.person("Ada")
        messages = heard(hall)
        nursery.start_soon(Tour([TOYS["clock"]]), hall)
        await trio.sleep(5 + BETWEEN_GAMES_SECONDS - 0.5)
        (peer,) = place.hall.clients
        peer.transport.write = lambda data: None
        await trio.sleep(1)
        await place.cut_off("Ada")
        await place.let_back("Ada")
        await trio.sleep(60)
        nursery.cancel_scope.cancel()
        assert len({m.room for m in messages if isinstance(m, RoomInfo)}) >= 4
        assert len(place.hall.rooms) == 1


@pytest.mark.graphics
def test_requests_made_in_one_frame_are_sent_in_their_order(window):
    driver, begun = offline(window, "kale", ["me", "me"]), []
    session = driver.app.context.session

    async def intent(number, hall):
        begun.append(number)

    for _ in range(10):
        for number in range(20):
            session.ask(partial(intent, number))
        driver.until(lambda: not session.pending)
    assert begun == 10 * list(range(20))
