"""Tests of the files in the client's home folder: the preferences and the tokens."""

import json
import shutil
import stat

import pytest

from playhall.protocol.address import Address
from playhall.remote import trust
from playhall_client.profile import tokens
from playhall_client.profile.preferences import Preferences
from tests.server.test_storage import FIXTURES


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_editors_save_it(file, encoding):
    file.write_bytes('{\r\n"Name": "Çağrı"\r\n}\r\n'.encode(encoding))
    preferences, fault = Preferences.load()
    assert (preferences.name, fault) == ("Çağrı", None)


def test_one_wrong_field_costs_only_that_field(file):
    file.write_text('{"name": "Ada", "volume": 11}')
    preferences, fault = Preferences.load()
    assert (preferences.name, preferences.volume, "volume" in fault) == ("Ada", 0.7, True)


@pytest.mark.parametrize("text", ['{"name": "Ada",', "[1]"])
def test_a_damaged_file_is_kept_aside(file, text):
    file.write_text(text)
    preferences, fault = Preferences.load()
    preferences.change(marks=True)
    assert "settings.faulty.json" in fault
    assert file.with_name("settings.faulty.json").read_text() == text


def test_saving_keeps_what_a_later_version_or_another_window_wrote(file):
    file.write_text('{"theme": "dawn"}')
    one, other = Preferences.load()[0], Preferences.load()[0]
    one.change(name="Ada")
    other.change(marks=True)
    assert (
        json.loads(file.read_text()).items()
        >= {"theme": "dawn", "name": "Ada", "marks": True}.items()
    )


def test_the_folder_of_format_1_is_read_whole(home):
    shutil.copytree(FIXTURES / "home", home)
    written, hall = (
        json.loads((home / "settings.json").read_text()),
        Address.parse("games.example.org"),
    )
    preferences, fault = Preferences.load()
    assert (preferences.model_dump(include=written.keys()), fault) == (written, None)
    assert not preferences.model_extra
    assert (tokens.recall(hall, "Çağrı"), trust.recall_hall(hall)) == ("a" * 43, "f" * 64)


def test_a_token_is_private_and_belongs_to_one_server_and_one_name(home):
    here = Address.parse("a:1/ROOM")
    tokens.remember(here, "Ada", "secret")
    assert [stat.S_IMODE(path.stat().st_mode) for path in home.rglob("*.json")] == [0o600]
    assert tokens.recall(Address.parse("A:1"), "ada") == "secret"
    for address, name in (("a:2", "Ada"), ("tcp://a:1", "Ada"), ("a:1", "Bo")):
        assert tokens.recall(Address.parse(address), name) is None
    tokens.rename("Ada", "Bo")
    assert tokens.recall(here, "Bo") == "secret"
