"""Errors that are passed on by hand, and must still reach the player in their own language."""

from types import SimpleNamespace

import pytest

from playhall.errors import Refused
from playhall.games.kale import Kale
from playhall.games.kale.model import Move, Pass
from playhall.i18n import gettext
from playhall.lookahead import new_match
from playhall_client.cli import failures
from playhall_client.games.kale.input.prediction import MovePredictor
from playhall_client.links.reading import read_link
from playhall_client.look import find_installed, load_class
from tests.client.test_watch_together import Watcher
from tests.support.pseudo_language import english_words, pseudo_language

REFUSAL = Refused("no_match", gettext("That match is no longer kept."))


def english_in(text):
    return english_words(pseudo_language().translate(text))


def test_a_refused_move_or_pass_of_mini_kale():
    warnings = []
    table = SimpleNamespace(act=lambda _, answered: answered(REFUSAL), warn=warnings.append)
    predictor = MovePredictor(table, Kale().load(new_match("kale", 2, {}, seed=1).view()))
    predictor.move(Move(dx=1, dy=0))
    predictor.finish(Pass())
    assert [english_in(text) for text in warnings] == [[], []]


def test_a_refused_seek_in_a_replay_that_is_watched_together():
    watcher = Watcher(owner=True)
    player = watcher.load()
    watcher.hear(2, paused=True)
    player.step_by(5)
    watcher.wait(0.1)
    watcher.requests.pop()[2](REFUSAL)
    assert [english_in(text) for text in watcher.warnings] == [[]]


@pytest.mark.parametrize(
    ("find", "english"), [(find_installed, "is not installed"), (load_class, "failed to load")]
)
def test_a_game_that_is_missing_or_broken(find, english):
    with pytest.raises(Refused, match=english) as caught:
        find("no_such_game")
    assert english not in pseudo_language().translate(caught.value.translatable)


@pytest.mark.parametrize(
    ("command", "english"),
    [(lambda: read_link(["playhall:garbled"]), "not an invite"), (lambda: 1 / 0, "met a bug")],
    ids=["a garbled link", "a bug"],
)
def test_the_message_box_of_a_program_with_no_console(monkeypatch, tmp_path, command, english):
    shown = []
    monkeypatch.setenv("PLAYHALL_HOME", str(tmp_path))
    monkeypatch.setattr(failures, "_unseen", lambda: True)
    monkeypatch.setattr(failures, "show_message_box", shown.append)
    with pytest.raises(SystemExit):
        failures.show_unseen_failure(command)
    (text,) = shown
    assert english in text and english not in pseudo_language().translate(text)
