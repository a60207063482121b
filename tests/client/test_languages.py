"""Tests of choosing a language, of reading its catalogue, and of how it writes things."""

import pickle
import time
from functools import cache

import pygame
import pytest

from playhall import Refused
from playhall.i18n import ENGLISH, gettext, ngettext, pgettext
from playhall_client.i18n import catalogue, languages
from playhall_client.i18n.formats import country, date, joined, listed, number, percent
from playhall_client.profile.preferences import Preferences
from playhall_client.ui import theme
from playhall_client.ui.text_fitting import TextFitter
from tests.support.driver import offline

POLISH = """
msgid ""
msgstr ""
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n<12 || n>14) ? 1 : 2);\\n"

msgid "Settings"
msgstr "Ustawienia"

msgid "{name} has come."
msgstr "Jest już {name}."

msgid "{count} cat"
msgid_plural "{count} cats"
msgstr[0] "jeden kot"
msgstr[1] "{count} koty"
msgstr[2] "{count} kotów"

msgctxt "result"
msgid "Draw"
msgstr "Remis"
"""


@pytest.fixture
def added(tmp_path, monkeypatch):
    """Return a function that adds one `.po` file, as a translator would, and loads it."""

    def add(text, encoding="utf-8"):
        (tmp_path / "pl.po").write_bytes(text.encode(encoding))
        for name in ("available", "load"):  # They get empty caches, for this test alone.
            monkeypatch.setattr(languages, name, cache(getattr(languages, name).__wrapped__))
        return languages.load("pl")

    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    return add


@pytest.fixture(scope="module")
def turkish():
    return languages.load("tr")


@pytest.mark.parametrize(
    ("variables", "setting", "system", "chosen"),
    [
        ({}, "", ["tr_TR"], "tr"),
        ({}, "", ["xx_YY", "tr", "en_US"], "tr"),
        ({}, "", [], "en"),
        ({"LANG": "tr_TR.UTF-8"}, "", [], "tr"),
        ({"LANG": "tr_TR.UTF-8", "LC_ALL": "C"}, "", ["tr_TR"], "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "xx:tr:en"}, "", [], "tr"),
        ({"LANG": "tr_TR.UTF-8"}, "en", [], "en"),
        ({"PLAYHALL_LANGUAGE": "TR-tr"}, "en", [], "tr"),
        ({"PLAYHALL_LANGUAGE": " "}, "tr", [], "tr"),
        ({"PLAYHALL_LANGUAGE": "klingon"}, "tr", ["tr"], "en"),
        ({}, "../../tr", ["tr"], "en"),
    ],
)
def test_the_variable_beats_the_setting_which_beats_the_system(
    monkeypatch, variables, setting, system, chosen
):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert languages.choose(setting, lambda: system) == chosen


def test_one_file_adds_a_language_with_its_plurals_and_contexts(added):
    polish = added(POLISH)
    assert (languages.available(), languages.own_name("pl")) == (("en", "pl"), "Polski")
    cats = [polish.translate(ngettext("{count} cat", "{count} cats", n)) for n in (1, 3, 12, 22)]
    assert cats == ["jeden kot", "3 koty", "12 kotów", "22 koty"]
    assert (
        polish.translate(ngettext("{count} cat", "{count} cats", number(1002))) == "1\xa0002 koty"
    )
    assert polish.translate(pgettext("result", "Draw")) == "Remis"
    assert polish.translate(gettext("Draw")) == "Draw"


@pytest.mark.parametrize(
    "name", ["{name}", "{0} {", "100% %s %(name)s", "{name.__class__}", "Settings"]
)
def test_a_name_stays_text(added, name):
    text = gettext("{name} has come.", name=name)
    assert (text, added(POLISH).translate(text)) == (f"{name} has come.", f"Jest już {name}.")


@pytest.mark.parametrize(
    "wrong",
    [
        "",
        "Jest już.",
        "{imie}",
        "{name} {more}",
        "{name",
        "{}",
        "{name!r}",
        "{name:>99}",
        "{name.upper}",
    ],
)
def test_a_wrong_entry_is_english_and_spoils_no_other(added, wrong):
    polish = added(POLISH.replace("Jest już {name}.", wrong))
    assert polish.translate(gettext("{name} has come.", name="Ada")) == "Ada has come."
    assert polish.translate(gettext("Settings")) == "Ustawienia"


def test_an_entry_marked_fuzzy_is_english(added):
    polish = added(POLISH.replace('msgid "Settings"', '#, fuzzy\nmsgid "Settings"'))
    assert polish.translate(gettext("Settings")) == "Settings"


@pytest.mark.parametrize(("text", "encoding"), [(POLISH + "nonsense", "utf-8"), (POLISH, "utf-16")])
def test_a_damaged_catalogue_is_english_and_is_named_in_the_log(added, caplog, text, encoding):
    assert added(text, encoding).translate(gettext("Settings")) == "Settings"
    assert "pl.po cannot be read" in caplog.text


@pytest.mark.parametrize(("newline", "encoding"), [("\r\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_a_catalogue_that_was_saved_on_windows_is_read(added, newline, encoding):
    polish = added(POLISH.lstrip().replace("\n", newline), encoding)
    assert polish.translate(gettext("{name} has come.", name="Ada")) == "Jest już Ada."


def test_capitals_keep_the_turkish_dotted_and_dotless_i(turkish):
    assert turkish.translate(gettext("Graphics quality").upper()) == "GRAFİK KALİTESİ"
    assert turkish.translate(gettext("Your name").upper()) == "ADIN"
    assert ENGLISH.translate(gettext("Graphics quality").upper()) == "GRAPHICS QUALITY"
    assert turkish.translate(gettext("Missing in Turkish").upper()) == "MISSING IN TURKISH"


def test_numbers_dates_lists_and_countries_are_written_as_cldr_has_them(turkish):
    day = time.mktime((2026, 2, 5, 18, 30, 0, 0, 0, -1))
    written = {
        number(12345.67, 1): ("12,345.7", "12.345,7"),
        percent(0.45): ("45%", "%45"),
        percent(-0.125, 1, signed=True): ("-12.5%", "-%12,5"),
        date(day): ("5 Feb 2026", "5 Şub 2026"),
        date(day, "Hm"): ("18:30", "18:30"),
        listed(["Ada", "Bo", "Cy"]): ("Ada, Bo and Cy", "Ada, Bo ve Cy"),
        listed(["{1}", "{0}"]): ("{1} and {0}", "{1} ve {0}"),
        listed(["{1}", "{0}", "{"]): ("{1}, {0} and {", "{1}, {0} ve {"),
        joined(" · ", [gettext("Settings"), "", "Ada"]): ("Settings · Ada", "Ayarlar · Ada"),
        country("Germany", "DE"): ("Germany", "Almanya"),
    }
    for text, both in written.items():
        assert (ENGLISH.translate(text), turkish.translate(text)) == both


def test_an_error_is_plain_english_to_a_program_and_keeps_its_mark_between_processes(turkish):
    error = pickle.loads(pickle.dumps(Refused("code", gettext("Hint: {action}", action="x"))))
    assert {type(str(error)), type(error.message)} == {str}
    assert (str(error), turkish.translate(error.translatable)) == ("Hint: x", "İpucu: x")


@pytest.mark.graphics
def test_a_long_line_loses_the_end_of_a_name_before_its_own(window, added):
    polish, fits = added(POLISH), []

    def draw(ui, stage):
        fitter, text = TextFitter(ui.paint.fonts), gettext("{name} has come.", name="W" * 24)
        fits.extend(fitter.fit(text, each, theme.BODY, 200) for each in (ENGLISH, polish))
        fits.append(fitter.fit("W" * 24 + " has come.", polish, theme.BODY, 200))

    driver = window()
    driver.app.screen.draw = draw
    driver.step()
    english, translated, typed = fits
    assert english.text.endswith("W… has come.") and translated.text.endswith("W….")
    assert (typed.text[-2:], typed.style) == ("W…", theme.BODY)
    assert max(each.width for each in fits) <= 201


@pytest.mark.graphics
def test_settings_changes_the_whole_window_at_once_and_is_remembered(window):
    driver = offline(window, "domination", ["me", "me"])
    log = [line.text for line in driver.table.log]
    assert log and all(map(driver.page.shows, log))
    driver.click("settings")
    driver.click("language")
    driver.click("language:tr")
    driver.until(lambda: driver.page.shows("Ayarlar") and driver.page.shows("GRAFİK KALİTESİ"))
    assert not any(map(driver.page.shows, log)) and all(map(driver.page.says, log))
    assert Preferences.load()[0].language == "tr"
    driver = window()
    driver.sees("Play offline")
    assert not driver.page.shows("Play offline")


@pytest.mark.graphics
def test_an_unknown_language_in_the_settings_is_english(window, home):
    home.mkdir()
    (home / "settings.json").write_text('{"language": "xx"}')
    driver = window()
    driver.click("settings")
    driver.until(lambda: driver.page.shows("Settings") and driver.page.shows("English"))


@pytest.mark.graphics
def test_a_system_with_no_variables_is_asked_for_its_languages(window, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    preferred = [{"language": "xx", "country": None}, {"language": "tr", "country": "TR"}]
    monkeypatch.setattr(pygame.system, "get_pref_locales", lambda: preferred)
    assert window().app.ui.paint.language.code == "tr"
