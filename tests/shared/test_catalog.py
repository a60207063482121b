import pytest

from playhall import Match, catalog
from playhall.dice import key_from_seed
from tests.support.halls import refused
from tests.support.toys import Clock


def test_an_unknown_game_or_option_points_to_the_nearest():
    with refused("unknown_game", "Did you mean 'atwar'?"):
        catalog.find_game("atwr")
    with refused("bad_option", "Did you mean 'limit'?"):
        catalog.find_game(" AtWar ").parse_options({"limt": True})
    with refused("bad_option", "limit: should be a valid boolean"):
        catalog.find_game("atwar").parse_options({"limit": "perhaps"})


def test_a_plug_in_that_fails_to_load_does_not_take_the_others(tmp_path, monkeypatch, caplog):
    package = tmp_path / "stranger-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: stranger\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(
        "[playhall.games]\nbroken = no_such_module:Game\nclock = tests.support.toys:Clock\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    found = catalog.games.__wrapped__()
    assert {"atwar", "clock"} <= found.keys() and "broken" not in found
    assert "no_such_module" in caplog.text


@pytest.fixture
def saved():
    return Match.start(Clock(), Clock().parse_options({}), 0, key_from_seed(0)).save()


def test_a_state_from_older_rules_is_upgraded_one_version_at_a_time(saved):
    class Newer(Clock):
        version = 3

        def upgrade(self, saved, version):
            return {"ticks": saved["ticks"] * 10 + version}

    assert Match.load(Newer(), saved, key_from_seed(0)).state.ticks == 12


def test_a_state_from_newer_rules_is_refused(saved):
    with refused("too_new", "Update Playhall"):
        Match.load(Clock(), {**saved, "version": 2}, key_from_seed(0))
