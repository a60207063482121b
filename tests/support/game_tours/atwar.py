"""A walk through the screens of AtWar Mini, in matches that begin from prepared positions."""

from unittest.mock import patch

from playhall.games.atwar import AtWar
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from tests.support import tour
from tests.support.atwar_positions import prepared

SIX_PLAYERS = "NAW:0x60 CAW:0x1 SAW:0x9 NAE:1x1 CAR:1x2 SEA:2x3 OCA:3x12 IND:4x2"
"""The 60 armies of NAW take NAE with any dice that a seed could give. The sixth seat is out."""


def walk(driver, served, guests):
    driver.app.context.name = tour.ME
    driver.app.context.remember(marks=True)
    driver.click("game:atwar")
    driver.click("play")
    yield driver.arrives("atwar-setup", "Fair deal")
    with patch.object(AtWar, "setup", prepared(SIX_PLAYERS, troops=3)):
        driver.app.context.preferences.guided.remove("atwar")
        driver.app.go(OfflineServer(), Create("atwar", ["me", "me", *["easy"] * 4], seed=1))
        yield from _reinforce(driver)
        yield from _attack(driver)
        yield from _move(driver)
    with patch.object(AtWar, "setup", prepared("NAW:0x5", troops=3)):
        driver.app.go(OfflineServer(), Create("atwar", ["me", "easy"], seed=1))
        yield driver.arrives("atwar-your-turn", "Your turn")
        driver.click("back")
        driver.click("resign")
        driver.find("verdict")
        yield driver.arrives("atwar-result", "WINS")


def _reinforce(driver):
    driver.click("guide:accept")
    yield driver.arrives("atwar-guide", "You have 3 troops to place")
    driver.click("guide:skip")
    driver.click("help")
    yield driver.arrives("atwar-help", "Own all 17")
    driver.press("ESCAPE")
    driver.click("end_turn")
    yield driver.arrives("atwar-forfeit", "3 troops left to place")
    driver.click("place")
    driver.click("tile:CAR")
    yield driver.arrives("atwar-refusal", "Caribbean is an enemy's")
    driver.click("hint")
    yield driver.arrives("atwar-hint", "Hint: reinforce")
    driver.hurry_until(lambda: not driver.page.says("Hint: "))
    driver.click("size:all")
    yield driver.arrives("atwar-place-all", "to place 3 there")
    driver.click("tile:NAW")


def _attack(driver):
    driver.sees("reinforced North America West ×3")
    _settle(driver)
    driver.point("tile:NAE")
    yield driver.arrives("atwar-odds", "Conquest, rolling on")
    driver.click("tile:NAE")
    driver.find("follow_up")
    _settle(driver)
    yield driver.arrives("atwar-conquest", "Follow up with")
    driver.click("follow_up")
    driver.until(lambda: driver.view["tiles"]["NAW"]["armies"] == 1)
    _settle(driver)


def _move(driver):
    driver.click("phase:move")
    yield driver.arrives("atwar-move", "Select a source first")
    driver.click("tile:SAW")
    driver.point("tile:NAE")
    yield driver.arrives("atwar-march", "to march 8 there")
    driver.press("p")
    yield driver.arrives("atwar-paused", "Press P to resume")


def _settle(driver):
    """Wait for the gains and losses to fade. They rise across the labels, as they are meant to."""
    driver.hurry_until(lambda: driver.scene.settled and not driver.scene.runs.shown)
