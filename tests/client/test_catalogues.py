"""Tests that the catalogues are current, and that the Turkish one is complete."""

import ast
import importlib.util
from pathlib import Path

import pytest

from playhall_client.i18n.catalogue import (
    FOLDER,
    is_translated,
    key_of,
    placeholder_fault,
    read_catalogue,
)

TOOL = Path(__file__).parents[2] / "client" / "tools" / "update_catalogues.py"
spec = importlib.util.spec_from_file_location("update_catalogues", TOOL)
spec.loader.exec_module(tool := importlib.util.module_from_spec(spec))


@pytest.fixture(scope="module")
def template():
    return tool.template()


@pytest.fixture(scope="module", params=sorted(FOLDER.glob("*.po")), ids=lambda file: file.stem)
def messages(request):
    return [message for message in read_catalogue(request.param) if message.id]


def test_a_catalogue_has_exactly_the_messages_of_the_source(messages, template):
    ours, wanted = ({(m.context, m.id) for m in each if m.id} for each in (messages, template))
    assert not ours ^ wanted, "Run python client/tools/update_catalogues.py"


def test_a_translation_has_the_placeholders_of_its_english(messages):
    faults = {key_of(m): placeholder_fault(m) for m in messages if is_translated(m)}
    assert {key: fault for key, fault in faults.items() if fault} == {}


def test_turkish_lacks_nothing_and_says_that_it_is_model_translated():
    turkish = read_catalogue(FOLDER / "tr.po")
    assert [key_of(m) for m in turkish if m.id and not is_translated(m)] == []
    assert "model-translated" in turkish.header_comment


def test_a_new_language_starts_with_every_message_and_its_own_plural_forms(template, tmp_path):
    tool.write(tool.update("pl", template), tmp_path / "pl.po")
    polish = read_catalogue(tmp_path / "pl.po")
    assert len(polish) == len(template)
    assert {m.string for m in polish if m.pluralizable} == {("", "", "")}


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ('gettext(f"{name} wins")', "a whole text"),
        ('gettext("Wins: " + name)', "a whole text"),
        ('gettext("Won" if won else "Lost")', "a whole text"),
        ('gettext("{name} wins", who=name)', "not the text's placeholders"),
        ('gettext("{share:.0%} won", share=share)', "a plain name"),
    ],
)
def test_a_call_that_cannot_be_translated_is_named(call, reason):
    with pytest.raises(ValueError, match=f"a.py:1: .*{reason}"):
        tool.message_of(ast.parse(call, mode="eval").body, "a.py")
