"""A walk through Mini Kale's screens. They are in Turkish, as the game's own switch has it."""

from itertools import chain

from playhall.protocol.address import Address
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.servers import RemoteServer
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec
from tests.support import tour

SEED = 26
"""With these dice the left team begins with a 6, and its shot at `TOP_CORNER` goes in."""
TOP_CORNER = (446, -55)


def walk(driver, served, guests):
    driver.app.context.name = tour.ME
    return chain(
        _menu(driver),
        _classic(driver),
        _tactical(driver),
        _online(driver, served, guests),
        _replay(driver),
    )


def _menu(driver):
    driver.click("game:kale")
    driver.click("play")
    yield driver.arrives("kale-menu", "TURN-BASED FOOTBALL")
    driver.click("mode")
    yield driver.arrives("kale-modes", "Two players, one screen")
    driver.click("mode:me")


def _classic(driver):
    driver.app.context.preferences.guided.remove("kale")
    driver.app.go(OfflineServer(), Create("kale", ["me", "me"], seed=SEED))
    yield driver.arrives("kale-guide-offer", "Play your first turn")
    driver.click("guide:accept")
    yield driver.arrives("kale-guide-walking", "Your roll of 6")
    driver.click("to_ball")
    yield driver.arrives("kale-guide-aiming", "Aim: click the goal")
    driver.click("guide:skip")
    driver.click("help")
    yield driver.arrives("kale-help", "Score five goals")
    driver.press("ESCAPE")
    driver.click("pause")
    yield driver.arrives("kale-paused", "Press P to go on")
    driver.click("pause")
    yield driver.arrives("kale-aiming", "Aim at the right goal")
    driver.scene.suggest({"type": "shoot", "dx": TOP_CORNER[0], "dy": TOP_CORNER[1]})
    driver.press("SPACE")
    yield driver.arrives("kale-goal", "The side that conceded")
    yield driver.arrives("kale-walking", "Walk into the ring")
    driver.click("back")
    driver.click("resign")
    driver.find("verdict")
    yield driver.arrives("kale-result", "New match")


def _tactical(driver):
    driver.app.go(OfflineServer(), Create("kale", ["me", "me"], {"tactical": True}, seed=SEED))
    yield driver.arrives("kale-tactical", "Moves left: 4")
    driver.click("to_ball")
    yield driver.arrives("kale-kick-off", "Kick off: place the ball")
    driver.until(lambda: driver.view["moves"] == 2)
    driver.click("hint")
    yield driver.arrives("kale-hint", "Hint: ")
    driver.hurry_until(lambda: not driver.page.says("Hint: "))


def _online(driver, served, guests):
    server = RemoteServer(Address.parse(served.invite))
    driver.app.go(server, Create("kale", seed=SEED, start=False))
    yield driver.arrives("kale-invite", "The room’s code is")
    driver.click("start")
    yield driver.arrives("kale-waiting", "Waiting for an opponent")
    room = guests.run(guests.arrive(served.invite, tour.OTHERS[2]).join, driver.table.info.room)
    driver.click("pass")
    yield driver.arrives("kale-their-turn", "Your opponent’s turn")
    guests.run(room.resign)
    driver.find("rematch")
    guests.run(room.offer_rematch)
    driver.find("verdict")
    yield driver.arrives("kale-rematch-offer", "offers a rematch")


def _replay(driver):
    player = ReplayPlayer(record(MatchSpec("kale", {}, ("normal", "normal"), SEED)))
    driver.app.context.replay_player, player.paused = player, True
    yield driver.arrives("kale-replay", "You are watching")
