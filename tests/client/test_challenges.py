"""Sending and answering challenges, in the window."""

import pytest

from playhall.errors import Refused
from playhall.games.domination.model import square_name
from playhall_client.screens.people.challenges import GUARD_SECONDS
from playhall_client.session.intents import Create
from tests.client.test_profiles import arrive, player_of
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


def challenge(guests, hall, driver, game="domination", **terms):
    return guests.run(hall.challenge, player_of(driver), game, wait=False, **terms)


def play(driver, game, seats):
    driver.app.context.session.ask(Create(game, seats, seed=1))
    driver.until(lambda: driver.table and driver.table.my_move and driver.scene)
    driver.step(10)


async def next_challenge(hall):
    return await anext(hall.challenges())


def test_a_challenge_has_the_forms_terms_and_a_refusal_is_news(window, serve, guests):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    for name in ("person:Bo", "challenge", "game", "game:kale", "clock", "clock:86400.0", "rated"):
        driver.click(name)
    driver.click("submit")
    driver.until(lambda: driver.table and not driver.app.context.dialogs)
    sent = guests.run(next_challenge, bo)
    assert (sent.name, sent.game, sent.clock, sent.rated) == ("Ada", "kale", 86400, False)
    guests.run(sent.decline)
    driver.sees("Bo declined your challenge.")
    assert not any(toast.bad for toast in driver.app.context.toasts._toasts)
    driver.sees("QUICK PLAY")


def test_the_form_stays_open_with_the_reason_if_the_player_has_gone(window, serve, guests):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    driver.click("person:Bo")
    driver.click("challenge")
    bo.drop()
    driver.until(lambda: driver.app.context.session.lobby.online == 1)
    driver.click("submit")
    driver.sees("Bo is no longer online.")


def test_a_challenge_chimes_once_and_leaves_the_keyboard_in_the_chat(window, serve, guests):
    served, chimes = serve(), []
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    driver.app.context.speaker.play = chimes.append
    driver.fill("chat", "good ")
    room = challenge(guests, bo, driver, clock=600)
    driver.sees("World DOM-ination · Rated · 10 min a turn")
    assert "challenge:accept" not in driver.page.widgets
    driver.step(dt=GUARD_SECONDS / 3, frames=3)
    driver.type("evening")
    driver.press("RETURN")
    driver.sees("Ada: good evening")
    assert len(chimes) == 1 and not driver.table
    driver.click("challenge:decline")
    assert not driver.until(lambda: driver.page).says("challenges you")
    with pytest.raises(Refused, match="Ada declined"):
        guests.run(room.next_match)


def test_a_muted_players_challenge_is_neither_shown_nor_heard(window, serve, guests):
    served, chimes = serve(), []
    bo, cy = (guests.arrive(served.invite, name) for name in ("Bo", "Cy"))
    driver = arrive(window, served)
    driver.app.context.speaker.play = chimes.append
    driver.click(f"mute:{bo.player}:Bo")
    challenge(guests, bo, driver)
    challenge(guests, cy, driver)
    driver.click("challenger:Cy")
    assert len(chimes) == 1 and not driver.page.says("more waiting")
    driver.click("mute")
    driver.until(lambda: not driver.page.says("challenges you"))


def test_accepting_from_a_dialog_by_keys_leads_to_the_match(window, serve, guests):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    driver.click("leaderboard")
    room = challenge(guests, bo, driver)
    driver.by_keys("challenge:accept")
    driver.until(lambda: driver.table and driver.table.update and not driver.app.context.dialogs)
    assert (driver.table.info.room, driver.table.mine) == (room.code, [1])


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_in_a_match_it_covers_no_control_and_accepting_asks_first(
    window, serve, guests, game, size
):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served, size=size)
    play(driver, game, ["me", "easy"])
    first, controls = driver.table.info.room, set(driver.page.widgets)
    room = challenge(guests, bo, driver)
    driver.find("challenge:accept")
    widgets = driver.page.widgets
    assert controls <= widgets.keys()
    assert min(widgets[name].y for name in controls) > widgets["challenge:accept"].bottom
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.click("challenge:accept")
    driver.click("stay")
    assert driver.table.info.room == first
    driver.click("challenge:accept")
    driver.click("leave")
    driver.until(lambda: driver.table.info.room == room.code and driver.table.update)
    # The first room is left only once the server has answered the acceptance.
    driver.until(lambda: list(driver.app.context.session._tables) == [room.code])


def test_it_can_be_accepted_over_a_result_and_over_a_replay(window, serve, guests):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    play(driver, "domination", ["me", "easy"])
    for in_replay in (False, True):
        driver.click("resign")
        driver.click("resign:confirm")
        driver.find("replay")
        if in_replay:
            driver.click("replay")
            driver.sees("Replay: World")
        code = challenge(guests, bo, driver).code
        driver.click("challenge:accept")
        driver.until(lambda code=code: driver.table.info.room == code and driver.table.update)
        driver.find("resign")
        assert not (driver.app.context.replay_player or driver.app.context.dialogs)


def test_the_board_is_clicked_where_it_is_drawn_while_a_challenge_shows(window, serve, guests):
    served = serve()
    bo, driver = guests.arrive(served.invite, "Bo"), arrive(window, served)
    play(driver, "domination", ["me", "me"])
    challenge(guests, bo, driver)
    driver.find("challenge:accept")
    source = driver.table.update.legal[0]["source"]
    driver.click(f"square:{square_name(source, 5)}")
    driver.sees(f"from {square_name(source, 5)}")
