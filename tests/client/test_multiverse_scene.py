import json

import pytest

from tests.support.driver import offline
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


def paused(window, size):
    driver = offline(window, "multiverse", size=size, seed=3)
    driver.click("pause")
    driver.sees("Resume")
    return driver


def press(driver, button):
    step = driver.table.update.step
    driver.click(button)
    driver.until(lambda: driver.table.update.step > step)


def test_a_world_is_exported_and_imported_and_a_bad_file_is_explained(window, home):
    driver = paused(window, (1280, 720))
    press(driver, "add_character")
    driver.click("export")
    exported, (path,) = driver.view, home.glob("worlds/*.json")
    press(driver, "reset")
    driver.click("import")
    for text, words in (
        ("{", "is not JSON"),
        (json.dumps(exported | {"stability": -1}), "stability: should"),
    ):
        path.write_text(text)
        driver.step(4)
        driver.click("submit")
        driver.sees(words)
    path.write_text(json.dumps(exported), "utf-8-sig")
    driver.step(4)
    driver.click("submit")
    driver.until(
        lambda: driver.view["characters"] == exported["characters"] and not driver.app.shell.dialogs
    )
    assert layout_faults(driver.page, driver.app.ui.window) == []


def test_the_home_screen_opens_the_saved_world_and_its_end_offers_a_new_one(window):
    driver = paused(window, (420, 800))
    press(driver, "world_event")
    saved = driver.view
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver = window((420, 800))
    driver.click("game:multiverse")
    driver.click("play")
    driver.sees("MULTIVERSE SIM")
    assert driver.view == saved
    driver.table.act({"type": "patch", "state": {"characters": {"Vegeta": {"alive": False}}}})
    driver.click("new_world")
    driver.until(lambda: driver.table.update and driver.table.update.match == 2)
