"""Tests of where the window opens."""

import pytest
from pygame import Rect

from playhall_client.gl.window import TITLE_BAR, place
from tests.support.screen import layout_faults


@pytest.mark.parametrize(
    "usable",
    [
        Rect(0, 0, 1024, 560),  # A netbook, with a task bar of 40.
        Rect(0, 0, 1280, 672),  # 1920x1080 at 150%, with a task bar of 48.
        Rect(62, 25, 1218, 695),  # A dock on the left and a menu bar.
    ],
)
def test_the_window_and_its_title_bar_fill_a_small_screen(usable):
    window = place(None, usable)
    assert (window.top - TITLE_BAR, window.bottom) == (usable.top, usable.bottom)
    assert (window.left, window.right) == (usable.left, usable.right)


def test_a_large_screen_gets_the_default_size():
    assert place(None, Rect(0, 0, 1920, 1040)) == Rect(320, 180, 1280, 720)


def test_a_size_that_was_asked_for_is_kept_with_its_title_bar_in_reach():
    assert place((1600, 900), Rect(0, 0, 1024, 560)) == Rect(0, TITLE_BAR, 1600, 900)


@pytest.mark.graphics
def test_the_home_screen_fits_what_a_netbook_leaves(window):
    driver = window((1024, 520))
    driver.find("tournament")
    widgets = driver.page.widgets
    assert widgets["tournament"].bottom < widgets["game:atwar"].y
    assert layout_faults(driver.page, driver.app.ui.window) == []
