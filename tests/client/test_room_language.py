"""A room and its match in Turkish: the log, the options, quick chat and the result's words."""

import pytest

from playhall.i18n import Entry, Language, gettext
from playhall_client.base.log import Line, Log
from playhall_client.i18n import languages
from playhall_client.look import Cast
from playhall_client.screens.match.units import match_length
from playhall_client.screens.match.winners import who_wins
from tests.client.test_playing_online import join


def turkish(text):
    return languages.load("tr").translate(text)


@pytest.fixture
def room(window, serve, guests, monkeypatch):
    """Return a function that opens a Turkish window in another player's room."""
    monkeypatch.setenv(languages.VARIABLE, "tr")

    def enter(game, seats):
        served, driver = serve(), window((1280, 720))
        made = guests.run(guests.arrive(served.invite, "Bo").create, game, seats)
        join(driver, served, made)
        return driver

    return enter


def test_a_repeated_line_is_translated_and_keeps_its_count():
    log = Log()
    for _ in range(3):
        log.add(Line(gettext("Paused")))
    (line,) = log
    assert (str(line), turkish(str(line))) == ("Paused ×3", "Duraklatıldı ×3")
    assert turkish(str(Line(gettext("Paused")))) == "Duraklatıldı"


def test_a_plain_line_is_never_translated():
    assert turkish(str(Line("Paused", times=2))) == "Paused ×2"


@pytest.mark.parametrize(
    ("count", "unit", "capped", "english", "shown"),
    [
        (1, "turns", False, "After 1 turn", "1 tur sonunda"),
        (23, "turns", False, "After 23 turns", "23 tur sonunda"),
        (40, "rounds", True, "At the limit of 40 rounds", "40 el sınırında"),
    ],
)
def test_a_match_s_length_has_its_unit_s_plural(count, unit, capped, english, shown):
    text = match_length(count, unit, capped=capped)
    assert (text, turkish(text)) == (english, shown)


def test_a_plug_in_s_unit_of_length_is_looked_up_in_its_catalogue():
    entries = {**languages.load("tr").entries, "tricks": Entry(["löve"], lambda count: 0)}
    text = match_length(13, "tricks", capped=False)
    assert (text, Language("tr", entries).translate(text)) == ("After 13 tricks", "13 löve sonunda")
    assert match_length(1, "tricks", capped=False) == "After 1 trick"


@pytest.mark.parametrize(
    ("winners", "shown"),
    [
        ([], "Berabere"),
        ([0], "{a} 5% kazandı"),
        ([1], "Kazandın"),
        ([0, 1], "Kazananlar: Sen ve {a} 5%"),
    ],
)
def test_the_winners_are_named_in_a_whole_sentence(winners, shown):
    assert turkish(who_wins(Cast(["{a} 5%", "Bo"], you=1), winners)) == shown


@pytest.mark.graphics
def test_a_phrase_is_sent_in_the_sender_s_language(room):
    driver = room("kale", ["me", "open"])
    driver.click("phrases")
    driver.until(lambda: driver.page.shows("F5    Bol şans!"))
    driver.click("phrases:F5")
    driver.until(lambda: driver.table.log.chats == 1)
    assert [line.said.text for line in driver.table.log if line.said] == ["Bol şans!"]


@pytest.mark.graphics
def test_an_option_s_title_and_description_are_translated(window, monkeypatch):
    monkeypatch.setenv(languages.VARIABLE, "tr")
    driver = window()
    driver.click("game:domination")
    driver.click("play")
    driver.until(lambda: driver.page.shows("Tahta") and driver.page.shows("Sütun × satır"))
