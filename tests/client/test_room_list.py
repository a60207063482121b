"""The lobby's list of rooms, in a small hall and in a large one."""

from contextlib import closing

import pytest

from playhall.protocol.address import Address
from playhall.protocol.requests import QuickPlay
from playhall_client.screens.words import duration, time_left
from playhall_client.session.servers import RemoteServer
from tests.client.test_profiles import arrive, become
from tests.support import duels
from tests.support.guests import Guests
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_a_large_hall_has_a_search_filters_and_pages(window, serve, size):
    served, driver = serve(PLAYHALL_ROOMS_PER_PLAYER=100), window(size)
    with closing(Guests()) as guests:
        bo, cy = (guests.arrive(served.invite, name) for name in ("Bo", "Çağrı"))
        driver.app.go(RemoteServer(Address.parse(served.invite)), None)
        driver.sees("Exhibition")
        assert "search" not in driver.page.widgets

        for _ in range(55):
            guests.run(bo.create, "domination", ["me", "me"])
        wanted = guests.run(cy.create, "kale")
        driver.sees("1–50 of 61")
        assert not layout_faults(driver.page, driver.app.ui.window)
        driver.click("next")
        driver.sees("51–61 of 61")

        driver.fill("search", "çağ")
        driver.until(lambda: driver.app.context.session.lobby.total == 1)
        driver.find(f"join:{wanted.code}")
        driver.fill("search", "nobody")
        driver.sees("No such room.")


def test_a_row_shows_the_terms_before_you_sit(window, serve, guests):
    served = serve(PLAYHALL_EXHIBITIONS="false")
    bo = guests.arrive(served.invite, "Bo")
    guests.run(bo.create, "domination", clock=86400)
    guests.run(bo.create, "atwar", options={"fair_deal": True}, seed=7, clock=0)
    driver = arrive(window, served)
    driver.sees("Rated · 1 day a turn")
    driver.sees("Unrated · No clock · Seeded: its maker can know the dice · Fair deal: on")


def test_your_own_matches_come_first_and_the_most_urgent_move_leads(window, serve, guests):
    served = serve()
    ada, bo = (guests.arrive(served.invite, name) for name in ("Ada", "Bo"))
    codes = []
    for mover, clock in ((1, 3600), (0, 86400), (0, 7200)):
        room, _ = guests.run(duels.seat_at_turn, ada, bo, mover, clock=clock)
        guests.run(room.leave)
        codes.append(room.code)
    driver = become(window, served, guests, ada, (1280, 900))
    driver.sees("Your move, 1 h 59 min left")
    assert driver.page.says("Their move, 59 min left") and not driver.table
    assert driver.app.screen.title.startswith("Your turn")
    rows = [name for name in driver.page.widgets if name.startswith(("return:", "tournament:"))]
    assert rows[:3] == [f"return:{code}" for code in reversed(codes)]


@pytest.mark.parametrize(
    ("mover", "clock", "returns"), [(0, 600, True), (1, 600, True), (0, 3600, False)]
)
def test_a_restart_returns_only_to_a_fast_match(window, serve, guests, mover, clock, returns):
    served = serve()
    ada, bo = (guests.arrive(served.invite, name) for name in ("Ada", "Bo"))
    driver = become(window, served, guests, ada)
    driver.app.context.remember(seated_at=Address.parse(served.invite).server)
    room, other = guests.run(duels.seat_at_turn, ada, bo, mover, clock=clock)
    ada.drop()
    driver = window()
    driver.until(lambda: other.seats[0].connection is None)
    driver.app.go_back_to_seat()
    if returns:
        driver.until(lambda: driver.table and driver.table.mine == [0])
    else:
        driver.find(f"return:{room.code}")


def test_no_row_moves_under_the_pointer_until_it_rests(window, serve, guests, monkeypatch):
    resting = "playhall_client.screens.lobby.room_list._RESTING_SECONDS"
    monkeypatch.setattr(resting, 1000)
    served = serve(PLAYHALL_EXHIBITIONS="false")
    bo = guests.arrive(served.invite, "Bo")
    join = f"join:{guests.run(bo.create, 'kale').code}"
    guests.run(bo.create_tournament, "kale")
    driver = window()
    driver.app.go(RemoteServer(Address.parse(served.invite)), None)
    place = driver.until(lambda: driver.page.widgets.get(join))
    driver.point(place.centre)
    late = f"tournament:{guests.run(bo.create_tournament, 'domination').info.room}"
    driver.find(late)
    assert driver.page.widgets[join] == place
    monkeypatch.setattr(resting, 0)
    assert driver.find(late)[1] < driver.find(join)[1]


def test_a_move_to_a_better_quick_room_is_silent(window, serve, guests):
    served = serve()
    bo, cy = (guests.arrive(served.invite, name) for name in ("Bo", "Cy"))
    for name in ("Di", "Ed", "Flo"):
        other = guests.arrive(served.invite, name)
        guests.run(duels.duel, bo, other)
        guests.run(duels.duel, other, cy)
    driver, screens = become(window, served, guests, cy), set()
    driver.hurry_until(lambda: not driver.app.context.toasts._toasts)
    # Unlike `quick_play`, this never looks again, so it is the window that is moved.
    better = guests.run(bo._enter, QuickPlay(game="domination", patient=True))
    driver.click("quick:domination")
    assert driver.until(lambda: driver.table).info.room != better.code
    driver.until(lambda: screens.add(type(driver.app.screen).__name__) or driver.table.update)
    assert driver.table.info.room == better.code
    assert screens == {"RoomScreen"} and not driver.app.context.toasts._toasts


def test_times_are_said_in_their_two_largest_units():
    assert list(map(duration, (0, 45, 90, 3600, 3605, 86400))) == [
        "0 s", "45 s", "1 min 30 s", "1 h", "1 h", "1 day",
    ]  # fmt: skip
    assert list(map(time_left, (-5, 59, 119, 86399))) == [
        "under 1 min left", "under 1 min left", "1 min left", "23 h 59 min left",
    ]  # fmt: skip
