"""Mini Kale in the window: the walk to the ball, a tactical match, and the guided turn."""

import math

import pytest

from playhall.protocol.address import Address
from playhall_client.games.kale.narration import advise
from playhall_client.look import Cast
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from tests.client.test_kale_scene import SEED, hot_seat, settled
from tests.support.screen import layout_faults
from tests.support.slow_link import slow_link

pytestmark = pytest.mark.graphics

TACTICAL = {"tactical": True}
SIZES = [(1280, 720), (720, 560), (420, 800), (400, 540)]
CLASSIC_LESSONS = [
    ("Zar 3 geldi", "Your roll of 3"),
    ("Nişan al: kalede", "Aim: click the goal"),
    ("Şimdi VUR’a ya da Boşluk tuşuna bas", "Now press SHOOT, or Space"),
]
TACTICAL_LESSONS = [
    ("Dört hamlen var", "You have four moves"),
    ("gölgelerinden kaçın", "keep out of their shadows"),
    ("Santra kaleye yetişmez", "A kick-off cannot score"),
]


def arrived(driver):
    driver.until(lambda: not driver.scene.controls.destination)
    return settled(driver)


def spot(driver, x, y):
    return driver.scene.pitch_view.on_screen((x, y))


def after_kick_off(driver):
    """Kick off up the right wing, and walk the second player to the ball."""
    driver.press("c")
    arrived(driver)
    driver.click(spot(driver, 700, 150))
    driver.press("SPACE")
    driver.until(lambda: driver.view["seat"] == 1)
    driver.click("to_ball")
    arrived(driver)


def last_shot(driver):
    return driver.until(lambda: [e for e in driver.table.update.events if e["type"] == "shot"])[0]


@pytest.mark.parametrize("way", ["key", "button", "ball"])
def test_one_key_or_click_walks_into_the_ring_and_aims_at_the_goal(window, way):
    driver = hot_seat(window, (420, 800))
    driver.press("w")
    if way == "key":
        driver.press("c")
    else:
        driver.click("to_ball" if way == "button" else spot(driver, 510, 285))
    away = math.dist(arrived(driver), (500, 300))
    assert away == pytest.approx(math.hypot(250, 36) - 4 * 36)
    assert (driver.view["moves"], driver.scene.controls.aim) == (5, (1, 0))
    assert "to_ball" not in driver.page.widgets


def test_a_walk_to_the_ball_stops_when_the_moves_run_out(window):
    driver = hot_seat(window, options={"moves": True})
    driver.press("m")  # This is the other team's key.
    assert settled(driver) == [250, 300]
    driver.press("c")
    assert arrived(driver) == [250 + 3 * 36, 300]
    driver.sees("Hamlen kalmadı")


def test_the_number_pads_enter_shoots(window):
    driver = hot_seat(window)
    driver.press("x")
    driver.click("to_ball")
    arrived(driver)
    driver.press("KP_ENTER")
    assert last_shot(driver)["seat"] == 1


def test_the_menu_turns_the_tactical_form_on(window):
    driver = window()
    driver.app.go(OfflineServer(), Create("kale", ["me", "normal"], start=False))
    driver.click("tactical")
    driver.click("start")
    driver.until(lambda: driver.table.update)
    assert driver.view["most_moves"] == 4 and "keepers" in driver.view


def test_a_held_key_spends_one_move_and_the_last_move_ends_a_turn_without_a_shot(window):
    driver = hot_seat(window, options=TACTICAL)
    driver.key("w", down=True, frames=10)
    driver.key("w", down=False)
    assert settled(driver) == [250, 180]
    driver.click(spot(driver, 850, 180))
    driver.until(lambda: driver.view["seat"] == 1)
    assert driver.view["players"][0] == pytest.approx([610, 180], abs=2)


def test_the_keeper_moves_by_key_button_and_click(window):
    driver = hot_seat(window, options=TACTICAL)
    driver.press("r")
    driver.click("keeper_up")
    driver.press("r")
    driver.sees("Kaleci o yöne gidemez")
    driver.click(spot(driver, 110, 330))
    assert settled(driver) == [250, 300]
    assert (driver.view["keepers"][0], driver.view["moves"]) == ([110, 270], 3)


def test_the_power_is_set_by_key_button_and_wheel(window):
    driver = hot_seat(window, options=TACTICAL)
    after_kick_off(driver)
    most = driver.view["die"] + 4 - driver.view["moves"]
    driver.sees(f"Güç {most} / {most}")
    for _ in range(most):
        driver.press("9")
    driver.sees(f"Güç 3 / {most}")
    driver.click("harder")
    driver.point(spot(driver, 300, 100))
    driver.wheel(1)
    driver.click("shoot")
    assert most > 5 and last_shot(driver)["power"] == 5 * 58


def test_a_hint_sets_the_aim_and_the_power(window):
    driver = hot_seat(window, options=TACTICAL)
    after_kick_off(driver)
    driver.scene.suggest({"type": "kick", "dx": 0, "dy": 2, "pips": 4})
    assert (driver.scene.controls.aim, driver.scene.controls.power) == ((0, 1), 4 * 58)
    hints = {advise(action, driver.view, Cast([])) for action in driver.table.update.legal}
    assert len(hints) == 6  # A move, two of the keeper's, a shot, a kick and a pass.


def test_tactical_moves_are_drawn_before_the_server_has_heard_of_them(window, serve):
    with slow_link(serve().port, 0.15) as port:
        driver = window((420, 800))
        server = RemoteServer(Address.parse(f"127.0.0.1:{port}"))
        driver.app.go(server, Create("kale", ["me", "me"], TACTICAL, seed=SEED))
        driver.find("shoot")
        with driver.unanswered():
            driver.press("f")
            driver.press("c")
            driver.step(10)
            drawn = [*driver.scene.keepers[0], *driver.scene.pieces[0]]
            assert drawn == pytest.approx([110, 330, 400, 300], abs=1)
            assert driver.table.update.step == 0
        assert (settled(driver), driver.view["keepers"][0]) == ([400, 300], [110, 330])


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("english", [False, True], ids=["tr", "en"])
@pytest.mark.parametrize("tactical", [False, True], ids=["classic", "tactical"])
def test_the_guide_leads_through_a_whole_turn(window, tactical, english, size):
    driver = hot_seat(window, size, newcomer=True, options={"tactical": tactical})

    def told(in_turkish, in_english):
        driver.until(lambda: driver.page.shows(in_english if english else in_turkish))
        assert layout_faults(driver.page, driver.app.ui.window) == []
        assert not [text for text, _, _ in driver.page.texts if text.endswith("…")]

    def click_highlight():
        driver.click(driver.scene.instruction().target.centre)

    if english:
        driver.press("l")
    told("İlk turunu", "Play your first turn")
    driver.click("guide:accept")
    for lesson in TACTICAL_LESSONS if tactical else CLASSIC_LESSONS:
        told(*lesson)
        click_highlight()
    told("Bir tur bu kadar.", "That was a whole turn.")
    assert driver.view["turn"] == 2


def test_in_open_play_the_guide_teaches_the_power(window):
    driver = hot_seat(window, options=TACTICAL)
    after_kick_off(driver)
    driver.click(spot(driver, 50, 350))
    translate = driver.app.ui.paint.language.translate
    assert "Gücü (9, 0)" in translate(driver.scene.instruction().text)
    driver.click(driver.scene.instruction().target.centre)
    assert "Enter tuşuna" in translate(driver.scene.instruction().text)


def test_with_the_ball_out_of_range_the_guide_teaches_the_block(window):
    driver = hot_seat(window, options=TACTICAL)
    driver.press("a")
    driver.press("a")
    driver.press("r")  # One move is left, and the ball is 435 away.
    driver.sees("şutun önünü kes")
    driver.click(driver.scene.instruction().target.centre)
    driver.until(lambda: driver.view["seat"] == 1)
    assert driver.view["players"][0] == pytest.approx([185, 300], abs=1)
