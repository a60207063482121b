"""Tests of where toasts and chat appear, and of when a toast goes away."""

from types import SimpleNamespace

import pytest

from playhall.protocol.address import Address
from playhall_client.base.rect import Rect
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from playhall_client.ui import theme
from playhall_client.ui.occupancy import Occupancy
from tests.support.driver import offline
from tests.support.screen import layout_faults

WINDOW, WIDE, NARROW = Rect(0, 0, 420, 800), (400, 40), (200, 60)
LONG = "The invite is copied. Friends on this network can paste it into Join a server."
graphics = pytest.mark.graphics


@pytest.fixture
def frame():
    """An empty frame, in which every text is as wide as the window and 100 units high."""
    return Occupancy(SimpleNamespace(measure=lambda *_: (420, 100)))


def place(frame, now=None):
    return frame.best_place(WINDOW, [WIDE, NARROW], now)


def test_a_toast_prefers_the_middle_of_the_top(frame):
    assert place(frame).centre == pytest.approx((210, 20), abs=4)


def test_a_toast_narrows_to_fit_beside_a_column_of_buttons(frame):
    frame.add_control(buttons := Rect(300, 0, 120, 800))
    assert not place(frame).overlaps(buttons)


def test_a_toast_covers_a_panels_text_rather_than_the_board(frame):
    frame.add_board(WINDOW)
    frame.add_panel(panel := Rect(0, 600, 420, 100))
    frame.add_texts([((0, 600), "The log", theme.BODY, 0)])
    assert all(map(panel.contains, place(frame).corners))


def test_a_toast_covers_the_board_rather_than_a_control(frame):
    frame.add_board(Rect(0, 400, 420, 400))
    frame.add_control(Rect(0, 0, 420, 400))
    assert place(frame).y >= 400


def test_a_control_that_has_scrolled_out_of_view_is_not_avoided(frame):
    with frame.clipped(Rect(0, 400, 420, 400)):
        frame.add_control(Rect(0, 0, 420, 300))
    assert place(frame).y < 10


def test_a_toast_does_not_move_for_a_small_gain(frame):
    frame.add_control(Rect(0, 0, 420, 100))
    below_the_control = place(frame)
    frame.clear()
    assert place(frame, below_the_control) == below_the_control


@graphics
def test_a_new_toast_replaces_one_that_has_been_seen_but_not_one_that_came_with_it(window):
    driver = window((420, 800))
    toasts = driver.app.context.toasts
    toasts.add("First")
    toasts.add("Second")
    driver.step(10)
    first, second = driver.page.messages
    assert not first.overlaps(second)
    toasts.add("Third")
    driver.step()
    assert [text for text, _, layer in driver.page.texts if layer == "toasts"] == ["Third"]


@graphics
def test_a_toast_over_a_control_is_a_layout_fault(window, monkeypatch):
    driver = window((420, 800))
    monkeypatch.setattr(Occupancy, "best_place", lambda *_: driver.page.widgets["play"].inset(4))
    driver.app.context.toasts.add("Hello")
    driver.step(2)
    faults = layout_faults(driver.page, driver.app.ui.window)
    assert faults == ["a toast or a chat bubble covers play"]


@graphics
def test_a_hint_has_no_tooltip_over_it_and_goes_with_the_next_move(window):
    driver = offline(window, "domination", ["me", "me"], size=(420, 800))
    driver.point("hint")
    driver.sees("a hard bot would make")
    driver.click("hint")
    driver.sees("Hint: ")
    assert not driver.page.says("a hard bot would make")
    before = driver.table.update
    driver.table.act(driver.table.hint)
    driver.until(lambda: driver.step(dt=0) or driver.table.update is not before)
    assert not driver.page.says("Hint: ")


@graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_neither_a_toast_nor_the_chat_covers_mini_kales_pitch(window, serve, size):
    driver = window(size)
    driver.app.go(RemoteServer(Address.parse(serve().invite)), Create("kale", ["me", "me"]))
    driver.until(lambda: driver.table and driver.table.update and driver.scene)
    driver.until(lambda: not driver.app.context.session.pending)
    driver.press("F5")
    driver.until(lambda: driver.page.messages)
    driver.step()
    assert not driver.page.messages[0].overlaps(driver.scene.pitch_view.canvas)
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.click("drawer")
    driver.app.context.toasts.add(LONG)
    driver.step(5)
    pitch, (toast,) = driver.scene.pitch_view.canvas, driver.page.messages
    assert not toast.overlaps(pitch)
    caption = next(rect for _, rect, layer in driver.page.texts if layer == "drawer")
    assert caption.x > pitch.right or caption.y > pitch.bottom
    assert layout_faults(driver.page, driver.app.ui.window) == []
