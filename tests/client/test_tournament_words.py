"""The words of tournaments and reviews, in English and in Turkish."""

import pytest

from playhall.catalog import games
from playhall_client.i18n import languages
from playhall_client.screens.replay.choices_or_dice import me_or_the_dice
from playhall_client.screens.replay.words import signed
from playhall_client.screens.tournament import competitors
from playhall_client.screens.tournament.labels import stage_name, tournament_title


def turkish(text):
    return languages.load("tr").translate(text)


@pytest.mark.parametrize(
    ("stage", "english", "translated"),
    [
        ("quarter-final", "Quarter-final", "Çeyrek final"),
        ("round of 32", "Round of 32", "Son 32"),
        ("round 2", "Round 2", "2. tur"),
        ("group 11", "Group 11", "11. grup"),
        ("groups", "Groups", "Gruplar"),
        ("play-off {0}", "Play-off {0}", "Play-off {0}"),
        ("", "", ""),
    ],
)
def test_a_stage_is_translated_unless_it_is_unknown(stage, english, translated):
    assert (stage_name(stage), turkish(stage_name(stage))) == (english, translated)


@pytest.mark.parametrize(
    ("title", "translated"),
    [
        ("Game night", "Oyun gecesi"),
        ("Mini Kale league", "Mini Kale ligi"),
        ("World cup 2026", "2026 Dünya Kupası"),
        ("Ada’s {0} league", "Ada’s {0} league"),
        ("Settings", "Settings"),
    ],
)
def test_only_a_title_that_a_server_makes_is_translated(title, translated):
    assert (tournament_title(title), turkish(tournament_title(title))) == (title, translated)


def test_every_preset_and_sentence_of_the_built_in_competition_is_in_the_catalogue():
    competition = games()["nations"].competition
    sentences = (competitors.ADD, competitors.ADOPT, competitors.PICKED)
    texts = {*competition.presets.values(), *(competitors.about(competition, s) for s in sentences)}
    assert texts | {competition.tie_break} == set(competitors.BUILT_IN_TEXTS)


@pytest.mark.parametrize(
    ("name", "you", "translated"),
    [
        ("Ada", False, "Kararlardan. Ada kötü zarlara rağmen kazandı."),
        ("", True, "Kararlardan. Kötü zarlara rağmen kazandın."),
        ("{0}", True, "Kararlardan. Sen ve {0} kötü zarlara rağmen kazandınız."),
    ],
)
def test_the_verb_of_a_review_agrees_with_who_won(name, you, translated):
    assert turkish(me_or_the_dice(name, 0.8, -0.3, won=True, you=you)) == translated


def test_a_change_in_a_chance_has_its_sign_first_in_turkish():
    changes = [signed(change) for change in (0.12, -0.12, -0.001)]
    assert changes == ["+12%", "−12%", "0%"]
    assert [*map(turkish, changes)] == ["+%12", "−%12", "%0"]
