"""Today's window in a hall of the released server, which has no profiles and no challenges."""

import pytest

from tests.client.conftest import guests, window  # noqa: F401
from tests.client.test_profiles import arrive
from tests.support import duels

pytestmark = pytest.mark.graphics


def test_the_window_hides_what_the_released_server_cannot_do(release, serve, window, guests):  # noqa: F811
    served = serve(PLAYHALL_EXHIBITIONS="false", **release.variables)
    bo = guests.arrive(served.invite, "Bo")
    guests.run(duels.lose_to_bot, bo, "easy")
    room = guests.run(bo.create, "domination")
    driver = arrive(window, served)
    driver.find(f"join:{room.code}")
    assert not [
        name for name in driver.page.widgets if name.startswith(("you:", "person:", "room:"))
    ]
    assert not driver.page.says("No clock")
    driver.click("history")
    driver.find("replay:0")
    driver.step(5)
    assert not {"player", "game", "replay:1"} & driver.page.widgets.keys()
    assert not driver.page.says("too old")
    driver.press("ESCAPE")
    driver.click(f"join:{room.code}")
    driver.until(lambda: driver.table and driver.table.update)
    assert arrive_again(window).table.info.room == room.code


def arrive_again(open_window):
    driver = open_window(name="Ada")
    driver.click("join")
    driver.click("recent:0")
    driver.until(lambda: driver.table)
    return driver
