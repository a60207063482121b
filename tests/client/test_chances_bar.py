"""The spectators' live bar of chances."""

import logging
from dataclasses import replace

import pytest

from playhall.games.domination import Domination
from playhall.protocol.address import Address
from playhall.review import evaluators
from playhall_client.profile.preferences import Preferences
from playhall_client.screens.match import chances_bar
from playhall_client.session.intents import Enter
from playhall_client.session.servers import RemoteServer
from playhall_client.table import Table
from tests.client.test_playing_online import join
from tests.support.driver import offline
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics

END_TURN, WIDE, PORTRAIT = {"type": "end_turn"}, (1280, 720), (420, 800)


class Scripted:
    """An evaluator that gives the answer that it is told to, and notes what it was asked."""

    def __init__(self):
        self.answer, self.views = [0.62, 0.27], []

    def chances(self, view):
        self.views.append(view)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


@pytest.fixture
def evaluator(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr(chances_bar, "evaluators", lambda: dict.fromkeys(evaluators(), scripted))
    return scripted


@pytest.fixture
def watching(window, serve, guests):
    """Return a window that watches two people, and a function with which they end a turn."""
    served, driver = serve(), window()
    bo, cy = (guests.arrive(served.invite, name) for name in ("Bo", "Cy"))
    rooms = [guests.run(bo.create, "domination")]
    rooms.append(guests.run(cy.join, rooms[0].code))
    join(driver, served, rooms[0], seat=False)

    def end_turn():
        update = driver.table.update
        guests.run(rooms[update.to_move].act, END_TURN)
        driver.until(lambda: driver.table.update is not update)

    return driver, end_turn


def figures(driver):
    """Return the percentages on screen. In Mini Kale's Turkish, the sign comes first."""
    return [text for text, _, _ in driver.page.texts if "%" in (text[0], text[-1])]


def settles_on(driver, *expected):
    driver.until(lambda: figures(driver) == list(expected))


def test_it_is_off_and_free_at_first_and_then_evaluates_each_step_once(watching, evaluator):
    driver, end_turn = watching
    end_turn()
    driver.until(lambda: driver.scene.settled)
    assert (figures(driver), evaluator.views) == ([], [])
    driver.click("chances")
    settles_on(driver, "62%", "11%", "27%")
    assert driver.page.says("Draw") and Preferences.load()[0].live_chances
    for _ in range(2):
        end_turn()
        driver.until(lambda: driver.scene.settled)
    assert [view["turn"] for view in evaluator.views] == [2, 3, 4]
    driver.click("chances")
    end_turn()
    assert figures(driver) == [] and len(evaluator.views) == 3
    assert not Preferences.load()[0].live_chances


def test_it_waits_for_the_scene_and_then_eases(watching, evaluator):
    driver, end_turn = watching
    evaluator.answer = [0.2, 0.8]
    driver.click("chances")
    settles_on(driver, "20%", "80%")
    evaluator.answer = [0.9, 0.1]
    end_turn()
    assert not driver.scene.director.caught_up
    while not driver.scene.director.caught_up:
        assert figures(driver) == ["20%", "80%"]
        driver.step()
    assert 20 < int(figures(driver)[0].removesuffix("%")) < 90
    settles_on(driver, "90%", "10%")


def test_in_football_it_is_never_ahead_of_the_picture(window, evaluator):
    driver = offline(window, "nations", seed=1)
    driver.click("chances")

    def kicked_off():
        assert all(view["clock"] <= driver.scene.delayed.view["clock"] for view in evaluator.views)
        return len(evaluator.views) > 1

    driver.until(kicked_off)
    held = driver.table.update
    with driver.unanswered():
        driver.table.apply_update(replace(held, tick=held.tick + 500, view={**held.view}))
        driver.step(5)
        assert all(view is not driver.view for view in evaluator.views)


def test_a_player_is_not_offered_it_even_in_a_second_window(window, serve, guests, evaluator):
    served, driver = serve(), window()
    driver.app.context.remember(live_chances=True)
    room = guests.run(guests.arrive(served.invite, "Bo").create, "domination")
    join(driver, served, room)
    assert driver.table.info.match.rated and "chances" not in driver.page.widgets
    driver = window()
    driver.app.go(RemoteServer(Address.parse(served.invite)), Enter(room.code, seat=False))
    driver.find("back")
    driver.until(lambda: driver.table and driver.scene)
    driver.table.connection = -1  # The seat is then another window's.
    driver.step(2)
    assert driver.app.context.preferences.live_chances and not driver.table.mine
    assert "chances" not in driver.page.widgets
    assert (figures(driver), evaluator.views) == ([], [])


@pytest.mark.parametrize("fault", ["raises", "nan", "short", "missing", "other rules"])
def test_a_fault_removes_it_and_is_logged_once(watching, evaluator, monkeypatch, caplog, fault):
    driver, end_turn = watching
    caplog.set_level(logging.INFO, chances_bar.log.name)
    driver.click("chances")
    settles_on(driver, "62%", "11%", "27%")
    if fault == "missing":
        monkeypatch.setattr(chances_bar, "evaluators", dict)
    elif fault == "other rules":
        monkeypatch.setattr(Table, "rules_version", Domination.version + 1)
    else:
        evaluator.answer = {"raises": KeyError(), "nan": [0.5, float("nan")], "short": [1]}[fault]
    for _ in range(2):
        end_turn()
        driver.until(lambda: driver.scene.settled)
    assert figures(driver) == [] and "chances" not in driver.page.widgets
    assert [record.name for record in caplog.records].count(chances_bar.log.name) == 1


@pytest.mark.parametrize("size", [WIDE, PORTRAIT])
@pytest.mark.parametrize(
    ("game", "seats"), [("atwar", 4), ("domination", 2), ("kale", 2), ("nations", 0)]
)
def test_it_covers_no_control(window, monkeypatch, game, seats, size):
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "60")
    driver = offline(window, game, ["easy"] * seats, size, seed=1)
    driver.click("chances")
    driver.until(lambda: len(figures(driver)) >= max(seats, 2))
    top = driver.page.widgets["chances"].bottom
    strip = replace(driver.app.ui.window, y=top + 8, h=chances_bar.HEIGHT - 4)
    assert [name for name, rect in driver.page.widgets.items() if rect.overlaps(strip)] == []
    assert layout_faults(driver.page, driver.app.ui.window) == []
