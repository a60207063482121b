"""Tests that the lobby's words, and the system's message box, are in the player's language."""

from unittest.mock import Mock

import pytest

from playhall.errors import PlayhallError
from playhall.protocol.people import Tally
from playhall_client.gl import message_box, window
from playhall_client.i18n import languages
from playhall_client.links.reading import read_link
from playhall_client.profile.preferences import Preferences
from playhall_client.screens import words


def turkish(text):
    return languages.load("tr").translate(text)


def test_clocks_and_records_are_translated_with_their_units():
    assert turkish(words.time_left(86399)) == "23 sa 59 dk kaldı"
    assert turkish(words.terms(clock=90, rated=True)) == "Puanlı · Tur başına 1 dk 30 sn"
    assert turkish(words.record(Tally(3, 0, 1))) == "3 galibiyet, 1 yenilgi"
    assert turkish(words.page_range(1, 50, 1200)) == "1–50 / 1.200"


def test_a_nation_and_a_bot_are_translated_but_a_person_of_the_same_name_is_not():
    assert turkish(words.seat_name("nations", None, "Germany")) == "Almanya"
    assert turkish(words.seat_name("atwar", "hard", "Hard bot")) == "Zor bot"
    assert turkish(words.seat_name("nations", "p1", "Germany")) == "Germany"
    assert turkish(words.seat_name("atwar", "p1", "Hard bot")) == "Hard bot"


@pytest.fixture
def boxed(home, monkeypatch):
    """Return a function that shows a garbled link's refusal, and returns what the box says."""
    monkeypatch.delenv(languages.VARIABLE, raising=False)
    monkeypatch.setattr(message_box, "sys", Mock(platform="linux"))
    monkeypatch.setattr(window, "has_display", lambda: True)
    box = Mock(return_value=0)
    monkeypatch.setattr(window, "sdl", lambda: Mock(SDL_ShowSimpleMessageBox=box))
    Preferences().change(language="tr")

    def show():
        with pytest.raises(PlayhallError) as refusal:
            read_link(["playhall://a b"])
        message_box.show_message_box(refusal.value.translatable)
        return box.call_args.args[2].decode()

    return show


def test_the_message_box_is_in_the_language_of_the_settings(boxed):
    assert boxed() == "Bu bağlantı bir davet değil ya da bozulmuş. Yeniden iste."


def test_the_message_box_is_in_english_if_the_language_cannot_be_loaded(boxed, monkeypatch):
    monkeypatch.setattr(languages, "load", Mock(side_effect=ImportError))
    assert boxed() == "That link is not an invite, or it is garbled. Ask for it again."
