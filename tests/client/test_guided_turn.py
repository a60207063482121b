"""The guided turn that a new player is offered, played here in World DOM-ination."""

import pytest

from playhall_client.profile.preferences import Preferences
from tests.support.driver import offline
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


def newcomer(window, seats=("me", "normal"), size=(1280, 720)):
    return offline(window, "domination", seats, size, newcomer=True, seed=4)


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_clicking_what_the_guide_points_at_plays_a_whole_turn(window, size):
    driver = newcomer(window, size=size)
    driver.click("guide:accept")
    driver.until(lambda: driver.table.my_move and driver.scene.instruction())
    for _ in range(6):
        instruction = driver.until(driver.scene.instruction)
        driver.sees(instruction.text)
        assert layout_faults(driver.page, driver.app.ui.window) == []
        driver.click(instruction.target.centre)
        driver.step(5)
    driver.sees("That was a whole turn")
    assert sum(line.text.startswith("You took") for line in driver.table.log) == 3
    driver.until(lambda: not driver.page.says("That was a whole turn"))
    assert "guide:skip" not in newcomer(window).page.widgets


def test_a_skipped_guide_stays_away_until_help_brings_it_back(window):
    driver = newcomer(window, ("me", "me"))
    driver.click("guide:skip")
    assert Preferences.load()[0].guided == ["domination"]
    driver = newcomer(window, ("me", "me"))
    assert not driver.page.says("New to this game?")
    driver.click("help")
    driver.click("guide:again")
    driver.sees("Click your square")


def test_playing_a_turn_past_the_offer_declines_it(window):
    driver = newcomer(window, ("me", "me"))
    driver.sees("New to this game?")
    driver.click("end_turn")
    driver.until(lambda: not driver.page.says("New to this game?"))
    assert Preferences.load()[0].guided == ["domination"]


def test_a_spectator_is_offered_no_guide(window):
    driver = newcomer(window, ("normal", "normal"))
    assert not driver.page.says("New to this game?") and not Preferences.load()[0].guided
