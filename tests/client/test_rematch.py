"""Offers of a rematch between people: on the result, in the room, and over a replay."""

import pytest

from tests.client.test_playing_online import join
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.fixture
def finished(window, serve, guests):
    """Yield a function that opens the window on the result of a match in Bo's room."""

    def finish(game="domination", size=(1280, 720), name="Bo"):
        served, driver = serve(), window(size)
        room = guests.run(guests.arrive(served.invite, name).create, game)
        join(driver, served, room)
        guests.run(room.resign)
        driver.find("rematch")
        return driver, room

    return finish


def offer(driver, guests, room):
    guests.run(room.offer_rematch)
    driver.until(lambda: driver.table.info.rematch)


def in_second_match(driver):
    driver.until(lambda: driver.table.info.match.number == 2 and "seats" in driver.page.widgets)
    return not (driver.app.context.dialogs or driver.app.context.replay_player)


def test_a_guest_offers_withdraws_is_declined_and_is_accepted(finished, guests):
    driver, room = finished()
    driver.click("rematch")
    driver.sees("Waiting for Bo.")
    driver.click("rematch:decline")
    driver.sees("A rematch starts when every player agrees.")
    driver.click("rematch")
    driver.sees("Waiting for Bo.")
    guests.run(room.decline_rematch)
    driver.sees("Your offer was declined.")
    driver.click("rematch")
    driver.sees("Waiting for Bo.")
    guests.run(room.offer_rematch)
    assert in_second_match(driver)


@pytest.mark.parametrize(
    ("game", "language", "words"),
    [
        ("domination", "en", "Accept the rematch"),
        ("kale", "en", "Accept the rematch"),
        ("kale", "tr", "{0} %s rövanş teklif ediyor."),
    ],
)
def test_an_offer_is_declined_and_then_accepted(finished, guests, game, language, words):
    driver, room = finished(game, (420, 800), "{0} %s")
    driver.app.context.memorise("kale", language=language)
    offer(driver, guests, room)
    driver.until(lambda: driver.page.shows(words))
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.click("rematch:decline")
    driver.until(lambda: not driver.table.info.rematch)
    offer(driver, guests, room)
    driver.click("rematch")
    assert in_second_match(driver)


def test_an_offer_reaches_a_player_who_closed_the_result_and_is_answered_in_the_room(
    finished, guests
):
    driver, room = finished()
    driver.click("close")
    offer(driver, guests, room)
    driver.sees("Bo offers a rematch.")
    driver.click("seats")
    driver.click("rematch")
    assert in_second_match(driver)


def test_an_offer_over_a_replay_goes_when_withdrawn_and_ends_the_replay_when_accepted(
    finished, guests
):
    driver, room = finished()
    driver.click("replay")
    driver.sees("Replay: World")
    offer(driver, guests, room)
    driver.sees("Play again?")
    guests.run(room.decline_rematch)
    driver.until(lambda: not driver.app.context.dialogs)
    assert driver.app.context.replay_player
    offer(driver, guests, room)
    driver.click("rematch")
    assert in_second_match(driver)


def test_a_muted_player_s_offer_is_not_shown(finished, guests):
    driver, room = finished()
    driver.app.context.muted.add(room.info.owner)
    offer(driver, guests, room)
    driver.step(3)
    assert not driver.page.says("offers a rematch")
    assert "rematch:decline" not in driver.page.widgets
