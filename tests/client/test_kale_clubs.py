"""Mini Kale's menu, in which each player picks their own club."""

import pytest

from playhall.protocol.address import Address
from playhall_client.cli import main
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create, Enter
from playhall_client.session.servers import RemoteServer

pytestmark = pytest.mark.graphics


def clubs(options):
    return options["home"], options["away"]


def pick(driver, side, club):
    driver.click(side)
    driver.click(f"{side}:{club}")


def on_offer(driver, side):
    driver.click(side)
    driver.step(2)
    return {name.split(":")[1] for name in driver.page.widgets if name.startswith(f"{side}:")}


@pytest.mark.parametrize(
    ("flags", "starts"),
    [
        ({}, False),
        ({"seed": 3}, False),
        ({"seats": "me,hard"}, True),
        ({"sets": ["tactical=true"]}, True),
    ],
)
def test_the_play_command_shows_the_menu_unless_flags_have_answered_it(monkeypatch, flags, starts):
    intents = []
    monkeypatch.setattr(main, "launch", lambda display, target, intent: intents.append(intent))
    main.play("kale", **flags)
    main.play("atwar")
    assert [intent.start for intent in intents] == [starts, True]


def test_a_guest_picks_only_their_own_club_and_never_the_owners(window, serve, guests):
    served, driver = serve(), window()
    room = guests.run(
        guests.arrive(served.invite, "Bo").create, "kale", ["me", "open"], start=False
    )
    driver.app.go(RemoteServer(Address.parse(served.invite)), Enter(room.code))
    pick(driver, "away", "Beşiktaş")
    driver.until(lambda: clubs(room.info.options) == ("Galatasaray", "Beşiktaş"))
    assert not {"home", "pitch", "tactical"} & driver.page.widgets.keys()
    assert driver.app.context.recall("kale")["club"] == "Beşiktaş"
    assert on_offer(driver, "away") == {"Fenerbahçe", "Beşiktaş"}


def test_the_owner_can_neither_change_nor_take_a_guests_club(window, serve, guests):
    served, driver = serve(), window()
    driver.app.go(RemoteServer(Address.parse(served.invite)), Create("kale", start=False))
    driver.find("away")
    room = guests.run(guests.arrive(served.invite, "Bo").join, driver.table.info.room)
    guests.run(room.configure, options={"away": "Beşiktaş"})
    driver.until(lambda: driver.table.options["away"] == "Beşiktaş")
    assert "away" not in driver.page.widgets
    pick(driver, "home", "Fenerbahçe")
    driver.until(lambda: clubs(room.info.options) == ("Fenerbahçe", "Beşiktaş"))
    assert on_offer(driver, "home") == {"Galatasaray", "Fenerbahçe"}


def test_a_players_own_club_is_remembered_and_the_computers_is_not(window):
    def menu():
        driver = window()
        driver.app.go(OfflineServer(), Create("kale", ["me", "normal"], start=False))
        driver.find("home")
        return driver

    driver = menu()
    pick(driver, "home", "Beşiktaş")
    pick(driver, "away", "Galatasaray")
    driver = menu()
    driver.until(lambda: clubs(driver.table.info.options) == ("Beşiktaş", "Fenerbahçe"))


@pytest.mark.parametrize(
    ("remembered", "away"), [("Beşiktaş",) * 2, ("Galatasaray", "Fenerbahçe"), ([], "Fenerbahçe")]
)
def test_a_guest_arrives_with_their_club_if_it_is_free(window, serve, guests, remembered, away):
    served, driver = serve(), window()
    driver.app.context.memorise("kale", club=remembered)
    room = guests.run(
        guests.arrive(served.invite, "Bo").create, "kale", ["me", "open"], start=False
    )
    driver.app.go(RemoteServer(Address.parse(served.invite)), Enter(room.code))
    driver.find("away")
    assert clubs(driver.table.options) == ("Galatasaray", away)
    driver.until(lambda: clubs(room.info.options) == ("Galatasaray", away))


def test_quick_play_brings_the_remembered_club(window, serve):
    driver = window()
    driver.app.context.memorise("kale", club="Beşiktaş")
    driver.app.go(RemoteServer(Address.parse(serve().invite)), None)
    driver.click("quick:kale")
    driver.until(lambda: driver.table and driver.table.info.options["home"] == "Beşiktaş")
