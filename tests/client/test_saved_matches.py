"""Tests of continuing a saved match, replays, the dice check and the turn clock, in the window."""

import threading
from contextlib import closing

import pytest
import trio

from playhall import Replay, catalog
from playhall.protocol.address import Address
from playhall.verify import verify
from playhall_client.session import embedded
from playhall_client.session.intents import Create
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.servers import RemoteServer
from playhall_server.store import SqliteStore
from tests.shared.test_replay import fixture
from tests.support.driver import offline
from tests.support.halls import play_out
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics

SMALL = (420, 800)


def test_an_offline_match_is_continued_after_a_restart_then_checked_saved_and_replayed(
    window, home
):
    driver = offline(window, "atwar", ["me", "me"], SMALL)
    driver.click("end_turn")
    driver.click("forfeit")
    driver.sees("Player 2’s turn")
    view = driver.view
    driver = window(SMALL)
    driver.click("continue")
    driver.sees("Player 2’s turn")
    assert (driver.view, driver.table.mine, driver.table.info.clock) == (view, [0, 1], 0)
    driver.click("back")
    driver.click("resign")
    driver.sees("Dice verified")
    assert driver.page.says("Luck: armies destroyed")
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.click("save")
    driver.sees("Saved as")
    assert Replay.read(*home.glob("replays/*.playhall")).result["winner"] == 0
    driver.click("leave")
    driver.click("history")
    assert "continue:0" not in driver.page.widgets
    driver.click("replay:0")
    driver.sees("Player 2 resigned")
    driver.press("ESCAPE")
    driver.sees("Play offline")


def test_a_second_window_plays_offline_while_the_first_has_the_folder(window, home):
    with closing(SqliteStore(home / "offline" / "1")):
        offline(window, "kale", ["me", "me"], SMALL)
        driver = window(SMALL)
        driver.click("history")
        driver.click("continue:0")
        driver.sees(" turu")


def test_a_window_rides_out_a_restart_of_its_server_and_verifies_the_dice(window, serve):
    served, driver = serve(), window(SMALL)
    driver.app.go(RemoteServer(Address.parse(served.invite)), Create("atwar", ["me", "me"]))
    driver.find("end_turn")
    served.process.kill()
    driver.sees("The link is down")
    driver.click("end_turn")
    driver.click("forfeit")
    serve("--port", str(served.port))
    driver.sees("Player 2’s turn")
    driver.click("back")
    driver.click("resign")
    driver.sees("Dice verified")
    driver.click("leave")
    driver.click("history")
    driver.click("replay:0")
    driver.sees("Replay: AtWar Mini")


def test_the_clock_is_shown_and_a_seat_can_be_taken_back_from_a_stand_in(window, serve):
    driver = window()
    served = serve(PLAYHALL_BOT_DELAY=1000)
    driver.app.go(
        RemoteServer(Address.parse(served.invite)), Create("atwar", ["me", "me"], clock=3000)
    )
    driver.until(lambda: driver.table and driver.table.seconds_left)
    assert 2900 < driver.table.seconds_left <= 3000
    driver.app.context.session.ask(Create("atwar", ["me", "me"], clock=1))
    driver.sees("ran out of time")
    driver.click("take_over")
    driver.sees("Player is back")


@pytest.mark.parametrize("game", catalog.games())
def test_a_replay_of_format_1_plays_pauses_steps_and_seeks(window, game):
    driver = window(SMALL)
    driver.app.context.replay_player = replay_player = ReplayPlayer.checked(fixture(game))
    driver.click("pace")
    driver.until(lambda: replay_player.step > 1)
    driver.click("toggle")
    step = replay_player.step
    driver.click("step_on")
    assert (replay_player.step, replay_player.speed, replay_player.table.update.view) == (
        step + 1,
        2,
        replay_player.replay.steps[step + 1].view,
    )
    driver.click("step_back")
    assert replay_player.step == step
    driver.click("seek")
    driver.step(3)
    assert replay_player.position == pytest.approx(replay_player.length / 2, rel=0.02)
    assert layout_faults(driver.page, driver.app.ui.window) == []
    if replay_player.look.score_unit == "goals":
        assert len(replay_player.marks) == sum(replay_player.replay.result["score"])
    replay_player.seek(replay_player.length - 1)
    driver.press("SPACE")
    driver.until(lambda: replay_player.table.update.result and driver.scene.settled)


def test_the_buttons_of_a_result_stay_where_they_are_when_the_dice_check_comes(window, monkeypatch):
    may_check = threading.Event()
    monkeypatch.setattr(
        "playhall.remote.room.verify", lambda replay: may_check.wait() and verify(replay)
    )
    driver = offline(window, "atwar", ["me", "me"])
    driver.click("back")
    driver.click("resign")
    try:
        driver.sees("Checking the dice")
        driver.step(5)
        before = driver.find("rematch")
    finally:
        may_check.set()
    driver.sees("Dice verified")
    assert driver.find("rematch") == before


async def test_watching_bots_keeps_only_their_last_two_matches_in_memory(autojump_clock):
    async with embedded.OfflineServer(0, saved=False).enter("Ada") as hall:
        watched = []
        for _ in range(4):
            room = await hall.create("domination", ["normal", "normal"], seed=2)
            await play_out(room)
            watched.append((await hall.history())[0].match)
            await room.leave()
        await trio.sleep(120)
        assert [past.match for past in await hall.history()] == [watched[3], watched[2]]
