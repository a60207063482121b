"""What AtWar Mini and World DOM-ination say in a language other than English."""

import random
from itertools import chain, product

import pytest

from playhall import Match
from playhall.dice import key_from_seed
from playhall.errors import Refused
from playhall.games.atwar import AtWar
from playhall.games.atwar.world import TERRITORIES
from playhall.games.domination import Domination
from playhall.protocol.wording import translatable, wording_of
from playhall_client.games import atwar, domination
from playhall_client.i18n import languages
from playhall_client.look import BEGAN, Cast
from playhall_server.games.atwar import normal as atwar_bot
from playhall_server.games.domination import normal as domination_bot
from tests.shared.games.test_atwar import position
from tests.support.driver import offline
from tests.support.pseudo_language import english_words, pseudo_language

NAMES = ("Ada", "{0} %s", "Bo")
CASTS = [Cast(NAMES, you) for you in (None, 0, 1, 2)]
GAMES = {
    "atwar": (AtWar(), atwar.LOOK, atwar_bot),
    "domination": (Domination(), domination.LOOK, domination_bot),
}


def any_action(key, rng):
    """Return an action that is well formed, and most likely illegal."""
    if key == "domination":
        return {"type": "send", "source": rng.randrange(21), "target": rng.randrange(21)}
    source, target = rng.sample(list(TERRITORIES), 2)
    kind = rng.choice(["reinforce", "attack", "move"])
    if kind == "reinforce":
        return {"type": kind, "territory": source}
    return {"type": kind, "source": source, "target": target}


def refusals(key, match, rng):
    """Yield the refusal of a random action, as a client would receive it from a server."""
    try:
        match.copy(rng).act(match.to_move, any_action(key, rng))
    except Refused as refusal:
        yield translatable(refusal.message, wording_of(refusal.translatable))


def log_texts(look, steps, cast):
    """Yield each line of the log, also as it reads once it has taken in the lines after it."""
    last = None
    for events, view in steps:
        for line in filter(None, (look.narrate(event, view, cast) for event in events)):
            last = (last and last.merged(line)) or line
            yield last.text


def texts_of_a_match(key, seed, resigning_at=None):
    (game, look, bot), rng = GAMES[key], random.Random(seed)
    match = Match.start(
        game, game.options_type(limit=True), game.default_seats, key_from_seed(seed)
    )
    steps, plan = [([BEGAN], view := match.view())], []
    while (seat := match.to_move) is not None:
        legal = match.legal()
        action = rng.choice(legal) if rng.random() < 0.1 else bot(view, legal, rng)
        plan = [*plan[-rng.randint(1, 6) :], action]
        yield look.advise(action, view, CASTS[0])
        yield from (look.describe(actions, view, CASTS[0]) for actions in ([action], plan))
        yield from refusals(key, match, rng)
        step = match.resign(seat) if len(steps) == resigning_at else match.act(seat, action)
        steps.append((step.events, view := match.view()))
    for cast in CASTS:
        yield from log_texts(look, steps, cast)


def in_english(texts):
    shown = set(map(pseudo_language().translate, texts))
    return sorted(text for text in shown if english_words(text, NAMES))


@pytest.mark.parametrize("key", GAMES)
def test_no_line_hint_description_or_refusal_of_a_whole_match_stays_in_english(key):
    texts = [*texts_of_a_match(key, 1), *texts_of_a_match(key, 2, resigning_at=30)]
    for words in ("Hint: ", " attacked ", "You resigned.", " the world!", " not "):
        assert any(words in text for text in texts), words
    assert in_english(texts) == []


@pytest.mark.parametrize("key", GAMES)
def test_neither_the_help_nor_any_ending_stays_in_english(key):
    look = GAMES[key][1]
    endings = [
        look.narrate({"type": "ended", "winner": winner, "capped": capped}, {}, cast).text
        for winner, capped, cast in product((None, 0), (False, True), CASTS)
    ]
    assert in_english([look.blurb, *chain(*look.help), *endings]) == []


def test_a_refusal_names_its_territories_in_turkish_and_stays_english_for_programs():
    with pytest.raises(Refused) as caught:
        position("CHN:0x3", phase="attack").act(
            0, {"type": "attack", "source": "CHN", "target": "BRA"}
        )
    assert str(caught.value) == "Brazil does not border China."
    turkish = languages.load("tr").translate(caught.value.translatable)
    assert turkish == "Brezilya ile Çin komşu değil."


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_every_territory_keeps_its_whole_name_after_a_change_to_a_longer_language(
    window, size, monkeypatch
):
    driver = offline(window, "atwar", ["me", "me"], size, seed=1)
    monkeypatch.setattr(languages, "load", lambda *_: pseudo_language())
    driver.app.context.remember(language="tr")
    driver.step(30)
    for code, territory in TERRITORIES.items():
        label = driver.page.widgets[f"tile:{code}"]
        texts = (text for text, rect, _ in driver.page.texts if label.contains(rect.centre))
        assert pseudo_language().entries[territory.name].forms[0] in " ".join(texts)
