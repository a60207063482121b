"""The lobby's list of rooms, in a small hall and in a large one."""

from contextlib import closing

import pytest

from playhall.protocol.address import Address
from playhall_client.session.servers import RemoteServer
from tests.support.guests import Guests
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_a_large_hall_has_a_search_filters_and_pages(window, serve, size):
    served, driver = serve(PLAYHALL_ROOMS_PER_PLAYER=100), window(size)
    with closing(Guests()) as guests:
        bo, cy = (guests.arrive(served.invite, name) for name in ("Bo", "Çağrı"))
        driver.app.go(RemoteServer(Address.parse(served.invite)), None)
        driver.sees("Exhibition")
        assert "search" not in driver.page.widgets

        for _ in range(55):
            guests.run(bo.create, "domination", ["me", "me"])
        wanted = guests.run(cy.create, "kale")
        driver.sees("1–50 of 61")
        assert not layout_faults(driver.page, driver.app.ui.window)
        driver.click("next")
        driver.sees("51–61 of 61")

        driver.fill("search", "çağ")
        driver.until(lambda: driver.app.context.session.lobby.total == 1)
        driver.find(f"join:{wanted.code}")
        driver.fill("search", "nobody")
        driver.sees("No such room.")
