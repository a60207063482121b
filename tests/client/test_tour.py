"""Tests of what must be true on every screen: a clean layout, and access by keyboard."""

import pytest

from tests.support import tour
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.fixture(params=[tour.rooms, tour.tournaments, tour.people, tour.review, tour.getting_in])
def screens(request):
    return request.param


@pytest.mark.parametrize("size", [(1280, 720), (420, 800), (900, 600)])
def test_nothing_is_cut_off_or_overlapping(window, serve, guests, screens, size):
    driver = window(size)
    for name in screens(driver, serve(), guests):
        assert layout_faults(driver.page, driver.app.ui.window) == [], name


def test_tab_comes_to_every_control(window, serve, guests, screens):
    driver = window((420, 800))
    for name in screens(driver, serve(), guests):
        # A board has keys of its own.
        controls = {each for each in driver.page.widgets if not each.startswith("tile:")}
        for control in driver.tab_round():
            controls.discard(control)
            if not controls:
                break
        assert not controls, name
        driver.app.ui.stop_typing()
        driver.app.ui.stop_tabbing()
