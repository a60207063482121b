import re
import tomllib
from pathlib import Path

import pytest

from playhall_server.config.settings import Settings
from playhall_server.config.sources import load_settings
from tests.support.halls import refused


@pytest.fixture
def file(tmp_path):
    return tmp_path / "hall.toml"


def test_a_flag_beats_the_environment_which_beats_the_file(file, monkeypatch):
    file.write_text("port = 1\nbot_delay = 1\nstand_in_after = 1\n")
    monkeypatch.setenv("PLAYHALL_PORT", "2")
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "2")
    settings = load_settings({"port": 3, "bot_delay": None}, file)
    assert (settings.port, settings.bot_delay, settings.stand_in_after) == (3, 2, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_editors_save_it(file, encoding):
    file.write_bytes("Bot-Delay\xa0=\xa02\r\nEXHIBITIONS = false\r\n".encode(encoding))
    settings = load_settings({}, file)
    assert (settings.bot_delay, settings.exhibitions) == (2, False)


def test_a_path_in_the_file_is_taken_from_the_files_folder(file):
    file.write_text("data = 'hall'\n")
    assert load_settings({}, file).data == file.parent / "hall"


def test_a_list_in_a_variable_has_commas_and_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("PLAYHALL_CREATORS", f"{'a' * 24}, {'b' * 24}")
    assert load_settings({}).creators == ["a" * 24, "b" * 24]
    monkeypatch.setenv("PLAYHALL_MAX_ROOMS", "many")
    with refused("bad_setting", "in PLAYHALL_MAX_ROOMS"):
        load_settings({})


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("bot_dely = 1", "bad_config", "Did you mean 'bot_delay'?"),
        ("port = ", "bad_config", "line 1"),
        ("port = 70000", "bad_setting", "port: should be less than 65536"),
        ("bot_delay = nan", "bad_setting", "bot_delay"),
        ("password = 1234", "bad_setting", "password: should be text: put it in quotes"),
        ("exhibitions = 'flase'", "bad_setting", "exhibitions: There is no value 'flase'. Did you"),
        ("log_format = 'jsn'", "bad_setting", "Did you mean 'json'?"),
        ("advertise = 'a b'", "bad_setting", "advertise: should be host or host:port"),
        ("creators = ['Ada']", "bad_setting", "'Ada' is not a player's id"),
        ('data = "C:\\temp\\new"', "bad_setting", "single quotes"),
        ("metrics_host = ''", "bad_setting", "metrics_host"),
        ("port = 1\nPORT = 2", "bad_config", "'port' is set twice"),
        ("[server]\nport = 1", "bad_config", "Remove [server]"),
        ("tls = False", "bad_config", "true and false in lower case"),
        ('data = "C:\\games"', "bad_config", "single quotes"),
        ("port = true", "bad_setting", "port: should be a number"),
        (
            "data = 'mysql://a:secret@b/c'",
            "bad_setting",
            "data: should be a folder, or a URL such as postgresql://",
        ),
    ],
)
def test_a_bad_setting_names_itself(file, text, code, words):
    file.write_text(text + "\n")
    with refused(code, words):
        load_settings({}, file)


def test_the_settings_of_format_1_are_all_taken():
    file = Path(__file__).parents[1] / "fixtures" / "format1" / "server.toml"
    assert load_settings({}, file).model_fields_set == tomllib.loads(file.read_text()).keys()


def test_the_example_file_has_every_setting_with_its_default(file, monkeypatch):
    monkeypatch.delenv("PLAYHALL_HOST")
    example = (Path(__file__).parents[2] / "deploy" / "playhall.toml").read_text()
    file.write_text(re.sub(r"(?m)^# ", "", example))
    assert load_settings({}, file).model_fields_set == Settings.model_fields.keys()
    file.write_text(re.sub(r"(?m)(?<!E\.g\.:\n)^# ", "", example))
    assert load_settings({}, file).model_dump() == Settings().model_dump()
