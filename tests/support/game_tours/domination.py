"""A walk through the screens of World DOM-ination, in a match from a prepared position."""

from unittest.mock import patch

from playhall.games.domination import Domination
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from tests.shared.games.test_domination import board
from tests.support import tour

POSITION = "a30 b12 . . . / . . . . . / a4 . . . b3 / a12 . . . b3"
"""Whatever the battle for B1 brings, both sides have squares left and the turn goes on."""


def walk(driver, served, guests):
    driver.app.context.name = tour.ME
    driver.app.context.remember(marks=True)
    driver.click("game:domination")
    driver.click("play")
    yield driver.arrives("domination-setup", "Fair start")
    with patch.object(Domination, "setup", lambda *_: board(POSITION).state):
        driver.app.context.preferences.guided.remove("domination")
        driver.app.go(OfflineServer(), Create("domination", ["me", "me"], seed=1))
        yield from _turn(driver)
        driver.app.go(OfflineServer(), Create("domination", ["me", "easy"], seed=1))
        yield driver.arrives("domination-your-turn", "Your turn")
        driver.click("back")
        driver.click("resign")
        driver.find("verdict")
        yield driver.arrives("domination-result", "WINS")


def _turn(driver):
    driver.click("guide:accept")
    yield driver.arrives("domination-guide", "Click your square")
    driver.click("guide:skip")
    driver.click("help")
    yield driver.arrives("domination-help", "Take every square")
    driver.press("ESCAPE")
    driver.click("square:E4")
    yield driver.arrives("domination-refusal", "E4 is not yours")
    driver.click("square:A3")
    driver.point("square:B3")
    yield driver.arrives("domination-expanding", "so there is no battle")
    driver.click("square:B3")
    driver.until(lambda: driver.view["actions_left"] == 2 and driver.scene.settled)
    driver.click("square:A1")
    yield driver.arrives("domination-aiming", "to see the odds")
    driver.point("square:B1")
    yield driver.arrives("domination-odds", "Partial loss")
    driver.click("square:B1")
    yield driver.arrives("domination-battle", "A1 (30) attacked B1 (12)")
    driver.until(lambda: driver.scene.settled)
    driver.click("hint")
    yield driver.arrives("domination-hint", "Hint: ")
    driver.click("end_turn")
    yield driver.arrives("domination-new-armies", "New armies: ")
    driver.press("p")
    yield driver.arrives("domination-paused", "Press P to resume")
