"""Tests of links, dropped files and the clipboard, all of which hold someone else's text."""

import socket
from unittest.mock import Mock

import pygame
import pytest

from playhall.errors import PlayhallError
from playhall.protocol.address import Address
from playhall_client.links import registration
from playhall_client.links.reading import read_link
from playhall_client.session.servers import LinkedServer
from tests.support.processes import playhall

graphics = pytest.mark.graphics


@pytest.fixture
def replay_file(tmp_path):
    playhall("match", "domination", "--seed", 1, "--save", tmp_path / "my 100% é")
    return next((tmp_path / "my 100% é").iterdir())


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        [""],
        ["playhall://localhost/", "--screenshot", "x.png"],
        ['playhall://localhost/" --name "x'],
        ["--help"],
        ["playhall://localhost\n--fullscreen"],
        ["playhall://localhost/?password=a\u202eb"],
        ["playhall://localhost/?password=" + "x" * 5000],
        ["playhall:localhost"],
        ["playhall:/../../a.playhall"],
        ["playhall://$(id)"],
        ["https://localhost/a.playhall"],
        ["localhost:7465"],
        ["a\0b"],
        ["file:///a%00b"],
        ["."],
    ],
    ids=lambda arguments: ascii(arguments)[:50],
)
def test_anything_but_one_invite_or_one_file_is_refused_in_a_short_line(arguments):
    with pytest.raises(PlayhallError) as refusal:
        read_link(arguments)
    assert str(refusal.value).isprintable() and len(str(refusal.value)) < 200


@pytest.mark.parametrize(
    "path",
    [
        r"\\localhost\share\a.playhall",
        "//localhost/share/a.playhall",
        r"\/localhost/share/a.playhall",
        r"\\?\UNC\localhost\share\a.playhall",
        r"\??\UNC\localhost\share\a.playhall",
        "file:////localhost/share/a.playhall",
        "file:///%5Clocalhost/share/a.playhall",
        "file://127.0.0.1/share/a.playhall",
    ],
)
def test_a_file_on_another_computer_is_not_even_looked_at(path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(PlayhallError, match="computer"):
        patch.setattr("pathlib.Path.is_file", lambda _: pytest.fail("It was looked at."))
        read_link([path])


def test_a_replay_opens_by_its_path_or_its_url(replay_file):
    for name in (str(replay_file), replay_file.as_uri()):
        assert read_link([name]).header.game == "domination"


@graphics
def test_a_link_only_offers_until_a_newcomer_names_themselves_and_joins(
    window, serve, guests, home, monkeypatch
):
    served = serve()
    code = guests.run(guests.arrive(served.invite, "Ann").create, "atwar").info.room
    driver, stored = window(), sorted(home.rglob("*"))
    with monkeypatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", look_up := Mock(wraps=socket.getaddrinfo))
        driver.app.go(LinkedServer(read_link([served.invite_to(code)])), None)
        driver.sees(served.address)
        driver.sees(code)
        driver.fill("name", "Bo")
    assert not (look_up.called or driver.app.context.session)
    assert sorted(home.rglob("*")) == stored
    driver.click("submit")
    driver.until(lambda: driver.table and driver.table.mine)
    assert [seat.name for seat in driver.table.info.seats[:2]] == ["Ann", "Bo"]


@graphics
def test_a_dropped_link_asks_before_it_ends_a_hosted_hall(window, guests):
    driver = window()
    driver.click("host")
    driver.fill("port", "0")
    driver.click("submit")
    driver.find("invite")
    session = driver.app.context.session
    guests.arrive(session.target.invite, "Bo")
    driver.app.feed(pygame.Event(pygame.DROPFILE, file=session.target.invite.invite))
    driver.sees("You will leave this hall.")
    driver.click("submit")
    driver.sees("1 guest would be disconnected")
    assert driver.app.context.session is session


@graphics
def test_a_dropped_replay_plays_and_another_file_gets_a_dialog(window, replay_file):
    driver = window()
    driver.app.feed(pygame.Event(pygame.DROPFILE, file=__file__))
    driver.sees("That cannot be opened")
    driver.app.feed(pygame.Event(pygame.DROPFILE, file=str(replay_file)))
    driver.sees("Replay: World DOM-ination")


@graphics
@pytest.mark.linux
def test_the_switch_in_settings_shows_what_is_registered(window, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    driver = window()
    driver.click("settings")
    driver.find("links")
    assert not registration.is_on()
    driver.press("ESCAPE")
    registration.turn(on=True)
    driver.click("settings")
    for expected in (False, True):
        driver.step(5)
        driver.click("links")
        assert registration.is_on() == expected


@graphics
@pytest.mark.parametrize("control", ["copied", "submit"])
def test_join_offers_the_clipboards_invite_without_its_password(window, serve, control):
    served = serve(PLAYHALL_PASSWORD="teacake")
    driver = window()
    invite = served.invite.partition("?")[0].partition("#")[0]
    pygame.scrap.put_text(f"Come: {invite}?password=teacake")
    driver.click("join")
    driver.sees(f"Join {Address.parse(invite).server}")
    assert not driver.page.says("teacake")
    driver.click(control)
    driver.find("new")


@graphics
def test_join_offers_nothing_else_from_the_clipboard(window):
    driver = window()
    for text in ("hunter2", "localhost:7465", "https://localhost/A", "playhall://"):
        pygame.scrap.put_text(text)
        driver.click("join")
        driver.find("address")
        assert "copied" not in driver.page.widgets
        driver.press("ESCAPE")


@graphics
def test_copying_while_another_program_holds_the_clipboard_is_a_toast(window, monkeypatch):
    driver = window()
    monkeypatch.setattr(pygame.scrap, "put_text", Mock(side_effect=pygame.error("Access denied")))
    driver.click("host")
    driver.fill("port", "0")
    driver.press("a", pygame.KMOD_CTRL)
    driver.press("c", pygame.KMOD_CTRL)
    driver.sees("Nothing was copied")
    driver.app.context.toasts.clear()
    driver.click("submit")
    driver.click("invite")
    driver.click("copy:0")
    driver.sees("Nothing was copied")
    assert not driver.page.says("is copied")
