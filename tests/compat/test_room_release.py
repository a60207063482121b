"""Today's room and match screens on the last release's server."""

import pytest

from playhall.protocol.address import Address
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from tests.client.conftest import guests, window

__all__ = ["guests", "window"]

pytestmark = pytest.mark.graphics


def test_on_the_released_server_a_rematch_is_one_click(release, serve, window, guests):
    served, driver = serve(**release.variables), window()
    driver.app.go(RemoteServer(Address.parse(served.invite)), Create("domination"))
    driver.until(lambda: driver.table)
    guests.run(guests.arrive(served.invite, "Bo").join, driver.table.info.room)
    driver.find("resign")
    driver.press("F5")
    driver.sees("Good luck!")
    assert not any(name.startswith(("player:", "speaker:")) for name in driver.page.widgets)
    driver.click("resign")
    driver.click("resign:confirm")
    driver.click("rematch")
    driver.until(lambda: driver.table.info.match.number == 2)
