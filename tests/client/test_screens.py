"""Tests of the menus, which are operated as a player would operate them."""

import json
import socket

import pygame
import pytest
import trio

from playhall import connect
from playhall.protocol.address import Address
from playhall_client.screens.home.screen import HomeScreen
from playhall_client.session.intents import Create, Enter
from playhall_client.session.servers import RemoteServer
from playhall_client.ui import theme
from tests.support.driver import offline

pytestmark = pytest.mark.graphics

SMALL = (420, 800)


def join(driver, address, name=None):
    driver.click("join")
    driver.fill("address", address)
    if name:
        driver.fill("name", name)
    driver.click("submit")


def leave_a_room(address, **arguments):
    """Create a room and return its code. Its owner disconnects, and has 30 seconds to return."""

    async def create():
        async with connect(address, name="Bo") as hall:
            return (await hall.create("atwar", **arguments)).code

    return trio.run(create)


def test_escape_always_leads_back(window, serve):
    driver = window(SMALL)
    join(driver, serve().invite)
    driver.click("new")
    driver.click("submit")
    driver.click("seat:1")
    for gone in ("Easy bot", "Open seat", "New room"):
        driver.sees(gone)
        driver.press("ESCAPE")
        if gone == "Open seat":
            driver.sees("Its invite will stop working")
            driver.click("leave")
        driver.until(lambda gone=gone: not driver.page.says(gone))
    assert isinstance(driver.app.screen, HomeScreen)
    driver.press("ESCAPE")
    driver.click("quit")
    assert not driver.app.context.running


def test_hot_seat_players_have_names_and_the_room_keeps_a_tally(window):
    driver = window(SMALL)
    driver.click("play")
    driver.click("seats:less")
    driver.click("seat:1")
    driver.click("seat:1:me")
    driver.click("rename:1")
    driver.fill("name", "Çağrı")
    driver.press("RETURN")
    driver.sees("Çağrı")
    driver.click("start")
    driver.sees("Player’s turn")
    for wins in (1, 2):
        driver.find("end_turn")
        driver.press("ESCAPE")
        driver.click("resign")
        driver.sees("Çağrı wins")
        assert [seat.wins for seat in driver.table.info.seats] == [0, wins]
        driver.click("rematch" if wins == 1 else "room")
    driver.sees("2 wins")


def test_resigning_takes_out_whoever_is_to_move_and_then_offers_a_rematch(window, monkeypatch):
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "1000")
    driver = offline(window, "atwar", ["me", "me", "normal", "normal"], SMALL)
    driver.click("end_turn")
    driver.click("forfeit")
    driver.until(lambda: driver.table.update.to_move == 1)
    driver.click("pause")
    for out in ([1], [0, 1]):
        driver.click("back")
        driver.click("resign")
        driver.until(lambda out=out: driver.table.update.out == out)
    driver.click("back")
    driver.click("rematch")
    driver.until(lambda: driver.table.update and driver.table.update.match == 2)


def test_offline_play_opens_no_port(window, monkeypatch):
    monkeypatch.setattr(socket.socket, "listen", lambda *_: pytest.fail("a port was opened"))
    assert offline(window, "atwar", ["me", "me"], SMALL).table.mine == [0, 1]


def test_an_option_is_set_in_the_room(window):
    driver = window()
    driver.click("play")
    driver.click("option:limit")
    driver.until(lambda: driver.table.info.options["limit"])
    driver.click("start")
    driver.sees("Your turn")
    assert driver.view["limit"]


def test_a_guest_joins_a_hosted_game_by_its_invite(window):
    driver = window()
    driver.click("host")
    driver.fill("port", "0")
    driver.click("submit")
    driver.click("invite")
    driver.sees("No other computer can reach this hall")
    driver.click("copy:0")
    invite = Address.parse(pygame.scrap.get_text())
    assert invite.fingerprint and invite.code == driver.table.info.room

    async def guest():
        async with connect(invite, name="Bo") as hall:
            await (await hall.join(invite.code)).chat("Hello!")

    trio.run(guest)
    driver.sees("Bo: Hello!")
    driver.click(f"remove:{driver.table.info.seats[1].player}")
    driver.click("remove")
    driver.until(lambda: driver.table.info.seats[1].kind == "open")


def test_a_port_in_use_is_explained_and_the_form_kept(window, serve):
    driver, port = window(SMALL), serve().port
    driver.click("host")
    driver.fill("port", str(port))
    driver.click("submit")
    driver.sees(f"Port {port} is in use")
    driver.click("ok")
    driver.fill("port", "many")
    driver.click("submit")
    driver.sees("A port is a number")


def test_passwords_are_asked_for_until_they_are_right(window, serve):
    served, driver = serve(PLAYHALL_PASSWORD="hall"), window(SMALL)
    driver.window.visible = True
    code = leave_a_room(served.invite.replace("#", "?password=hall#"), password="room")
    join(driver, served.invite_to(code))
    for asked, answer in (
        ("hall has a", "hall"),
        ("room has a", "wrong"),
        ("not the room's", "room"),
    ):
        driver.sees(asked)
        driver.fill("password", answer)
        driver.press("RETURN")
    driver.sees("Private, at")


def test_a_wrong_code_is_explained_in_the_lobby(window, serve):
    driver = window(SMALL)
    join(driver, serve().invite_to("ZZZZZ"))
    driver.sees("There is no room 'ZZZZZ'")
    driver.sees("Exhibition")


def test_a_restarted_client_offers_its_server_and_regains_its_seat(window, serve):
    served, driver = serve(), window(SMALL)
    driver.app.go(RemoteServer(Address.parse(served.invite)), Create("atwar", ["me", "normal"]))
    driver.sees("Your turn")
    driver = window(SMALL)
    driver.app.go_back_to_seat()
    driver.sees("Your turn")
    code = driver.table.info.room
    driver.click("back")
    driver.click("leave")
    driver.sees("World cup")  # The lobby is complete.
    driver.click(f"return:{code}")
    driver.sees("Your turn")
    driver = window(SMALL)
    driver.click("join")
    driver.click("recent:0")
    driver.sees("Your turn")
    assert driver.table.mine == [0]


def test_a_lost_server_is_shown_and_can_be_left(window, serve):
    served, driver = serve(), window(SMALL)
    driver.app.go(RemoteServer(Address.parse(served.invite)), Enter(leave_a_room(served.invite)))
    driver.sees("Open seat")
    served.stop()
    driver.sees("The server stopped")
    driver.press("ESCAPE")
    driver.press("ESCAPE")
    driver.sees("Play offline")


def test_settings_are_remembered(window, home):
    driver = window()
    driver.click("settings")
    driver.fill("name", " Ada ")
    driver.click("volume")
    for control in ("quality:medium", "marks", "scale:1.15", "submit"):
        driver.click(control)
    expected = {"name": "Ada", "volume": 0.5, "scale": 1.15, "quality": "medium", "marks": True}
    assert json.loads((home / "settings.json").read_text()).items() >= expected.items()
    driver = window()
    assert driver.page.says("Ada") and driver.app.ui.paint.marks
    assert driver.app.ui.window.w == pytest.approx(1280 / 1.15)


def test_drawing_and_clicks_are_right_on_a_2x_display(window, monkeypatch):
    driver = window((840, 1600), painted=True)
    monkeypatch.setattr(type(driver.window), "size", SMALL)
    driver.step(2)
    x, y = driver.find("play")
    assert driver.app.ui.window.w == 420
    assert driver.picture().get_at((80, round(2 * y))).g > 180  # The button's green.
    fonts = driver.app.ui.paint.fonts
    assert {f.current_rasterizer_density for f in (fonts.icons, *fonts.faces.values())} == {2}
    driver.click((x, y))
    driver.sees("Seats")


def test_a_form_opens_with_the_caret_in_its_first_field(window):
    driver = window(SMALL)
    driver.click("join")
    driver.find("address")
    driver.type("a b")
    driver.press("RETURN")
    driver.sees("'a b' is not a host name")


def test_t_starts_a_chat_line_and_enter_sends_it(window):
    driver = offline(window, "atwar", ["me", "me"], SMALL)
    driver.press("t")
    for line in ("one", "two %s ##"):
        driver.step(2)
        driver.type(line)
        driver.press("RETURN")
        driver.sees(f"Player: {line}")


@pytest.mark.parametrize("opener", ["click", "t"])
def test_letters_that_arrive_in_the_frame_that_opens_the_chat_do_not_play(window, opener):
    driver = offline(window, "atwar", ["me", "me"], SMALL)
    driver.point("chat")
    driver.in_one_frame(opener, "n", "e")
    driver.step(10)
    assert (driver.view["phase"], driver.view["seat"]) == ("reinforce", 0)
    assert driver.app.ui.typing


def test_the_window_flashes_when_a_turn_comes_while_it_is_not_in_front(window, monkeypatch):
    driver, flashes = offline(window, "atwar", ["me", "normal"], SMALL, seed=1), []
    driver.window.visible = True
    monkeypatch.setattr(type(driver.window), "focused", False)
    monkeypatch.setattr(driver.window, "flash", lambda: flashes.append(driver.view["round"]))
    driver.click("end_turn")
    driver.click("forfeit")
    driver.until(lambda: flashes)
    assert flashes == [2]


def test_the_measured_texts_of_a_screen_are_dropped_with_it(window):
    driver = window()
    fonts = driver.app.ui.paint.fonts
    for number in range(2000):
        fonts.measure(f"Line {number} of a long match", theme.BODY)
    driver.click("play")
    driver.sees("Seats")
    assert fonts.measure.cache_info().currsize < 500
