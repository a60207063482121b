import math
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from playhall import Match
from playhall.dice import key_from_seed
from playhall.games.kale import Kale
from playhall.games.kale.shot import trace
from playhall.protocol.address import Address
from playhall.protocol.messages import SeatInfo
from playhall.remote import Room
from playhall_client.games.kale.pitch import timing
from playhall_client.games.kale.scene import GOAL_TUNE
from playhall_client.i18n import catalogue
from playhall_client.profile.preferences import Preferences
from playhall_client.scenes.sound import Speaker, tune
from playhall_client.session.embedded import HostedServer, OfflineServer
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from tests.support.driver import offline
from tests.support.screen import layout_faults
from tests.support.slow_link import slow_link

graphics = pytest.mark.graphics

OPENINGS = (
    Match.start(Kale(), Kale().parse_options({}), 2, key_from_seed(n)).state for n in count()
)
SEED = next(n for n, state in enumerate(OPENINGS) if (state.seat, state.die) == (0, 3))


def hot_seat(window, size=(1280, 720), **more):
    return offline(window, "kale", ["me", "me"], size, seed=SEED, **more)


def settled(driver):
    driver.step(3)
    driver.until(lambda: driver.scene.predictor.expected.moves == driver.view["moves"])
    return driver.view["players"][driver.view["seat"]]


def walk_into_the_ring(driver):
    driver.click(driver.scene.pitch_view.on_screen((430, 300)))
    driver.until(lambda: not driver.scene.controls.destination)
    assert settled(driver) == pytest.approx([430, 300], abs=1)


def test_the_ball_starts_at_four_times_the_power_and_slows_as_e_to_the_minus_2t():
    path = trace((100, 100), (1, 0), 2 * 348).points
    for seconds in (0.01, 0.5, 1.0):
        x, _ = timing.ball_at(path, timing.RUN_UP_SECONDS + seconds, scored=False)
        assert x - 100 == pytest.approx(2 * 348 * (1 - math.exp(-2 * seconds)), rel=0.01)
    assert timing.ball_at(path, 9, scored=False) == (796, 100)


def test_a_ripple_starts_at_the_kick_and_at_each_bounce_but_not_at_the_goal_line():
    path = trace((500, 446), (0, 1), 400).points
    (kicked, spot), (bounced, wall) = timing.impacts(path, scored=False)
    assert (kicked, spot, wall) == (timing.RUN_UP_SECONDS, (500, 446), (500, 546))
    assert bounced - kicked == pytest.approx(math.log(400 / 300) / 2)
    assert len(timing.impacts(trace((800, 240), (1, 0), 400).points, scored=True)) == 1


@pytest.mark.parametrize("die", range(1, 7))
def test_a_bot_walks_half_the_pitch_in_under_a_second(die):
    beats = Kale().beats([{"type": "moved", "length": 12 * die}]) * math.ceil(455 / (12 * die))
    assert 0.5 < 0.9 * beats < 1


def test_the_goal_tune_rises_and_no_audio_device_is_no_error(monkeypatch, capfd):
    wave = tune(GOAL_TUNE, 0.11)
    notes = (wave[n * 4851 :][:4410] for n in range(4))
    assert [10 * np.abs(np.fft.rfft(note)).argmax() for note in notes] == pytest.approx(
        GOAL_TUNE, abs=10
    )
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    Speaker(Preferences()).play(GOAL_TUNE)
    assert capfd.readouterr().err == ""


@graphics
def test_the_typeface_has_every_letter_that_the_game_uses(window):
    faces = window().app.ui.paint.fonts.faces.values()
    letters = set("çÇğĞıİöÖşŞüÜ—")
    for message in catalogue.read_catalogue(catalogue.FOLDER / "tr.po"):
        if any("games/kale" in file for file, _ in message.locations):
            letters.update(*message.id, *message.string)
    assert [c for face in faces for c in letters if not face.is_glyph_in_font(ord(c))] == []


@graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_from_the_menu_to_the_end_of_a_match_and_back(window, size):
    driver = window(size)

    def look(words):
        driver.until(lambda: driver.page.shows(words))
        driver.step(5)
        assert layout_faults(driver.page, driver.app.ui.window) == []

    driver.click("game:kale")
    driver.click("play")
    look("TOP-DOWN / SIRA TABANLI FUTBOL")
    for select, choice in (("home", "Fenerbahçe"), ("pitch", "night"), ("mode", "me")):
        driver.click(select)
        driver.click(f"{select}:{choice}")
    driver.click("start")
    look(" turu · Zar: ")
    assert (driver.view["clubs"], driver.view["pitch"]) == (["Fenerbahçe", "Beşiktaş"], "night")
    driver.click("language:en")
    look("’s turn · Die: ")
    driver.click("language:tr")
    driver.click("back")
    driver.click("resign")
    look("kazandı!")
    driver.click("new")
    driver.sees("Maçı Başlat")


@graphics
def test_each_team_has_its_own_keys_and_a_held_key_repeats(window):
    driver = hot_seat(window)
    driver.press("RIGHT")
    driver.press("w")
    assert settled(driver) == [250, 264]
    driver.key("d", down=True)
    driver.step(8)
    driver.key("d", down=False)
    assert settled(driver)[0] >= 250 + 5 * 36
    driver.press("x")
    driver.until(lambda: driver.view["seat"] == 1)
    driver.press("w")
    driver.press("DOWN")
    assert settled(driver) == [750, 300 + 12 * driver.view["die"]]


@graphics
def test_a_shot_from_afar_is_explained_and_the_next_turn_waits_for_the_ball(window):
    driver = hot_seat(window)
    driver.click("shoot")
    driver.sees("topa yaklaş")
    walk_into_the_ring(driver)
    driver.key("q", down=True)
    driver.key("q", down=False)
    assert driver.scene.controls.aim[1] < -0.1
    driver.press("SPACE")
    driver.sees("Top hareket ediyor")
    assert driver.view["seat"] == 1 and "shoot" not in driver.page.widgets
    driver.find("shoot")
    assert list(driver.scene.ball) == driver.view["ball"] and driver.view["ball"][1] < 300


@graphics
def test_a_drag_walks_outside_the_ring_and_shoots_inside_it(window):
    driver = hot_seat(window, (420, 800))
    driver.click("up")
    assert settled(driver) == [250, 264]
    driver.drag((100, 300), (100, 340))
    assert settled(driver) == [250, 300]
    walk_into_the_ring(driver)
    driver.drag((200, 300), (200, 360))
    driver.until(lambda: driver.view["seat"] == 1)
    (start, bounce, *_) = driver.table.update.events[0]["path"]
    assert bounce[1] == 546 and abs(bounce[0] - start[0]) < 25


@graphics
def test_your_own_move_is_drawn_before_the_server_has_heard_of_it(window, serve):
    with slow_link(serve().port, 0.15) as port:
        driver = window((420, 800))
        driver.app.go(
            RemoteServer(Address.parse(f"127.0.0.1:{port}")),
            Create("kale", ["me", "me"], seed=SEED),
        )
        driver.find("shoot")
        with driver.unanswered():
            driver.press("d")
            driver.step(2)
            assert driver.scene.pieces[0][0] == pytest.approx(286, abs=1)
            assert driver.table.update.step == 0
        assert settled(driver) == [286, 300] and driver.scene.predictor.expected.players[0] == (
            286,
            300,
        )


def pretend(driver, **changes):
    """Change the room's info as if the server had sent the change."""
    driver.table.apply_info(replace(driver.table.info, **changes))
    driver.step(2)


def with_seat(driver, seat):
    return [driver.table.info.seats[0], seat]


@graphics
@pytest.mark.parametrize("size", [(720, 560), (400, 540)])
def test_the_help_box_gives_the_next_step_and_the_movers_own_keys(window, size):
    driver = hot_seat(window, size)
    assert driver.page.says("halkanın içine gir") and driver.page.says("WASD: yürü")
    walk_into_the_ring(driver)
    assert driver.page.says("Sağdaki kaleye") and driver.page.says("Boşluk: vur")
    driver.press("x")
    driver.sees("Oklar: yürü · Backspace: pas")
    assert [text for text, _, _ in driver.page.texts].count("PAS") == 2  # One is over the player.
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.press("l")
    driver.press("p")
    driver.until(lambda: driver.page.shows("Press P to go on"))
    assert not driver.page.shows("…")


@graphics
def test_a_long_name_gives_way_to_the_rest_of_the_status(window):
    driver = window((400, 540), name="W" * 24)
    driver.app.go(OfflineServer(), Create("kale", ["me", "me"], seed=SEED))
    driver.until(lambda: driver.page.shows("W… oynuyor"))


@graphics
def test_whoever_cannot_move_is_told_what_they_wait_for(window):
    driver = hot_seat(window, (420, 800))
    driver.press("x")
    driver.sees("Fenerbahçe turu")
    away = SeatInfo(kind="person", name="Bea", player="bea")
    pretend(driver, seats=with_seat(driver, away))
    assert driver.page.says("Fenerbahçe oyuncusu bekleniyor")
    pretend(driver, seats=[replace(away, connection=-1)] * 2, owner="bea")
    assert driver.page.says("Maçı izliyorsun") and not driver.page.says("VUR")
    pretend(driver, paused=True)
    assert driver.page.says("Oda sahibinin devam ettirmesi bekleniyor")


@graphics
def test_a_rematch_that_lacks_an_opponent_says_so(window):
    driver = hot_seat(window, (420, 800))
    driver.table.ask(Room.resign, 1)
    driver.find("rematch")
    pretend(driver, starting=True, seats=with_seat(driver, SeatInfo(kind="open", name="")))
    assert driver.page.says("Rakip bekleniyor") and "hold" in driver.page.widgets


@graphics
def test_the_menu_invites_seats_and_in_quick_play_offers_the_computer(window, monkeypatch):
    monkeypatch.setattr("playhall_server.room.room.BOTS_OFFERED_SECONDS", 0)
    driver = window((420, 800))
    driver.app.go(HostedServer(0), Create("kale", start=False))
    driver.sees("Oda kodu")
    free = SeatInfo(kind="open", name="")
    pretend(driver, owner="bea", seats=[free, free])
    assert "sit" in driver.page.widgets
    driver.app.context.session.ask(lambda hall: hall.quick_play("kale"))
    driver.find("fill:easy")
    assert {"home", "away", "mode", "tactical", "start"} & driver.page.widgets.keys() == {"home"}
    driver.click("fill:easy")
    driver.sees(" turu · Zar: ")


@graphics
def test_in_the_smallest_window_the_menu_shows_its_button_and_enter_presses_it(window):
    driver = window((400, 540))
    driver.app.go(OfflineServer(), Create("kale", ["me", "me"], start=False))
    assert driver.find("start")[1] < 520
    driver.press("RETURN")
    driver.sees(" turu · Zar: ")


@graphics
def test_choices_made_before_the_first_is_answered_all_count(window):
    driver = window()
    driver.click("game:kale")
    driver.click("play")
    driver.find("home")
    with driver.unanswered():
        for select, choice in (("home", "Fenerbahçe"), ("pitch", "night"), ("home", "Galatasaray")):
            driver.click(select)
            driver.click(f"{select}:{choice}")
        driver.click("start")
    driver.until(lambda: driver.table.update)
    assert (driver.view["clubs"], driver.view["pitch"]) == (["Galatasaray", "Beşiktaş"], "night")


@graphics
def test_with_colour_blind_marks_the_keepers_have_their_teams_shapes(window):
    driver, marked = offline(window, "kale", ["me", "me"]), {}
    driver.app.context.remember(marks=True)
    driver.app.ui.paint.mark = lambda centre, _size, _ink, seat: marked.update({centre: seat})
    driver.step(2)
    places = map(driver.scene.pitch_view.on_screen, driver.scene.keepers)
    assert [marked.get(place) for place in places] == [0, 1]
