from dataclasses import replace
from itertools import product

import pytest

from playhall.games.nations import pool
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import (
    CROSSBAR,
    HALF_GOAL,
    HALF_LENGTH,
    HALF_WIDTH,
    NET_DEPTH,
    SQUAD,
    TEAM_SIZE,
)
from playhall.protocol.address import Address
from playhall_client.base.rect import Rect
from playhall_client.games.nations import commentary
from playhall_client.games.nations.camera import FLY_IN_TICKS, Camera
from playhall_client.games.nations.colours import LEAST_CONTRAST, contrast, kits_for
from playhall_client.games.nations.hud import Hud
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create, Enter
from playhall_client.session.servers import RemoteServer
from tests.support.driver import offline
from tests.support.screen import layout_faults
from tests.support.short_football import hurried_live_matches


def in_setup(window, size=(1280, 720)):
    driver = window(size)
    driver.click("game:nations")
    driver.click("play")
    driver.sees("Watch match")
    return driver


def fixture(driver):
    driver.step(3)
    driver.until(lambda: not driver.app.context.session.pending)
    return driver.table.info.options["home"], driver.table.info.options["away"]


def test_any_two_nations_can_be_told_apart():
    for home in pool.nations():
        for away in pool.nations():
            hosts, guests = kits_for(home.code, away.code)
            assert contrast(hosts.shirt, guests.shirt) >= LEAST_CONTRAST


def test_the_clock_counts_down():
    assert [commentary.clock(ticks) for ticks in (0, 40, 1800, 3600)] == [
        "90:00",
        "89:00",
        "45:00",
        "00:00",
    ]


@pytest.mark.parametrize("size", [(820, 900), (900, 600), (1100, 600), (1280, 720), (1700, 720)])
@pytest.mark.parametrize("angle", ["broadcast", "overhead"])
def test_no_net_is_behind_a_chat_drawer_at_the_side(size, angle):
    window, area = Rect(0, 0, *size), Rect(0, 46, size[0] - 320, size[1] - 46)
    focus = Hud(None, None, (), None).focus(area, window)
    camera, back = Camera(angle), HALF_LENGTH + NET_DEPTH
    for ball in product((-HALF_LENGTH, 0, HALF_LENGTH), (-HALF_WIDTH, HALF_WIDTH)):
        camera.follow(ball, 0, cut=True)
        lens = camera.lens(FLY_IN_TICKS, focus, window)
        for corner in product((-back, back), (0, CROSSBAR), (-HALF_GOAL, HALF_GOAL)):
            assert area.contains(lens.project(corner))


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
    driver.sees("Press P or Resume")
    driver.step(20)
    ticks = driver.scene.delayed.ticks
    driver.step(10)
    assert (driver.scene.delayed.ticks, driver.table.info.speed) == (ticks, 4)
    driver.click("pause")
    driver.until(lambda: driver.scene.delayed.ticks > ticks)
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
    driver.app.go(RemoteServer(Address.parse(serve().invite)), None)
    lobby = driver.until(lambda: driver.app.context.session.lobby)
    driver.app.context.session.ask(Enter(next(r.code for r in lobby.rooms if r.game == "nations")))
    driver.sees("Run by the server")
    assert driver.page.says("Pause") and not driver.page.says("Next Fixture")  # It is a cup match.
    assert not {"pause", "next", "rematch", "setup", "speed:4"} & driver.page.widgets.keys()
    driver.click("drawer")
    driver.fill("chat", "What a save")
    driver.press("RETURN")
    driver.sees("Player: What a save")


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
@hurried_live_matches()
def test_nothing_is_cut_off_from_the_setup_to_full_time(window, size):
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


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
@hurried_live_matches()
def test_the_longest_names_are_whole_on_the_scoreboard_and_cut_no_sentence_short(window, size):
    driver = offline(window, "nations", size=size, options={"home": "VIN", "away": "TCA"}, seed=3)
    driver.sees("MOMENTUM")
    driver.click("close")
    driver.sees("Choose Next Fixture or Rematch")
    board = " ".join(text for text, rect, _ in driver.page.texts if 46 < rect.y < 130)
    assert "St Vincent and the Grenadines" in board and "Turks and Caicos Islands" in board
    assert not driver.page.says("…")


@pytest.mark.graphics
def test_in_a_tall_window_the_feed_hides_no_play_and_the_carrier_has_a_number(window):
    driver, lenses = offline(window, "nations", size=(420, 800)), []
    driver.app.stage.draw = lambda lens, *_: lenses.append(lens)
    delayed = driver.scene.delayed
    driver.until(lambda: delayed.ticks > 30 and delayed.picture.carrier != NOBODY)
    texts = {text: rect for text, rect, _ in driver.page.texts}
    assert str(SQUAD[delayed.picture.carrier % TEAM_SIZE].number) in texts
    lines_to_come = 19 * (6 - max(len(delayed.view["feed"]), 1))
    assert lenses[-1].project((0, 0, HALF_WIDTH))[1] < texts["MATCH FEED"].y - lines_to_come


@pytest.mark.graphics
@hurried_live_matches()
def test_in_the_smallest_window_the_way_on_needs_no_scrolling(window):
    driver = window((400, 540))
    driver.app.go(OfflineServer(), Create("nations", start=False))
    assert driver.find("watch")[1] < 520
    driver.press("RETURN")
    driver.sees("On target")
    assert driver.find("next")[1] < 400


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800), (420, 920)])
@hurried_live_matches()
def test_the_whole_result_needs_no_scrolling(window, size):
    driver = offline(window, "nations", size=size, seed=3)
    driver.find("save")
    lowest = max(rect.bottom for rect in driver.page.widgets.values())
    assert lowest <= size[1] - 12 - 22  # The window's margin and the dialog's padding.
    assert layout_faults(driver.page, driver.app.ui.window) == []


@pytest.mark.graphics
def test_in_the_smallest_window_nothing_covers_the_feed_before_the_kick_off(window):
    driver = offline(window, "nations", size=(400, 540))
    driver.click("pause")
    driver.arrives("paused", "Press P or Resume")
    assert layout_faults(driver.page, driver.app.ui.window) == []


@pytest.mark.graphics
def test_the_goal_banner_keeps_clear_of_the_feed(window):
    driver = offline(window, "nations", size=(900, 600))
    driver.scene.delayed.goal = {"side": 0, "player": 8}
    driver.scene.delayed.since_goal = 1.0
    driver.step()
    banner = next(rect for text, rect, _ in driver.page.texts if text == "GOAL!")
    top_of_a_full_feed = 600 - 12 - 42 - 6 * 19
    assert banner.bottom < top_of_a_full_feed


@pytest.mark.graphics
def test_the_answer_to_an_earlier_choice_does_not_undo_a_later_one(window):
    driver = in_setup(window)
    info = driver.table.info
    with driver.unanswered():
        driver.click("fixture:1")
        driver.click("fixture:2")
        earlier = dict(zip(("home", "away"), pool.FEATURED[1], strict=True))
        driver.table.apply_info(replace(info, options=info.options | earlier))
        driver.click("watch")
    driver.sees("0 - 0")
    assert driver.table.info.match.names == ["Japan", "Korea Republic"]
