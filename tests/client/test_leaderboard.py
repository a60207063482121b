"""Tests of quick play, ratings and hints, in the window."""

import math

import pytest

from playhall.games.domination.model import square_name
from playhall.protocol.address import Address
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from tests.support.driver import offline
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_one_click_leads_to_a_rated_match_and_a_place_on_the_leaderboard(window, monkeypatch, size):
    monkeypatch.setattr("playhall_server.room.room.BOTS_OFFERED_SECONDS", 0)
    driver = window(size)

    def look(words):
        driver.sees(words)
        driver.step(5)
        assert layout_faults(driver.page, driver.app.ui.window) == []

    driver.click("host")
    driver.fill("port", "0")
    for name in ("submit", "back", "leave"):
        driver.click(name)
    look("QUICK PLAY")
    driver.click("quick:domination")
    look("Keep waiting, or play against bots")
    driver.click("fill:easy")
    driver.until(lambda: driver.table.update and driver.scene)
    driver.click("end_turn")
    driver.sees("Round 2")
    driver.click("back")
    assert "hint" not in driver.page.widgets
    look("it counts as a loss")
    driver.click("resign")

    def points_lost():
        """The board's own floating numbers, which are lost armies, look the same but are small."""
        losses = (int(text[1:]) for text, _, _ in driver.page.texts if text.startswith("−"))
        return next((loss for loss in losses if loss > 20), None)

    rating = str(1000 - driver.until(points_lost))
    look(rating)
    driver.click("leave")
    driver.click("leaderboard")
    look(rating)
    assert driver.page.says("Hard bot")
    if driver.app.ui.narrow:
        driver.click("board")
    driver.click("board:atwar")
    driver.sees("Finish a rated match")


def test_online_there_are_hints_once_the_owner_has_turned_rating_off(window, serve):
    driver = window()
    driver.app.go(
        RemoteServer(Address.parse(serve().invite)), Create("atwar", ["me", "easy"], start=False)
    )
    driver.click("rated")
    driver.until(lambda: not driver.table.info.rated)
    driver.click("start")
    driver.click("hint")
    driver.sees("Hint: reinforce")


def test_a_hint_is_a_legal_move_and_lasts_until_the_next(window):
    driver = offline(window, "domination", ["me", "me"], (420, 800))
    driver.press("h")
    driver.sees("Hint: take")
    assert driver.table.hint in driver.table.update.legal
    driver.click(f"square:{square_name(driver.table.hint['target'], 5)}")
    driver.until(lambda: driver.table.hint is None)


def test_in_kale_a_hint_sets_the_aim(window):
    driver = offline(window, "kale", ["me", "me"])
    driver.click("hint")
    driver.sees("İpucu: topa doğru yürü")
    while not any(action["type"] == "shoot" for action in driver.table.update.legal):
        driver.table.act(driver.table.update.legal[0])
        driver.until(lambda step=driver.table.update.step: driver.table.update.step > step)
    driver.press("h")
    driver.sees("nişan ayarlandı")
    hint = driver.table.hint
    driver.until(lambda: math.dist(driver.scene.controls.aim, (hint["dx"], hint["dy"])) < 1e-9)
