"""What a room and a match tell a player about resigning, leaving, pauses, clocks and ratings."""

import pytest

from playhall.protocol.address import Address
from playhall_client.screens.match.status import clock_reading
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from tests.client.test_playing_online import join
from tests.support.driver import offline
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics

PORTRAIT, END_TURN = (420, 800), {"type": "end_turn"}


@pytest.fixture
def hall(window, serve, guests):
    """Return a portrait window, a server, and Bo's connection to it."""
    served = serve()
    return window(PORTRAIT), served, guests.arrive(served.invite, "Bo")


def go(driver, served, intent):
    driver.app.go(RemoteServer(Address.parse(served.invite)), intent)
    driver.until(lambda: driver.table and not driver.app.context.dialogs)


def join_with_opener(hall, guests, opener, **terms):
    """Join Bo's room, in which Bo starts match after match until the dice pick this opener."""
    driver, served, bo = hall
    room = guests.run(bo.create, "domination", **terms)
    join(driver, served, room)
    while driver.table.update.to_move != opener:
        number = driver.table.update.match
        guests.run(room.resign)
        guests.run(room.start)
        driver.until(lambda n=number: driver.table.update and driver.table.update.match > n)
    return room


def asked(driver, button, words):
    """Press a button, read its question, and dismiss it."""
    driver.click(button)
    driver.sees(words)
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.press("ESCAPE")


@pytest.mark.parametrize("size", [(1280, 720), PORTRAIT, (400, 540)])
@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_resign_is_in_sight_and_asks_once(window, game, size):
    driver = offline(window, game, ["me", "easy"], size)
    assert driver.page.says("Resign")
    driver.click("resign")
    driver.sees("The match ends, and")
    driver.click("resign:confirm")
    driver.find("rematch")
    assert driver.table.update.result["winner"] == 1


def test_the_questions_say_what_is_at_stake_before_and_after_a_first_move(hall, guests):
    (driver, served, _), room = hall, join_with_opener(hall, guests, 0)
    for button in ("resign", "back"):
        asked(driver, button, "You have not made a move, so your rating stays as it is.")
    guests.run(room.act, END_TURN)
    driver.click("end_turn")
    driver.until(lambda: driver.table.update.to_move == 0)
    asked(driver, "back", "If you do not, it counts as a loss.")
    driver.click("back")
    driver.click("leave")
    driver.until(lambda: not driver.table)
    join(driver, served, room)
    driver.click("resign")
    driver.sees("The match ends, and Bo wins. It counts as a loss for your rating.")
    driver.click("resign:confirm")
    driver.sees("Your rating")
    driver.sees("−")


def test_resigning_before_the_opponent_has_moved_is_free_and_the_result_agrees(hall, guests):
    driver = hall[0]
    join_with_opener(hall, guests, 1)
    driver.click("end_turn")
    driver.until(lambda: driver.table.update.to_move == 0)
    asked(driver, "back", "a loss once an opponent has moved.")
    driver.click("resign")
    driver.sees("Your opponent has not taken part, so your rating stays as it is.")
    driver.click("resign:confirm")
    driver.sees("Not rated: a player never moved")


def test_a_seat_that_never_moved_is_told_so_when_the_match_counts_for_others(hall, guests):
    driver, served, bo = hall
    room = guests.run(bo.create, "atwar", ["me", "open", "easy"])
    join(driver, served, room)
    driver.click("resign")
    driver.click("resign:confirm")
    driver.until(lambda: 1 in room.update.out and room.update.to_move == 0)
    guests.run(room.act, room.update.legal[0])
    guests.run(room.resign)
    driver.sees("Not rated for you")


def test_a_slow_match_is_left_without_a_question_and_nobody_is_missed(hall, guests):
    driver, room = hall[0], join_with_opener(hall, guests, 0, clock=86400)
    guests.run(room.leave)
    driver.until(lambda: driver.table.info.seats[0].connection is None)
    driver.sees("23 h 59 min")
    assert driver.page.says("It is Bo’s move") and not driver.page.says("away")
    driver.click("back")
    assert not (driver.table or driver.app.context.dialogs)


def test_a_quick_match_gives_each_player_two_pauses_and_its_owner_nothing_more(hall, guests):
    driver, served, bo = hall
    go(driver, served, lambda hall: hall.quick_play("domination"))
    room = guests.run(bo.quick_play, "domination")
    driver.find("pause")
    assert driver.table.owned and not driver.table.paces
    for left in (1, 0):
        driver.click("pause")
        driver.sees("Press P to resume.")
        assert driver.table.pauses_left == left
        driver.press("p")
        driver.until(lambda: not driver.table.info.paused)
    driver.press("p")
    driver.sees("You have no pauses left")
    assert "pause" not in driver.page.widgets
    guests.run(room.pace, paused=True)
    driver.click("pause")
    driver.until(lambda: not driver.table.info.paused)
    driver.click("seats")
    driver.find("resume")
    assert not any(name.startswith(("remove:", "rename:")) for name in driver.page.widgets)


@pytest.mark.parametrize(
    ("terms", "pill", "why"),
    [
        ({"seed": 7}, "seeded", "can know the dice"),
        ({"clock": 20}, "unrated", "needs a turn clock of 30 s or more"),
    ],
)
def test_the_match_and_the_room_say_why_they_do_not_count(hall, guests, terms, pill, why):
    driver, served, bo = hall
    room = guests.run(bo.create, "kale", **terms)
    join(driver, served, room)
    guests.run(room.chat, "Chat does not hide it.")
    driver.sees("Bo: Chat does")
    asked(driver, pill, why)
    driver.click("seats")
    driver.sees(why)


def test_a_room_s_clock_can_be_a_day(hall):
    driver, served, _ = hall
    go(driver, served, Create("domination", start=False))
    for name in ("tab:game", "clock", "clock:86400.0"):
        driver.click(name)
    driver.sees("Players can leave and come back.")
    assert driver.table.info.clock == 86400 and driver.page.says("1 day")


@pytest.mark.parametrize("game", ["domination", "kale"])
def test_a_challenger_can_only_wait_or_withdraw(hall, game):
    driver, served, bo = hall
    go(driver, served, lambda hall: hall.challenge(bo.player, game, wait=False))
    driver.find("withdraw")
    refused = {"start", "hold", "fill", "seat:0", "seat:1", "rename:0", "invite", "home", "mode"}
    assert not refused & driver.page.widgets.keys()
    driver.click("withdraw")
    driver.until(lambda: not driver.table)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0:00"), (59.2, "1:00"), (3599, "59:59"), (3600, "1 h"), (86399, "23 h 59 min")],
)
def test_the_clock_reads_in_fitting_units(seconds, text):
    assert clock_reading(seconds) == text
