import pytest

from playhall.text import clean_chat, clean_name, fold
from tests.support.halls import refused


@pytest.mark.parametrize("name", ["Ada", "Çağrı Şişli", "Мария", "李雷", "O'Neil %s ##x", "x" * 24])
def test_a_name_can_be_in_any_script(name):
    assert clean_name(f"  {name} ") == name


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "a\x1b[2J", "a\u202eb", "a\u200bb", "x" * 25])
def test_an_empty_long_or_invisible_name_is_refused(name):
    with refused("bad_name"):
        clean_name(name)


@pytest.mark.parametrize("other", ["ALICE", "alıce", "ALİCE", "Аlice", "Alicé", "Ａlice"])
def test_names_that_look_alike_fold_alike(other):
    assert fold(other) == fold("Alice")


def test_chat_cannot_steer_a_terminal():
    assert clean_chat(" hi\x1b[31m\nthere\u202e ") == "hi [31m there"


@pytest.mark.parametrize("text", ["", " \n ", "x" * 501])
def test_an_empty_or_long_chat_line_is_refused(text):
    with refused("bad_chat"):
        clean_chat(text)
