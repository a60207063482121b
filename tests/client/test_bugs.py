"""Tests of what the window does when it meets a bug."""

import secrets
from unittest.mock import Mock

import pygame
import pytest
from imgui_bundle import imgui

from playhall.errors import PlayhallError
from playhall.protocol.address import Address
from playhall.version import __version__
from playhall_client import recovery
from playhall_client.app import Screenshot
from playhall_client.profile.bug_log import MAX_BYTES, MAX_FILES, BugLog
from playhall_client.screens.home.screen import HomeScreen
from playhall_client.screens.room.screen import RoomScreen

graphics = pytest.mark.graphics
PASSWORD = "tea & cake"


def bug(*_):
    raise RuntimeError("A planted bug")


def logs(home):
    return [file.read_text(encoding="utf-8") for file in sorted(home.glob("logs/*"))]


def record(log, error, *holders):
    try:
        raise error
    except Exception as raised:
        return log.record(raised, *holders)


@pytest.fixture
def hosting(window, guests):
    """A host's window in the middle of a match, and the room as a guest has it."""
    driver = window()
    driver.click("host")
    driver.fill("port", "0")
    driver.fill("password", PASSWORD)
    driver.click("submit")
    driver.find("invite")
    hall = guests.arrive(driver.app.context.session.target.invite, "Bo")
    room = guests.run(hall.join, driver.table.info.room, PASSWORD)
    driver.click("fill")
    driver.until(lambda: driver.table.info.seats[-1].level)
    driver.click("start")
    driver.until(lambda: driver.scene)
    driver.app.survives_bugs = True
    return driver, room


def assert_the_match_goes_on(driver, room, guests):
    guests.run(room.chat, "Still here")
    driver.click("go_on")
    driver.until(lambda: isinstance(driver.app.screen, RoomScreen) and driver.scene)
    driver.until(lambda: "Bo: Still here" in map(str, driver.table.log))
    assert driver.table.mine and not driver.table.info.seats[0].level


@graphics
def test_a_bug_in_a_scene_is_logged_and_keeps_the_hall_and_the_seat(hosting, guests, home, capsys):
    driver, room = hosting

    def half_drawn(ui, *_):
        with ui.scroll("list", ui.window):
            imgui.push_font(None, 20)
            imgui.begin_child("never ended")
            bug()

    driver.scene.draw = half_drawn
    driver.sees("Your hall is still open")
    driver.sees(str(next(home.glob("logs/*"))))
    (log,) = logs(home)
    for part in (f"Playhall {__version__}", "System: ", ", OpenGL ", "in half_drawn"):
        assert part in log
    assert "RuntimeError: A planted bug" in capsys.readouterr().err
    assert_the_match_goes_on(driver, room, guests)


@graphics
@pytest.mark.parametrize("place", ["request", "job", "call"])
def test_a_bug_on_the_trio_thread_keeps_the_hall_and_the_seat(hosting, guests, home, place):
    driver, room = hosting
    context = driver.app.context
    start = {
        "request": context.session.ask,
        "job": lambda job: context.fetch(job, print),
        "call": driver.app._trio_thread.to_trio,
    }
    start[place](bug)
    driver.sees("Your hall is still open")
    assert "RuntimeError: A planted bug" in logs(home)[0]
    assert_the_match_goes_on(driver, room, guests)
    assert context.session.wait_message is None


@graphics
def test_a_bug_that_ends_the_connection_leads_home(window, monkeypatch):
    monkeypatch.setattr("playhall_client.session.connection.VerifiedSeeds", bug)
    driver = window()
    driver.app.survives_bugs = True
    driver.click("play")
    driver.click("go_on")
    driver.sees("Play offline")
    assert driver.app.context.session is None


@graphics
def test_a_bug_on_every_frame_is_logged_once_and_its_room_can_be_left(hosting, home, monkeypatch):
    driver, _ = hosting
    monkeypatch.setattr(type(driver.scene), "draw", draw := Mock(side_effect=bug))
    for attempts in (1, 2, 3):
        driver.step(20)
        assert draw.call_count == attempts
        driver.click("go_on" if attempts < 3 else "leave")
    driver.find("new")
    assert len(logs(home)) == 1


@graphics
def test_the_log_holds_no_token_or_password_of_the_session(hosting, home):
    driver, _ = hosting
    token = driver.app.context.session.welcome.token
    driver.scene.draw = Mock(side_effect=ValueError(f"<x{token}x> <{PASSWORD}>"))
    driver.sees("Playhall met a bug")
    assert "ValueError: <x[hidden]x> <[hidden]>" in logs(home)[0]


@graphics
def test_with_nothing_to_draw_the_hall_serves_until_the_window_is_closed(
    hosting, guests, monkeypatch
):
    driver, room = hosting
    monkeypatch.setattr(recovery, "show_message_box", box := Mock())
    monkeypatch.setattr(driver.app.stage, "present", bug)
    served = []

    def events():
        if box.called and len(served) < 3:
            served.append(guests.run(room.chat, f"Line {len(served)}"))
        return [pygame.Event(pygame.WINDOWCLOSE)] * (len(served) == 3)

    monkeypatch.setattr(driver.window, "events", events)
    driver.step(2)
    assert len(served) == 3 and not driver.app.context.running
    assert "bug-" in box.call_args.args[0]


@graphics
def test_with_nothing_to_draw_and_no_hall_the_window_ends_and_names_the_log(window, monkeypatch):
    driver = window()
    monkeypatch.setattr("signal.signal", Mock())
    monkeypatch.setattr(driver.app.stage, "present", bug)
    with pytest.raises(PlayhallError, match=r"logs.bug-"):
        driver.app.run()


@graphics
def test_a_screenshot_and_a_test_still_fail_on_a_bug(window, monkeypatch, tmp_path):
    driver = window()
    monkeypatch.setattr("signal.signal", Mock())
    monkeypatch.setattr(HomeScreen, "update", bug)
    with pytest.raises(RuntimeError, match="planted"):
        driver.step()
    with pytest.raises(RuntimeError, match="planted"):
        driver.app.run(Screenshot(tmp_path / "shot.png", 0))


def test_secrets_are_hidden_however_they_are_quoted(home):
    address, token = Address.parse("localhost?password=t%5Ce+a"), secrets.token_urlsafe(32)
    record(BugLog(), ValueError(address.invite, address.password, token), address)
    assert logs(home)[0].endswith("?password=[hidden] '[hidden]', '[hidden]')\n")


def test_the_logs_are_few_and_small_and_the_newest_is_kept(home):
    for number in range(MAX_FILES + 5):
        newest = record(BugLog(), ValueError(f"{'x ' * MAX_BYTES}number {number}"))
    sizes = [file.stat().st_size for file in home.glob("logs/*")]
    assert len(sizes) == MAX_FILES and max(sizes) <= MAX_BYTES
    assert newest.read_text(encoding="utf-8").endswith(f"number {MAX_FILES + 4}\n")


def test_a_log_that_cannot_be_written_is_no_second_bug(home, capsys):
    home.write_text("This is not a folder.")
    assert record(BugLog(), ValueError("A planted bug")) is None
    assert "A planted bug" in capsys.readouterr().err
