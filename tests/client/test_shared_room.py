"""Tests of a window in a room with other people: changing seats, and waiting messages."""

import signal

import pytest

from playhall.errors import Refused
from playhall.protocol.address import Address
from playhall.remote import Hall
from playhall_client.session.intents import Enter
from playhall_client.session.servers import RemoteServer

pytestmark = pytest.mark.graphics


@pytest.fixture
def shared_room(window, serve, guests):
    """Return a room of three seats that Bo owns, in which this window has the second seat."""
    served, driver = serve(), window((420, 800))
    bo = guests.arrive(served.invite, "Bo")
    room = guests.run(bo.create, "atwar", ["me", "open", "open"], start=False)
    driver.app.go(RemoteServer(Address.parse(served.invite)), Enter(room.code))
    driver.sees("Waiting for 1 more")
    return served, driver, bo, room


def test_one_click_moves_to_another_seat(shared_room, guests):
    _, driver, _, room = shared_room
    driver.click("move:2")
    driver.until(lambda: driver.table.mine == [2])
    guests.run(room.fill)
    driver.sees("Bo will start the match")


def test_it_says_whose_link_the_match_is_waiting_for(shared_room, guests):
    _, driver, bo, room = shared_room
    guests.run(room.fill)
    guests.run(room.start)
    driver.sees("Bo’s turn")
    bo.drop()
    driver.sees("Bo is away")


def test_it_says_when_a_server_does_not_answer(shared_room):
    served, driver, _, _ = shared_room
    served.process.send_signal(signal.SIGSTOP)
    try:
        driver.click("move:2")
        driver.sees("Waiting for the server")
    finally:
        served.process.send_signal(signal.SIGCONT)
    driver.until(lambda: driver.table.mine == [2] and not driver.page.says("for the server"))


@pytest.mark.parametrize("request_", ["history", "leaderboard"])
def test_a_list_that_cannot_be_had_says_why_instead_of_spinning(shared_room, monkeypatch, request_):
    async def refuse(*_):
        raise Refused("storage", "The disk is away.")

    monkeypatch.setattr(Hall, request_, refuse)
    driver = shared_room[1]
    driver.press("ESCAPE")
    driver.click(request_)
    driver.sees("The disk is away.")
    driver.step(30, dt=0.25)  # Longer than a toast stays.
    assert driver.page.says("The disk is away.")
