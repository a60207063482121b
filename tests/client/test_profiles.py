"""Profiles, the history and the leaderboard, and a player's own identity, in the window."""

import re

import pygame
import pytest

from playhall.protocol.address import Address
from playhall_client.profile import tokens
from playhall_client.session.servers import RemoteServer
from playhall_client.ui.context import Mention
from tests.support import duels, tour
from tests.support.driver import offline
from tests.support.processes import playhall

pytestmark = pytest.mark.graphics


def arrive(window, served, name="Ada", size=(1280, 720)):
    """Return a driver whose window is in the server's lobby."""
    driver = window(size, name=name)
    driver.app.go(RemoteServer(Address.parse(served.invite)), None)
    driver.sees("QUICK PLAY")
    driver.until(lambda: driver.app.context.session.lobby)
    return driver


def become(window, served, guests, hall, size=(1280, 720)):
    """Return a driver that has joined as a guest's player, as a new computer would."""
    driver = window(size)
    driver.click("join")
    driver.fill("address", served.invite)
    driver.click("redeem")
    driver.fill("transfer_code", guests.run(hall.transfer_code))
    driver.click("submit")
    driver.until(lambda: driver.app.context.name == hall.name and not driver.app.context.dialogs)
    return driver


def player_of(driver):
    return driver.app.context.session.welcome.player


def texts(driver):
    return [text for text, _, _ in driver.page.texts]


def test_a_profile_shows_the_rating_record_trophy_and_matches(window, serve, guests):
    served = serve()
    ada, bo, cy = (guests.arrive(served.invite, name) for name in ("Ada", "Bo", "Cy"))
    guests.run(duels.win_cup, bo, cy)
    guests.run(duels.duel, bo, ada, (1, 1, 0))
    guests.run(duels.duel, bo, cy)
    driver = become(window, served, guests, ada, (1280, 900))
    driver.click("person:Bo")
    driver.sees("Provisional for 6 more matches")
    shown, profile = texts(driver), guests.run(bo.profile)
    assert shown[shown.index("YOU AGAINST THEM") + 1] == "1 won, 2 lost"
    assert f"{profile.ratings['domination'].rating}?" in shown and "1st of 2" in shown
    assert f"+{guests.run(bo.history)[0].changes[0].gain}" in shown
    driver.click("match:0:Cy")
    driver.sees("Provisional for 9 more matches")
    driver.press("ESCAPE")
    driver.click("replay:0")
    driver.sees("Replay: World")


def test_a_bots_profile_has_your_matches_against_it_and_nothing_to_press(window, serve, guests):
    served = serve()
    ada = guests.arrive(served.invite, "Ada")
    guests.run(duels.lose_to_bot, ada, "easy")
    guests.run(duels.lose_to_bot, ada, "normal")
    driver = become(window, served, guests, ada)
    driver.click("leaderboard")
    driver.click("board:domination")
    driver.sees("Play 8 more matches to settle your rating.")
    assert driver.page.says("Unranked")
    driver.click("rung:Easy bot")
    driver.sees("0 won, 1 lost")
    assert "replay:0" in driver.page.widgets
    assert not {"replay:1", "challenge", "mute", "report"} & driver.page.widgets.keys()


def test_names_in_a_listing_and_in_a_tournament_open_profiles(window, serve, guests):
    served = serve(PLAYHALL_EXHIBITIONS="false")
    bo = guests.arrive(served.invite, "Bo")
    room = guests.run(bo.create, "atwar", ["easy", "me", "open"])
    cup = guests.run(bo.create_tournament, "domination", format="league", entrants=["me", "hard"])
    driver = arrive(window, served)

    def opens_bo(widget):
        driver.click(widget)
        driver.find("challenge")
        assert driver.app.context.dialogs[-1].title == "Bo"
        driver.press("ESCAPE")

    opens_bo(f"room:{room.code}:Bo")
    driver.click(f"tournament:{cup.info.room}")
    opens_bo("entrant:0:Bo")
    guests.run(cup.withdraw, "Ada")  # Otherwise her match would soon replace the table.
    guests.run(cup.start)
    opens_bo(driver.until(lambda: [w for w in driver.page.widgets if re.match("table:.:Bo", w)])[0])


def test_a_line_or_a_name_is_reported_and_a_player_muted(window, serve, guests, tmp_path):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    guests.run(bo.chat, "you are {0} %s")
    driver.sees("you are {0} %s")
    (line,) = driver.app.context.session.lobby_log.talk()
    driver.app.ui.mention = Mention(bo.player, "Bo", None, line.said.number)
    driver.click("report")
    driver.fill("reason", "rude <b>")
    driver.click("submit")
    driver.sees("The host has your report.")
    reports = playhall("admin", "reports", "--data", tmp_path / "data").stdout
    assert "rude <b>" in reports and "you are {0} %s" in reports
    driver.click("mute")
    driver.sees("Unmute")
    assert driver.app.context.preferences.muted == [bo.player]


def test_history_is_paged_past_the_servers_list_and_filtered(window, serve, guests):
    served = serve(PLAYHALL_EXHIBITIONS="false", PLAYHALL_MESSAGES_PER_SECOND=10_000)
    bo, cy, di = (guests.arrive(served.invite, name) for name in ("Bo", "Cy", "Di"))
    guests.run(duels.duel, di, bo)
    guests.run(duels.duel, bo, cy, [1] * 54)
    driver = arrive(window, served)
    driver.click("history")
    for first in range(7, 56, 6):
        driver.click("older")
        driver.sees(f"{first}–")
    driver.sees("55–55 of 55")
    assert "match:0:Di" in driver.page.widgets and "older" not in driver.page.widgets
    driver.click("player")
    driver.click(f"player:{di.player}")
    driver.until(lambda: "newer" not in driver.page.widgets and "match:0:Di" in driver.page.widgets)
    assert "replay:1" not in driver.page.widgets
    driver.click("game")
    driver.click("game:kale")
    driver.sees("No such match.")


def test_offline_there_is_a_record_against_each_bot_and_no_profile(window):
    driver = window()
    tour.lose_offline(driver, "easy", 7)
    tour.lose_offline(driver, "normal")
    driver.click("history")
    driver.sees("AGAINST THE BOTS")
    shown = texts(driver)
    assert shown[shown.index("Easy bot") :][:4] == [
        "Easy bot", "0 won, 7 lost", "Normal bot", "0 won, 1 lost",
    ]  # fmt: skip
    driver.point(driver.app.ui.window.centre)
    driver.wheel(-30)
    driver.click("older")
    driver.sees("7–8 of 8")
    assert not offline(window, "domination", ["me", "easy"]).app.ui.names_open


def test_the_code_that_one_window_copies_makes_another_the_same_player_for_good(
    window, serve, guests, monkeypatch, tmp_path
):
    served = serve()
    driver = arrive(window, served)
    ada = player_of(driver)
    driver.click("you:Ada")
    driver.click("transfer")
    driver.click("copy")
    code = pygame.scrap.get_text()
    assert code in texts(driver)

    monkeypatch.setenv("PLAYHALL_HOME", str(tmp_path / "second"))
    driver = arrive(window, served, "Player")
    driver.click("you:Player")
    driver.click("redeem")
    driver.fill("transfer_code", "AAAA-BBBB")
    driver.click("submit")
    driver.sees("That code is wrong")
    driver.fill("transfer_code", code.lower())
    driver.click("submit")
    driver.find("you:Ada")
    assert player_of(driver) == ada
    driver = window()
    driver.click("join")
    driver.click("recent:0")
    driver.find("you:Ada")
    assert player_of(driver) == ada


@pytest.mark.parametrize("answer", [None, "keep", "replace"])
def test_a_numbered_name_is_explained_and_a_code_warns_before_it_replaces_a_player(
    window, serve, guests, answer
):
    served = serve()
    ada, bo = (guests.arrive(served.invite, name) for name in ("Ada", "Bo"))
    guests.run(duels.duel, ada, bo)
    driver = arrive(window, served)
    driver.sees("The name Ada belongs to someone else in this hall, so you are Ada 2.")
    session, address = driver.app.context.session, Address.parse(served.invite)
    if answer:  # This computer's own player has something to lose.
        session.ask(lambda hall: duels.lose_to_bot(hall, "easy"))
        driver.until(lambda: not session.pending)
    driver.click("you:Ada 2")
    driver.click("redeem")
    driver.fill("transfer_code", guests.run(ada.transfer_code))
    driver.click("submit")
    if answer:
        driver.sees("Replace a player?")
        driver.click(answer)
    if answer == "keep":
        driver.find("transfer")
        assert tokens.recall(address, "Ada") == session.welcome.token
    else:
        driver.find("you:Ada")
        assert player_of(driver) == ada.player
        assert tokens.recall(address, "Ada") == driver.app.context.session.welcome.token


def test_deleting_a_profile_asks_first_and_leaves_the_opponents_rating(window, serve, guests):
    served = serve()
    ada, bo = (guests.arrive(served.invite, name) for name in ("Ada", "Bo"))
    guests.run(duels.duel, ada, bo)
    driver, before = become(window, served, guests, ada), guests.run(bo.profile).ratings
    for name in ("you:Ada", "delete_profile", "keep"):
        driver.click(name)
    assert guests.run(ada.profile).ratings
    driver.click("delete_profile")
    driver.click("delete")
    driver.sees("Your profile is deleted.")
    driver.click("you:Ada")
    driver.sees("No matches yet")
    assert guests.run(bo.profile).ratings == before


def test_a_host_can_make_a_code_but_cannot_become_another_player(window):
    driver = window()
    driver.click("host")
    driver.fill("port", "0")
    for name in ("submit", "back", "leave", "you:Player"):
        driver.click(name)
    driver.find("transfer")
    assert "redeem" not in driver.page.widgets
