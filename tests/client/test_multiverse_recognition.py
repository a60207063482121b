"""The window recognises the English of a Multiverse world, and so can translate it."""

from string import Formatter

import pytest

from playhall.games.multiverse import sentences
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.chronicle import tell
from playhall.i18n import ENGLISH, Translatable, gettext
from playhall_client.games.multiverse.recognition import recognise, stock_texts
from playhall_client.i18n import languages
from tests.bench.multiverse_worlds import GAME, HATE, LOVE, begin
from tests.shared.test_replay import fixture
from tests.support.pseudo_language import english_words, pseudo_language

VALUES = {
    "name": "Goku", "other": "Vegeta", "winner": "Madara", "names": "Goku, Naruto and Sasuke",
    "form": "Ultra Ego", "line": "Funny, huh?", "change": "-12%", "times": "11 times",
    "battles": "1 battle", "messages": "500 messages", "own_form": "Super Saiyan",
}  # fmt: skip
"""A value for each placeholder that is not a number."""


def texts_of(view, events):
    """Return all that the window may show of a step. It never shows a character's `summary`."""
    texts = {view["line"], view["event"], *view["history"], *(e["text"] for e in view["feed"])}
    for character in view["characters"].values():
        texts |= {character["goal"], character["form"], *character["memory"]}
    texts |= {event.get(field) for event in events for field in ("text", "line", "form")}
    return texts - {None}


def assert_translated(texts):
    shown = {text: pseudo_language().translate(recognise(text)) for text in texts}
    # One look at all the words is far quicker than one look at each text.
    assert not english_words(" ".join({word for text in shown.values() for word in text.split()}))
    assert all(recognise(text) == ENGLISH.translate(recognise(text)) == text for text in texts)


@pytest.mark.parametrize(
    ("consequences", "feeling"),
    [(False, None), (True, None), (True, LOVE), (True, HATE)],
    ids=["classic", "consequences", "love", "hate"],
)
def test_every_text_of_a_whole_world_is_translated_and_stays_the_same_in_english(
    consequences, feeling
):
    texts = set()
    for seed in range(3):
        match = begin(seed, consequences, feeling)
        while not match.result:
            events = match.tick().events
            texts |= texts_of(GAME.view(match.state, None), events)
    assert len(texts) > 100
    assert_translated(texts)


def test_a_replay_of_release_1_is_translated_too():
    steps = fixture("multiverse").steps
    texts = {text for step in steps for text in texts_of(step.view, step.events)}
    assert_translated({*texts, *tell(GAME.load(steps[-1].view))})


def test_every_template_is_recognised_however_rare():
    def filled(template):
        names = (name for _, name, _, _ in Formatter().parse(template) if name)
        return template.format(**{name: VALUES.get(name, 7) for name in names})

    assert_translated([filled(template) for template in sentences.whole_sentences()])
    for about in ("Naruto", "Six Paths Sage Mode"):
        assert_translated([text.format(other="Sasuke", about=about) for text in stock_texts()])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Settings",
        "{name} steps out of the portal.",
        "100% {0} %s",
        "Ada steps out of the portal.",
        "Goku steps out of the portal. He is hungry.",
        "The world is saved, at tick 007.",
        "The feud between Goku and Vegeta wears on the timeline: -0% stability.",
        "Funny, huh? " * 200,
    ],
    ids=lambda text: text[:40],
)
def test_a_text_that_a_user_wrote_is_left_as_it_is(text):
    assert recognise(text) == text and not isinstance(recognise(text), Translatable)


def test_a_users_words_inside_a_sentence_of_the_rules_stay_text():
    turkish = languages.load("tr")
    said = recognise("Goku to Vegeta: Settings {other} 5%")
    assert turkish.translate(said) == "Goku → Vegeta: Settings {other} 5%"
    alone = recognise("Goku stood alone, in the form Mr. {0}, with 2 battles won.")
    assert "2 savaş" in turkish.translate(alone) and "Mr. {0}" in turkish.translate(alone)


def test_numbers_lists_and_personalities_are_written_the_turkish_way():
    turkish = languages.load("tr")
    assert "-%12 kuvvet" in turkish.translate(recognise("Fear shakes Goku: -12% strength."))
    began = recognise("It began with Goku, Vegeta and Naruto.")
    assert turkish.translate(began) == "Başlangıçta Goku, Vegeta ve Naruto vardı."
    personality = gettext(roles()["Goku"].personality).capitalize()
    assert turkish.translate(personality).startswith("İyimser")
