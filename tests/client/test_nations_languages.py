"""World Nations Sim in other languages: the nations' names, and the commentary."""

from itertools import chain

import pytest
from babel import Locale

from playhall.errors import Invalid
from playhall.games.nations import pool
from playhall.protocol.wording import translatable, wording_of
from playhall_client.games.nations import LOOK, commentary, names, panel_texts
from playhall_client.games.nations.colours import own_kit
from playhall_client.games.nations.team_labels import nameplate
from playhall_client.i18n import languages
from playhall_client.kit import Rect
from playhall_client.look import Cast
from tests.client.test_nations_scene import fixture, in_setup
from tests.shared.games.test_nations import GAME, start
from tests.support.pseudo_language import english_words, pseudo_language


def in_turkish(text):
    return languages.load("tr").translate(text)


def test_each_iso_code_is_that_of_the_same_nation_in_cldr():
    in_cldr = Locale("en").territories
    for fifa_code, iso_code in names.ISO_CODES.items():
        name = in_cldr[iso_code].replace("& Grenadines", "and the Grenadines")
        assert pool.find(name).code == fifa_code


def test_every_nation_has_its_name_from_either_cldr_or_the_catalogue():
    codes = [*names.ISO_CODES, *(pool.find(name).code for name in names.CATALOGUE_NAMES)]
    assert sorted(codes) == sorted(nation.code for nation in pool.nations())
    shown = [LOOK.side_name(nation.name) for nation in pool.nations()]
    assert shown == [nation.name for nation in pool.nations()]
    assert len(set(map(in_turkish, shown))) == 211


@pytest.mark.parametrize(
    ("english", "turkish"),
    [
        ("Germany", "Almanya"),
        ("Korea Republic", "Güney Kore"),
        ("England", "İngiltere"),
        ("Côte d'Ivoire", "Fildişi Sahili"),
        ("USA", "ABD"),
        ("Narnia", "Narnia"),
    ],
)
def test_a_nations_name_in_turkish(english, turkish):
    assert in_turkish(LOOK.side_name(english)) == turkish


def test_the_nations_are_sorted_by_the_name_that_is_shown():
    shown = list(map(in_turkish, names.sorted_names(languages.load("tr")).values()))
    assert shown[:4] == ["ABD", "ABD Virjin Adaları", "Afganistan", "Almanya"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_no_line_of_a_match_stays_in_english(seed):
    match, lines = start(seed, home="ENG", away="GER", knockout=True), []
    while not match.result:
        for event in step.events if (step := match.tick()) else ():
            view = GAME.view(match.state, None)
            if line := LOOK.narrate(event, view, Cast(())):
                lines.append(line.text)
            if event["type"] == "goal":
                lines.append(panel_texts.scorer(event))
            lines.append(panel_texts.status(view, 0, "name", paused=False))
    assert any("Full time" in line for line in lines)
    assert [line for line in lines if english_words(pseudo_language().translate(line))] == []


def test_even_the_rarest_lines_are_translated():
    for line in chain(*commentary._LINES.values(), *commentary._VERDICTS.values()):
        filled = line.format(team="", number=9, home=1, away=0, high=1, low=0)
        assert not english_words(pseudo_language().translate(filled)), line


def test_a_goal_in_turkish():
    teams = [{"name": "Spain"}, {"name": "Mali"}]
    view = {"teams": teams, "scorers": [17, 8], "goals": [[1, 0], [0, 0]]}
    goal = {"type": "goal", "clock": 900, "side": 0, "player": 8, "score": [1, 1], "how": ""}
    line = LOOK.narrate(goal, view, Cast(())).text
    assert line == "67:30 Goal! Spain No. 9 equalises. 1 - 1"
    assert in_turkish(line) == "67:30 Gol! İspanya: 9 numara skoru eşitledi. 1 - 1"


def test_an_unknown_entrant_is_refused_in_the_players_language():
    with pytest.raises(Invalid) as refusal:
        GAME.competition.find("{Argentine}")
    received = translatable(refusal.value.message, wording_of(refusal.value.translatable))
    assert received.startswith("There is no nation '{Argentine}'. The nearest are: Argentina")
    assert in_turkish(received).startswith("'{Argentine}' diye bir ülke yok.")


@pytest.mark.graphics
def test_a_nation_is_found_by_its_turkish_name_or_its_english_one(window, monkeypatch):
    monkeypatch.setenv(languages.VARIABLE, "tr")
    driver = in_setup(window)
    for side, typed in (("home", "misir"), ("away", "ivory")):
        driver.click(side)
        driver.find(f"{side}:search")
        driver.type(typed)
        driver.press("RETURN")
    assert fixture(driver) == ("Egypt", "Côte d'Ivoire")
    assert driver.page.shows("Mısır") and driver.page.shows("Fildişi Sahili")


@pytest.mark.graphics
def test_every_turkish_name_is_whole_on_the_narrowest_scoreboard(window, monkeypatch):
    monkeypatch.setenv(languages.VARIABLE, "tr")
    driver = window((420, 800))
    every_name = [LOOK.side_name(nation.name) for nation in pool.nations()]

    def draw(ui, *_):
        for name in every_name:
            nameplate(ui, Rect(0, 0, 140, 56), own_kit("TUR"), 0, name, "")

    monkeypatch.setattr(driver.app.screen, "draw", draw)
    driver.step(2)
    written = " ".join(text for text, _, _ in driver.page.texts)
    assert [name for name in every_name if in_turkish(name) not in written] == []
