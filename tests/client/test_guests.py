"""Tests of hosting for guests, of muting them, and of showing their chat lines safely."""

import threading
from contextlib import contextmanager

import pygame
import pytest
import trio

from playhall import connect
from playhall.protocol.address import Address, Node
from playhall_client.screens.invites import usable
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from playhall_server.hall.addresses import PublicAddresses
from tests.support.screen import layout_faults

graphics = pytest.mark.graphics


@contextmanager
def guest(address, name, *lines, code=None):
    """Connect a guest who sends these chat lines, and stays until the block ends."""
    arrived, done = threading.Event(), threading.Event()

    async def stay():
        async with connect(address, name=name) as hall:
            place = await hall.watch(code) if code else hall
            for line in lines:
                await place.chat(line)
            arrived.player = hall.player
            arrived.set()
            await trio.to_thread.run_sync(done.wait)

    (thread := threading.Thread(target=trio.run, args=[stay])).start()
    try:
        assert arrived.wait(60)
        yield arrived.player
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(
    ("own", "advertised", "hosts"),
    [
        ("localhost", ["192.168.1.5:7465"], ["192.168.1.5"]),
        ("127.0.0.1", ["a.example:1", "192.168.1.5:7465"], ["a.example", "192.168.1.5"]),
        ("192.168.1.5", ["a.example:1", "192.168.1.5:7465"], ["a.example", "192.168.1.5"]),
        ("b.example", ["192.168.1.5:7465"], ["b.example"]),
        ("[::1]", ["0.0.0.0:1", "no such"], []),
    ],
)
def test_an_invite_never_holds_an_address_that_others_cannot_use(own, advertised, hosts):
    assert [address.nodes[0].host for address in usable(Address.parse(own), advertised)] == hosts


def test_a_visitor_from_the_internet_is_not_told_the_private_address():
    where = PublicAddresses(Node("a.example", 1), Node("192.168.1.5", 1))
    assert (where.told_to("9.9.9.9"), len(where.told_to("192.168.1.9"))) == (["a.example:1"], 2)


@graphics
def test_a_guest_is_told_that_the_host_has_stopped(window, guests):
    driver = window()
    driver.click("host")
    driver.fill("port", "0")
    driver.click("submit")
    driver.until(lambda: driver.table)
    bo = guests.arrive(driver.app.context.session.target.invite, "Bo")
    driver.app.context.leave()
    driver.until(lambda: not bo._pool.status.online)
    assert bo._pool.status.stopped


@graphics
def test_hosting_outlasts_the_room_and_closing_the_window_warns_of_the_guests(window):
    driver = window()
    driver.click("host")
    driver.fill("public", "127.0.0.1")
    driver.fill("port", "0")
    driver.click("submit")
    driver.sees("Nobody else can reach '127.0.0.1'")
    driver.fill("public", "")
    driver.click("submit")
    driver.click("back")
    driver.click("leave")
    driver.sees("Lobby")
    context = driver.app.context
    with guest(context.session.target.invite, "Bo"), guest(context.session.target.invite, "Cy"):
        driver.app.feed(pygame.Event(pygame.WINDOWCLOSE))
        driver.sees("2 guests would be disconnected")
        driver.click("stay")
        assert context.running
        driver.app.feed(pygame.Event(pygame.WINDOWCLOSE))
        driver.click("stop hosting")
        assert not context.running


@graphics
def test_a_muted_players_lines_are_hidden_until_they_are_unmuted_also_next_time(window, serve):
    address, driver = Address.parse(serve().invite), window()
    driver.app.go(RemoteServer(address), Create("atwar"))
    code = driver.until(lambda: driver.table).info.room
    with (
        guest(address, "##Bo %s", "[b]%n##loud\x1b[0m", code=code) as bo,
        guest(address, "Cy", "Hello", code=code),
    ):
        driver.sees("Cy: Hello")
        assert driver.page.says("##Bo %s: [b]%n##loud [0m")
        driver.click(f"mute:{bo}:##Bo %s")
        driver.step()
        assert driver.page.says("Cy: Hello") and not driver.page.says("loud")
        assert layout_faults(driver.page, driver.app.ui.window) == []
        driver = window()
        driver.app.go(RemoteServer(address), lambda hall: hall.join(code))
        driver.sees("Cy: Hello")
        assert not driver.page.says("loud")
        driver.click(f"mute:{bo}:##Bo %s")
        driver.sees("loud")


@graphics
def test_a_chat_line_that_is_refused_is_back_in_the_box(window, serve):
    driver = window()
    driver.app.go(RemoteServer(Address.parse(serve(PLAYHALL_CHAT_LINES=1).invite)), None)
    for line in ("One", "Two"):
        driver.fill("chat", line)
        driver.press("RETURN")
    driver.sees("Chat is limited")
    assert driver.app.screen._chat._field.text == "Two"
