"""Automatic quality, idle frames and draw caches, which keep the window smooth and cheap."""

import random
import struct
from functools import partial

import numpy as np
import pygame
import pytest
from imgui_bundle import imgui
from pyglm import glm

from playhall.catalog import find_game
from playhall_client.gl.quality import AutoQuality
from playhall_client.kit import WHITE, Batch, Rect, mesh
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
    fill_no_pixels()
    for n in range(12):
        driver.table.act(choose(driver.view, driver.table.update.legal, rng))
        driver.until(lambda n=n: driver.table.update.step > n and not session._unanswered)
        driver.point((200 + 60 * n, 400))
        assert_drawn_as_recorded(driver)


@graphics
def test_a_worlds_recorded_feed_and_cards_follow_its_steps(window):
    driver = offline(window, "multiverse", size=(1100, 600), painted=True, seed=3)
    fill_no_pixels()
    driver.click("pause")
    driver.sees("Resume")
    for action in ("step", "battle", "transform"):
        step = driver.table.update.step
        driver.table.act({"type": action})
        driver.until(lambda step=step: driver.table.update.step > step)
        assert_drawn_as_recorded(driver)
    driver.point((150, 400))
    driver.wheel(-3)
    assert_drawn_as_recorded(driver)
    driver.point((950, 400))
    driver.wheel(-3)
    assert_drawn_as_recorded(driver)


@graphics
def test_a_football_matchs_recorded_scoreboard_and_controls_follow_it(window):
    driver = offline(window, "nations", size=(900, 540), painted=True, seed=1)
    fill_no_pixels()
    for control in ("speed:4", "camera", "pause"):
        driver.click(control)
        assert_drawn_as_recorded(driver)


@graphics
def test_a_board_that_has_followed_a_match_looks_like_one_that_joins_it(window):
    driver = offline(window, "atwar", ["me", "me"], (1280, 720), painted=True, seed=1)
    choose, rng = BotRegistry().fallback(find_game("atwar")), random.Random(0)
    fill_no_pixels()
    owners = [tile["owner"] for tile in driver.view["tiles"].values()]
    while owners == [tile["owner"] for tile in driver.view["tiles"].values()]:
        step = driver.table.update.step
        driver.table.act(choose(driver.view, driver.table.update.legal, rng))
        driver.receive_until(lambda step=step: driver.table.update.step > step)
    driver.drag((500, 330), (560, 350))

    def settled_picture():
        driver.point((500, 330))
        driver.hurry_until(lambda: driver.scene.settled)
        driver.step(14, dt=0.25)
        fill_pixels(driver.app.stage)
        driver.app._draw(0)
        fill_no_pixels()
        return pygame.surfarray.array3d(driver.picture())

    followed, camera = settled_picture(), driver.scene.camera
    driver.table.follower = None  # The screen then makes a new scene.
    driver.step()
    assert driver.scene.camera is not camera
    driver.scene.camera = camera
    assert np.array_equal(followed, settled_picture())


@graphics
def test_a_change_draws_only_its_own_part_of_a_nested_cache(window):
    ui, drawn = window((420, 800)).app.ui, []

    def frame(*words):
        def draw_word(row, word):
            drawn.append(word)
            ui.paint.text(Rect(0, 20 * row, 200, 20), word)

        def draw_all():
            for row, word in enumerate(words):
                ui.paint.keep(row, word, partial(draw_word, row, word))

        ui.begin((420, 800), 1, 0.1)
        with ui.layer("screen"):
            ui.paint.keep("all", words, draw_all)
        ui.end()
        return imgui.get_draw_data().total_vtx_count

    vertices = [frame(*words) for words in (["ab", "cd"],) * 3 + (["ab", "xyz"],) * 2]
    assert drawn == ["ab", "cd", "xyz"]
    assert vertices == [4 * letters for letters in (4, 4, 4, 5, 5)]


def test_many_instances_are_packed_as_they_would_be_one_by_one():
    parts = [(glm.rotate(glm.translate((1, 2, n)), n, (0, 1, 0)), WHITE.faded(n)) for n in (0, 1)]
    singly, together = Batch(mesh.box()), Batch(mesh.box())
    for matrix, colour in parts:
        singly.add_transformed(matrix, colour, glow=0.5)
    together.add_many(parts, glow=0.5)
    assert list(struct.iter_unpack("20f", together.packed)) == singly.instances
