"""Automatic quality, idle frames and draw caches, which keep the window smooth and cheap."""

import random

import numpy as np
import pygame
import pytest

from playhall.catalog import find_game
from playhall_client.gl.quality import AutoQuality
from playhall_client.screens import debug_overlay
from playhall_server.bots.registry import BotRegistry
from tests.support.driver import fill_no_pixels, fill_pixels, offline

graphics = pytest.mark.graphics


def settle(auto_quality, fps, seconds=60):
    """Return the qualities that are chosen in turn, given the frame rate at each quality."""
    names, time = [auto_quality.quality.name], 0
    while time < seconds:
        auto_quality.record_frame(frame := 1 / fps[auto_quality.quality.name])
        time += frame
        if auto_quality.quality.name != names[-1]:
            names.append(auto_quality.quality.name)
    return names


def test_quality_falls_until_frames_are_quick_enough():
    fps = {"high": 12, "medium": 20, "low": 34}
    auto_quality = AutoQuality("high")
    assert settle(auto_quality, fps) == ["high", "medium", "low"]
    auto_quality.reset()
    assert auto_quality.quality.name == "high"


def test_quality_comes_back_after_a_slow_moment():
    auto_quality = AutoQuality("high")
    settle(auto_quality, {"high": 20, "medium": 60}, seconds=2)
    assert settle(auto_quality, {"high": 60, "medium": 60}) == ["medium", "high"]


def test_quality_does_not_flicker_for_ever():
    assert len(settle(AutoQuality("high"), {"high": 25, "medium": 60}, seconds=600)) <= 10


def test_a_slow_display_is_no_reason_for_a_poor_picture():
    fps = dict.fromkeys(("high", "medium", "low", "plain", "coarse", "coarsest"), 30)
    assert settle(AutoQuality("high"), fps)[-1] == "high"


@graphics
def test_f3_shows_the_frame_time_the_round_trip_and_the_buffer(window, monkeypatch):
    monkeypatch.setattr(debug_overlay, "_PING_SECONDS", 0)
    driver = offline(window, "nations", size=(420, 800))
    driver.press("F3")

    def figures():
        texts = [text for text, _, layer in driver.page.texts if layer == "toasts"]
        return dict(zip(texts[::2], texts[1::2], strict=True))

    driver.until(lambda: all(figures()[row].endswith(" ms") for row in ("Round trip", "Buffer")))
    assert "Frame" in figures()
    driver.press("F3")
    assert not figures()


@graphics
def test_a_menu_that_is_left_alone_is_not_drawn_until_something_happens(window):
    driver = window((420, 800))
    driver.until(lambda: driver.app._idle)
    driver.point("play")
    assert not driver.app._idle
    driver.until(lambda: driver.app._idle)


def assert_drawn_as_recorded(driver):
    for _ in range(2):  # A list takes a frame to measure itself, and another to scroll.
        driver.app._draw(0)
    fill_pixels(driver.app.stage)
    driver.app._draw(0)
    recorded = pygame.surfarray.array3d(driver.picture())
    driver.app.ui.paint._caches.clear()
    driver.app._draw(0)
    differing = np.argwhere(recorded != pygame.surfarray.array3d(driver.picture()))
    assert not len(differing), (differing.min(0), differing.max(0))
    fill_no_pixels()


@graphics
@pytest.mark.parametrize("game", ["atwar", "domination"])
def test_a_recorded_picture_is_the_one_that_would_be_drawn_afresh(window, game):
    driver = offline(window, game, ["me", "me"], (1280, 720), painted=True, seed=1)
    session = driver.app.context.session
    choose, rng = BotRegistry().fallback(find_game(game)), random.Random(0)
    for n in range(12):
        driver.table.act(choose(driver.view, driver.table.update.legal, rng))
        driver.until(lambda n=n: driver.table.update.step > n and not session._unanswered)
        driver.point((200 + 60 * n, 400))
        assert_drawn_as_recorded(driver)


@graphics
def test_a_worlds_recorded_feed_and_cards_follow_its_steps(window):
    driver = offline(window, "multiverse", size=(1100, 600), painted=True, seed=3)
    driver.click("pause")
    driver.sees("Resume")
    for action in ("step", "battle", "transform"):
        step = driver.table.update.step
        driver.table.act({"type": action})
        driver.until(lambda step=step: driver.table.update.step > step)
        assert_drawn_as_recorded(driver)
