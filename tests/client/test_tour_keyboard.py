"""The keyboard reaches every control of the platform's screens."""

import pytest

from tests.support import tour

pytestmark = pytest.mark.graphics


@pytest.mark.parametrize("walk", ["rooms", "tournaments", "people", "review", "getting_in"])
def test_tab_comes_to_every_control(window, serve, guests, walk):
    driver = window((420, 800))
    for name in tour.WALKS[walk](driver, serve(), guests):
        # A board has keys of its own.
        controls = {each for each in driver.page.widgets if not each.startswith("tile:")}
        for control in driver.tab_round():
            controls.discard(control)
            if not controls:
                break
        assert not controls, name
        driver.app.ui.stop_typing()
        driver.app.ui.stop_tabbing()
