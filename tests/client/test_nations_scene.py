import pytest

from playhall.games.nations import pool
from playhall.protocol.address import Address
from playhall_client.errands import Enter
from playhall_client.games.nations import words
from playhall_client.games.nations.kits import LEAST_CONTRAST, contrast, kits_for
from playhall_client.venue import Remote
from tests.support.driver import offline
from tests.support.screen import layout_faults


def in_setup(window, size=(1280, 720)):
    driver = window(size)
    driver.click("game:nations")
    driver.click("play")
    driver.sees("Watch match")
    return driver


def fixture(driver):
    driver.step(3)
    driver.until(lambda: not driver.app.shell.visit.errands)
    return driver.table.info.options["home"], driver.table.info.options["away"]


def test_any_two_nations_can_be_told_apart():
    for home in pool.nations():
        for away in pool.nations():
            hosts, guests = kits_for(home.code, away.code)
            assert contrast(hosts.shirt, guests.shirt) >= LEAST_CONTRAST


def test_the_clock_counts_down():
    assert [words.clock(ticks) for ticks in (0, 40, 1800, 3600)] == [
        "90:00",
        "89:00",
        "45:00",
        "00:00",
    ]


@pytest.mark.graphics
def test_a_fixture_is_chosen_by_search_by_quick_pick_or_by_chance(window):
    driver = in_setup(window)
    assert fixture(driver) == ("Brazil", "Argentina")
    for side, typed, chosen in (("home", "ivory", "Côte d'Ivoire"), ("away", "COTE", "Croatia")):
        driver.click(side)
        driver.find(f"{side}:search")
        driver.type(typed)
        driver.press("RETURN")
        assert chosen in fixture(driver)
    driver.click("fixture:2")
    assert fixture(driver) == ("Japan", "Korea Republic")
    driver.click("dream")
    assert fixture(driver) in set(pool.FEATURED) - {("Japan", "Korea Republic")}
    driver.click("random")
    home, away = fixture(driver)
    driver.click("watch")
    driver.sees("0 - 0")
    assert driver.table.info.match.names == [home, away]


@pytest.mark.graphics
def test_each_of_the_owners_controls_works(window):
    driver = offline(window, "nations", size=(420, 800))
    driver.click("speed:4")
    driver.sees("Kick-off")
    driver.click("pause")
    driver.sees("Resume")
    driver.step(20)
    ticks = driver.scene.broadcast.ticks
    driver.step(10)
    assert (driver.scene.broadcast.ticks, driver.table.info.speed) == (ticks, 4)
    driver.click("pause")
    driver.until(lambda: driver.scene.broadcast.ticks > ticks)
    driver.click("rematch")
    assert (fixture(driver), driver.table.info.match.number) == (("Brazil", "Argentina"), 2)
    driver.click("setup")
    driver.click("fixture:5")
    driver.click("watch")
    assert fixture(driver) == ("Germany", "Italy")
    driver.click("next")
    assert fixture(driver) != ("Germany", "Italy")


@pytest.mark.graphics
def test_a_spectator_sees_the_controls_and_cannot_use_them(window, serve):
    driver = window((420, 800))
    driver.app.go(Remote(Address.parse(serve().invite)), None)
    lobby = driver.until(lambda: driver.app.shell.visit.lobby)
    driver.app.shell.visit.ask(Enter(next(r.code for r in lobby.rooms if r.game == "nations")))
    driver.sees("Next Fixture")
    assert not {"pause", "next", "rematch", "setup", "speed:4"} & driver.page.widgets.keys()
    driver.click("drawer")
    driver.fill("chat", "What a save")
    driver.press("RETURN")
    driver.sees("Player: What a save")


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_nothing_is_cut_off_from_the_setup_to_full_time(window, size, monkeypatch):
    monkeypatch.setattr("playhall_server.play.FRAME_SECONDS", 0.001)
    monkeypatch.setattr("playhall.games.nations.Nations.tick_seconds", 0.0005)
    driver = in_setup(window, size)
    driver.click("home")
    driver.find("home:search")
    driver.type("vincent")
    driver.press("RETURN")
    for words_shown, then in (
        ("Watch match", "watch"),
        ("MOMENTUM", "close"),
        ("FULL TIME", "result"),
    ):
        driver.sees(words_shown)
        driver.step(5)
        assert layout_faults(driver.page, driver.app.ui.window) == []
        driver.click(then)
    driver.sees("SHOT MAP")
