"""Tournaments and predictions in the window: offline, hot-seat and on a server."""

import pytest

from playhall.protocol.address import Address
from playhall.protocol.requests import CreateTournament
from playhall_client.session import followed_tournament
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Enter, Organise
from playhall_client.session.servers import RemoteServer
from tests.support.duels import END_TURN

pytestmark = pytest.mark.graphics


@pytest.fixture(autouse=True)
def results_do_not_linger(monkeypatch):
    monkeypatch.setattr(followed_tournament, "RESULT_SECONDS", 0)


def organise(driver, game, entrants, **terms):
    request = CreateTournament(games=[game], entrants=entrants, break_seconds=None, **terms)
    driver.app.go(OfflineServer(), Organise(request, start=True))
    driver.until(lambda: driver.tournament and not driver.app.context.dialogs)


def resign(driver):
    driver.until(lambda: driver.table and driver.table.info.phase == "playing")
    driver.click("back")
    driver.click("resign")


def visit(driver, served, intent=None):
    driver.app.go(RemoteServer(Address.parse(served.invite)), intent)


def test_two_clicks_start_a_world_cup_and_continue_resumes_it(window):
    driver = window()
    driver.click("game:nations")
    driver.click("cup")
    driver.sees("GROUP 12")
    drawn = driver.tournament
    favourite = drawn.names[drawn.pairings[0].sides[0]]
    driver.click(f"predict:0:{favourite}")
    driver.until(lambda: driver.app.context.session.tournament.own.picks)

    driver = window()
    driver.click("game:nations")
    driver.click("continue")
    driver.sees("GROUP 12")
    assert (driver.tournament.names, driver.tournament.pairings) == (drawn.names, drawn.pairings)
    own = driver.until(lambda: driver.app.context.session.tournament.own.picks)
    assert list(own) == [(0, favourite)]


def test_picked_nations_play_a_cup_by_keyboard_with_a_live_match_and_replays(window):
    driver = window()
    driver.click("game:nations")
    driver.by_keys("tournament")
    driver.click("preset")
    driver.fill("preset:search", "pick")
    driver.press("RETURN")
    driver.by_keys("submit")
    for count, nation in enumerate(("Japan", "Peru"), 1):
        driver.by_keys("add")
        driver.type(nation)
        driver.press("RETURN")
        driver.until(lambda count=count: len(driver.tournament.entrants) == count)
    driver.by_keys("start")
    driver.by_keys("predict:0:Peru")
    driver.by_keys("watch:0")
    driver.until(lambda: driver.table and driver.table.info.fixture.stage == "final")
    driver.by_keys("to_tournament")
    driver.sees("Final · Live")
    driver.by_keys("end")
    driver.sees(" wins")
    won = driver.tournament.ranks == [2, 1]
    driver.by_keys("tab:picks")
    assert driver.tournament.predictions.leaders[0].points == won
    driver.by_keys("replay:0")
    driver.until(lambda: driver.app.context.replay_player)
    driver.press("ESCAPE")
    driver.find("tab:places")
    driver.press("ESCAPE")
    driver.click("history")
    driver.sees(f"won by {'Peru' if won else 'Japan'}")
    driver.click("open:0")
    driver.find("tab:places")


def test_three_friends_at_one_screen_play_a_league_one_match_at_a_time(window):
    driver = window()
    driver.click("game:domination")
    driver.click("tournament")
    driver.click("format:league")
    driver.click("submit")
    for name in ("Bo", "Cy"):
        driver.fill("guest", name)
        driver.press("RETURN")
        driver.until(lambda name=name: name in driver.tournament.names)
    driver.click("start")
    met = set()
    for _ in range(3):
        driver.click("play")
        driver.until(lambda: driver.table and len(driver.table.mine) == 2)
        met.add(frozenset(driver.table.cast.names))
        driver.table.ask(lambda room: room.resign(0))
        driver.click("tournament")
    assert len(met) == 3
    driver.until(lambda: driver.tournament.phase == "finished")
    assert sum(row.points for row in driver.tournament.tables[0]) == 9


def test_a_series_goes_from_one_match_to_the_next_and_survives_closing_the_window(window):
    driver = window()
    organise(driver, "kale", ["me", "easy"], best_of=3)
    driver.click("play")
    first = driver.until(lambda: driver.table).info.match.id
    resign(driver)
    driver.until(lambda: driver.table and driver.table.info.match.id != first)
    second = driver.table.info.match.id

    driver = window()
    driver.click("game:kale")
    driver.click("continue")
    assert driver.until(lambda: driver.table and driver.tournament and driver.table).mine
    assert driver.table.info.match.id == second
    resign(driver)
    driver.click("tournament")
    driver.sees("easy wins")
    driver.click("replay:0")
    driver.sees("The matches of this series")


def test_an_invite_enters_a_private_tournament_and_leads_to_the_seat(window, serve, guests):
    served = serve()
    hall = guests.arrive(served.invite, "Bo")
    cup = guests.run(hall.create_tournament, "kale", entrants=["me"], password="sesame")
    driver = window()
    driver.click("join")
    driver.fill("address", served.invite_to(cup.code))
    driver.click("submit")
    driver.fill("password", "sesame")
    driver.press("RETURN")
    driver.sees("The organiser will start it.")
    driver.until(lambda: len(cup.info.entrants) == 2)
    guests.run(cup.start)
    driver.sees("A player who is away forfeits in")
    room = guests.run(anext, cup.rooms())
    driver.until(lambda: driver.table and driver.table.mine)
    guests.run(room.resign)
    driver.click("tournament")
    driver.sees("You win")


def test_a_latecomer_is_told_that_entry_is_closed_and_for_whom_the_round_waits(
    window, serve, guests
):
    served = serve()
    bo, cy = (guests.arrive(served.invite, name) for name in ("Bo", "Cy"))
    cup = guests.run(bo.create_tournament, "kale", entrants=["me"])
    guests.run(guests.run(cy.tournament, cup.code).enter)
    guests.run(cup.start)
    driver = window()
    visit(driver, served, Enter(cup.code))
    driver.sees("entry is closed")
    driver.sees("A player who is away forfeits in")


def test_a_viewer_of_the_football_exhibition_can_open_its_cup_and_adopt_a_nation(window, serve):
    driver = window()
    visit(driver, serve())
    driver.sees("World cup")
    (name,) = (each for each in driver.page.widgets if each.startswith("tournament:"))
    driver.click(name)
    live = driver.until(lambda: driver.tournament and driver.tournament.live)[0]
    driver.click(f"watch:{live.pairing}")
    driver.until(lambda: driver.table and driver.table.info.exhibition)
    driver.click("to_tournament")
    played = driver.until(lambda: [p for p in driver.tournament.pairings if p.places])
    driver.click("adopt")
    driver.fill("adopt:search", nation := driver.tournament.names[played[0].sides[0]])
    driver.press("RETURN")
    driver.click("tab:picks")
    driver.sees(f"backs {nation}")


def test_a_viewer_predicts_a_match_of_bots_and_gets_a_point_if_right(window, serve, guests):
    served = serve()
    room = guests.run(
        guests.arrive(served.invite, "Bo").create, "domination", ["hard", "me"], start=False
    )
    guests.run(room.stand, 1)
    guests.run(room.fill, "easy")
    driver = window()
    visit(driver, served, Enter(room.code, seat=False))
    driver.click("predictions")
    driver.click("predict:0")
    driver.until(lambda: driver.table.own_predictions.picks)
    guests.run(room.start)
    row = driver.until(lambda: (own := driver.table.own_predictions.row) and own.made and own)
    assert row.points == (driver.table.update.result["winner"] == 0)


def test_a_leaver_is_not_said_to_be_placed_last_in_a_match_that_does_not_count(
    window, serve, guests
):
    served, driver = serve(), window()
    room = guests.run(guests.arrive(served.invite, "Di").create, "domination", ["me", "open"])
    visit(driver, served, Enter(room.code))
    driver.until(lambda: driver.table and driver.table.update)
    guests.run(room.leave)
    driver.until(lambda: any(seat.level for seat in driver.table.info.seats))
    resign(driver)
    driver.sees("A bot finished for Di.")


def test_a_leaver_of_a_rated_match_is_listed_last_although_their_bot_won(window, serve, guests):
    served, driver = serve(), window()
    room = guests.run(guests.arrive(served.invite, "Di").create, "domination", ["me", "open"])
    visit(driver, served, Enter(room.code))
    for _ in range(2):
        driver.until(lambda: driver.table and (driver.table.my_move or room.legal))
        if driver.table.my_move:
            driver.click("end_turn")
            driver.until(lambda: not driver.table.my_move)
        else:
            guests.run(room.act, END_TURN)
    driver.until(lambda: len(driver.table.info.counted) == 2)
    guests.run(room.leave)
    driver.until(lambda: any(seat.level for seat in driver.table.info.seats))
    resign(driver)
    driver.sees("A bot finished for Di, who is placed last.")
    rows = [name for name in driver.page.widgets if name.startswith("standing:")]
    assert rows == ["standing:1", "standing:0"]
    assert driver.page.says("Di's bot wins")
