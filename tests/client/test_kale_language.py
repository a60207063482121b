"""Mini Kale's TR / EN switch, which the whole window follows in the game's rooms and replays."""

import pytest

from playhall.errors import Refused
from playhall.lookahead import new_match
from playhall_client.games.kale import LOOK
from playhall_client.i18n import languages
from playhall_client.look import Cast
from playhall_client.session.replay.player import ReplayPlayer
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec
from tests.client.test_kale_scene import hot_seat
from tests.support.pseudo_language import NAMES

graphics = pytest.mark.graphics

PLAYING = {
    "tr": ("Galatasaray turu · Zar: 3 · Hareket 36px · Vuruş 174px", "VUR", "İpucu"),
    "en": ("Galatasaray’s turn · Die: 3 · Move 36px · Shot 174px", "SHOOT", "Hint"),
}
"""Words of the game's own panels, and of the top bar."""
OVER = {
    "tr": ("MAÇ BİTTİ", "Galatasaray kazandı!", "Yeni Maç", "Şans"),
    "en": ("FULL TIME", "Galatasaray win!", "New match", "Luck"),
}
"""Words of the game's result dialog, and of the platform's footer in it."""


def shown(driver, *words):
    driver.until(lambda: all(map(driver.page.shows, words)))


def assert_all_in(driver, code, words):
    """Assert that some words are in this language, and that no known text is in the other."""
    shown(driver, *words[code])
    entries = languages.load("tr").entries
    english = {key.rpartition("\x04")[2] for key in entries}
    turkish = {form for entry in entries.values() for form in entry.forms}
    foreign = english - turkish - set(NAMES) if code == "tr" else turkish - english
    assert [text for text, _, _ in driver.page.texts if text in foreign] == []
    assert not any(map(driver.page.shows, words["en" if code == "tr" else "tr"]))


@pytest.mark.parametrize(
    ("saved", "code"),
    [({}, "tr"), ({"language": "en"}, "en"), ({"language": "xx"}, "tr"), ({"language": []}, "tr")],
)
def test_the_game_speaks_turkish_unless_its_switch_says_english(saved, code):
    assert LOOK.language(saved) == code


def test_the_log_is_english_for_a_command_and_translated_for_the_window():
    view, turkish = {"clubs": ["Galatasaray", "Beşiktaş"]}, languages.load("tr")
    events = [
        {"type": "shot", "seat": 0, "power": 348},
        {"type": "goal", "seat": 0, "score": [5, 2]},
        {"type": "ended", "winner": 0},
    ]
    lines = [LOOK.narrate(event, view, Cast(["Ada", "Bo"])).text for event in events]
    assert [(line, turkish.translate(line)) for line in lines] == [
        ("Galatasaray shot (348px)", "Galatasaray şut çekti (348px)"),
        ("GOAL! Galatasaray 5 — 2 Beşiktaş", "GOL! Galatasaray 5 — 2 Beşiktaş"),
        ("FULL TIME: Galatasaray win!", "MAÇ BİTTİ: Galatasaray kazandı!"),
    ]


def test_a_refusal_of_the_rules_is_translated():
    match = new_match("kale", 2, {}, seed=1)
    with pytest.raises(Refused, match="You are 250 from the ball") as caught:
        match.act(match.view()["seat"], {"type": "shoot", "dx": 1, "dy": 0})
    said = languages.load("tr").translate(caught.value.translatable)
    assert said == "Topa uzaklığın 250; en çok 115 olmalı."


@graphics
def test_the_menu_has_the_turkish_of_the_games_design(window):
    driver = window()
    driver.click("game:kale")
    driver.click("play")
    shown(driver, "TOP-DOWN / SIRA TABANLI FUTBOL", "Mini Kale", "5 gole ilk ulaşan", "Maçı Başlat")


@graphics
@pytest.mark.parametrize(
    ("window_language", "at_home"), [("en", "Play offline"), ("tr", "Çevrim dışı oyna")]
)
def test_the_whole_screen_follows_the_switch_and_not_the_window(
    window, monkeypatch, window_language, at_home
):
    monkeypatch.setenv(languages.VARIABLE, window_language)
    driver = hot_seat(window)
    assert_all_in(driver, "tr", PLAYING)
    driver.click("language:en")
    assert_all_in(driver, "en", PLAYING)
    driver.press("l")
    assert_all_in(driver, "tr", PLAYING)

    driver.press("x")
    driver.until(lambda: driver.view["seat"] == 1)
    driver.click("back")
    driver.click("resign")
    driver.find("verdict")
    assert_all_in(driver, "tr", OVER)
    driver.press("l")
    assert_all_in(driver, "en", OVER)
    driver.click("language:tr")
    assert_all_in(driver, "tr", OVER)

    if window_language == "tr":
        driver.press("l")
    driver.app.context.leave()
    shown(driver, at_home)


@graphics
@pytest.mark.parametrize(
    ("code", "words"),
    [("tr", ("VUR’a bas", "PAS ile")), ("en", ("press SHOOT", "with PASS"))],
)
def test_the_help_names_the_buttons_as_they_are_labelled(window, code, words):
    driver = hot_seat(window)
    driver.click(f"language:{code}")
    driver.click("help")
    shown(driver, *words)


@graphics
def test_a_warning_that_is_already_on_screen_follows_the_switch(window):
    driver = hot_seat(window)
    driver.click("shoot")
    shown(driver, "Şut için topa yaklaş")
    driver.press("l")
    assert driver.page.shows("Get inside the ring") and not driver.page.shows("topa yaklaş")


@graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_a_replay_has_the_switch(window, size):
    words = {"tr": ("Maçı izliyorsun", "Tekrar"), "en": ("You are watching", "Replay")}
    driver = window(size)
    player = ReplayPlayer(record(MatchSpec("kale", {}, ("normal", "normal"), 1)))
    driver.app.context.replay_player, player.paused = player, True
    assert_all_in(driver, "tr", words)
    driver.click("language:en")
    assert_all_in(driver, "en", words)
    driver.press("l")
    assert_all_in(driver, "tr", words)
