"""Tests of using the menus with only the keyboard."""

import pygame
import pytest

from playhall_client.screens.notices import Notice
from tests.support.driver import offline

pytestmark = pytest.mark.graphics

SMALL = (420, 800)


def test_a_match_is_set_up_started_and_left(window):
    driver = window(SMALL)
    for control in ("game:domination", "play", "seat:1", "seat:1:hard"):
        driver.by_keys(control)
    driver.until(lambda: driver.table.info.seats[1].level == "hard")
    assert driver.page.focus == "seat:1"
    driver.by_keys("start")
    driver.until(lambda: driver.table.update)
    driver.press("ESCAPE")
    driver.by_keys("resign")
    driver.sees("AI Alpha wins")
    driver.by_keys("leave")
    driver.sees("Play offline")


def test_the_arrows_move_a_slider(window):
    driver = window(SMALL)
    driver.by_keys("settings")
    driver.find("volume")
    assert "volume" in driver.tab_round()
    for key in ("LEFT", "LEFT", "LEFT", "RIGHT"):
        driver.press(key)
    assert driver.app.context.preferences.volume == 0.6


def test_tab_takes_the_keys_from_a_game_for_the_top_bar_and_escape_gives_them_back(window):
    driver = offline(window, "kale", ["me", "me"], SMALL)
    start = driver.view["players"]
    assert "settings" in driver.tab_round()
    driver.press("UP")
    driver.press("ESCAPE")
    assert driver.view["players"] == start and not driver.app.context.dialogs
    driver.press("UP" if driver.view["seat"] else "w")
    driver.until(lambda: driver.view["players"] != start)
    driver.by_keys("settings")
    driver.sees("VOLUME")


def test_enter_takes_the_obvious_choice_of_a_dialog(window):
    driver = window(SMALL)
    driver.press("ESCAPE")
    driver.find("quit")
    driver.press("RETURN")
    assert not driver.app.context.running


def test_enter_never_resigns(window):
    driver = offline(window, "atwar", ["me", "me"], SMALL)
    driver.press("ESCAPE")
    driver.find("resign")
    driver.press("RETURN")
    assert isinstance(driver.app.context.dialogs[-1], Notice)


def test_the_arrows_scroll_help_that_is_too_long_for_the_window(window):
    driver = window((400, 540))
    driver.by_keys("help")
    driver.sees("The aim")
    assert not driver.page.says("Anywhere")
    for _ in range(3):
        driver.press("DOWN")
    driver.sees("Anywhere")


def test_a_shortcut_counts_though_ctrl_is_let_go_within_its_frame(window):
    driver = window(SMALL)
    driver.click("join")
    driver.fill("name", "Player")
    driver.key("LCTRL", down=True, mod=pygame.KMOD_CTRL)
    driver.key("a", down=True, mod=pygame.KMOD_CTRL, frames=0)
    driver.key("LCTRL", down=False, frames=0)
    driver.key("a", down=False, frames=3)
    driver.type("Ada")
    assert driver.app.context.dialogs[-1]._name.text == "Ada"
