"""On every screen, nothing is cut off or covered, not even by a toast."""

import pytest

from tests.support import tour
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.mark.parametrize("walk", tour.WALKS)
@pytest.mark.parametrize("size", [(1280, 720), (420, 800), (900, 600)])
def test_nothing_is_cut_off_or_overlapping(window, serve, guests, walk, size):
    driver = window(size)
    for name in tour.WALKS[walk](driver, serve(), guests):
        assert layout_faults(driver.page, driver.app.ui.window) == [], name
        driver.app.context.toasts.add("This toast must find a place on every screen of the tour.")
        driver.step(2, dt=0)
        assert layout_faults(driver.page, driver.app.ui.window) == [], name
        driver.app.context.toasts.clear()
