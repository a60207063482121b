import json
from dataclasses import replace

import pytest

from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.model import MEMORY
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
    driver.click("import")
    driver.click("submit")
    driver.sees("Type the path")
    driver.click("close")
    press(driver, "add_character")
    driver.click("export")
    exported, (path,) = driver.view, home.glob("worlds/*.json")
    driver.click("reset")
    press(driver, "rebuild")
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
        lambda: (
            driver.view["characters"] == exported["characters"] and not driver.app.context.dialogs
        )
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


def test_the_keys_work_the_controls_and_the_arena_says_what_came_of_it(window):
    driver = paused(window, (420, 800))
    for key, words in (("a", "Joins!"), ("b", "Wins!"), ("s", "Messages 1/500")):
        driver.press(key)
        driver.sees(words)


def test_reset_asks_first(window):
    driver = paused(window, (420, 800))
    press(driver, "add_character")
    driver.click("reset")
    driver.click("keep")
    driver.step(3)
    assert "Naruto" in driver.view["characters"]


def test_a_guest_is_told_who_has_the_controls(window):
    driver = paused(window, (1280, 720))
    driver.table.info = replace(driver.table.info, owner="another")
    driver.step()
    assert driver.page.says("owner has the controls") and "step" not in driver.page.widgets
    driver.app.context.show(driver.scene.result_panel())
    driver.sees("owner can begin a new world")


def test_each_fighter_has_enough_to_say_and_says_nothing_that_another_does():
    remarks = []
    for role in roles().values():
        groups = [role.lines, *role.tones.values(), *role.asides.values()]
        assert len(role.lines) > 2 * MEMORY and min(map(len, groups)) >= MEMORY / 2
        remarks += [remark for group in groups for remark in group]
    assert len(set(remarks)) == len(remarks)


def test_in_a_low_window_the_dashboard_stands_beside_the_arena(window):
    driver = paused(window, (800, 540))
    assert driver.find("pause")[0] > 400
    assert layout_faults(driver.page, driver.app.ui.window) == []
