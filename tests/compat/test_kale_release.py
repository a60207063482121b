"""Mini Kale's tactical form and club choice, beside the last release's client and server."""

from dataclasses import replace

import pytest

from playhall import Replay, connect
from playhall.protocol.address import Address
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from playhall_server.arena.runner import MatchSpec, play
from tests.client.conftest import guests, window
from tests.client.test_kale_clubs import clubs, pick
from tests.support.processes import playhall

__all__ = ["guests", "window"]

TACTICAL = {"tactical": True}


def saved_match(folder, options):
    play(MatchSpec("kale", options, ("hard", "normal"), 1, folder))
    return folder / "kale-seed1.playhall"


@pytest.mark.parametrize("options", [{}, {"moves": True}])
def test_the_release_verifies_a_classic_match_of_today(release, tmp_path, options):
    assert playhall("verify", saved_match(tmp_path, options), **release.variables).returncode == 0


def test_the_release_leaves_a_tactical_match_unchecked(release, tmp_path):
    file = saved_match(tmp_path, TACTICAL)
    assert playhall("verify", file).returncode == 0
    assert "played under version 2" in playhall("verify", file, **release.variables).stderr


@pytest.mark.graphics
def test_the_released_window_plays_a_tactical_replay_past_a_keepers_move(release, tmp_path):
    whole = Replay.read(saved_match(tmp_path, TACTICAL))
    kinds = [step.events[0]["type"] if step.events else "" for step in whole.steps]
    first = kinds.index("keeper_moved")
    excerpt = replace(whole, steps=whole.steps[first - 1 :]).save_in(tmp_path)
    arguments = ["replay", excerpt, "--screenshot", tmp_path / "window.png", "--after", 4]
    assert playhall(*arguments, **release.unpainted).returncode == 0


@pytest.mark.graphics
async def test_the_released_window_watches_a_tactical_match(release, serve, tmp_path):
    served = serve(PLAYHALL_BOT_DELAY=0.1)
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("kale", ["hard", "normal"], TACTICAL, seed=1)
        shot = ["--screenshot", tmp_path / "window.png", "--after", 3]
        watched = playhall("watch", served.invite_to(room.code), *shot, **release.unpainted)
    assert (watched.returncode, watched.stderr) == (0, "")


@pytest.mark.graphics
def test_on_the_released_server_the_owner_picks_both_clubs(release, serve, window, guests):
    served, driver = serve(**release.variables), window()
    driver.app.go(RemoteServer(Address.parse(served.invite)), Create("kale", start=False))
    driver.find("away")
    room = guests.run(guests.arrive(served.invite, "Bo").join, driver.table.info.room)
    driver.sees("Bo")
    pick(driver, "away", "Beşiktaş")
    pick(driver, "home", "Fenerbahçe")
    driver.until(lambda: clubs(room.info.options) == ("Fenerbahçe", "Beşiktaş"))
    assert not driver.page.says("Taktik")

    driver.click("start")
    driver.until(lambda: driver.table.update)
    if driver.view["seat"] == 1:
        guests.run(room.act, {"type": "pass"})
    driver.click("to_ball")
    driver.sees("nişan al ve vur")
