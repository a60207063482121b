"""AtWar Mini's replays, passed between the last release and today's rules."""

import pytest

from tests.support.processes import playhall


def record(folder, *flags, **variables):
    done = playhall("match", "atwar", "--seed", 3, "--save", folder, *flags, **variables)
    assert done.returncode == 0, done.stderr
    (file,) = folder.glob("*.playhall")
    return file


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_a_classic_match_of_either_version_verifies_on_the_other(release, tmp_path, seats):
    flags = ("--seats", ",".join(["normal"] * seats))
    old = record(tmp_path / "old", *flags, **release.variables)
    assert playhall("verify", old).returncode == 0
    new = record(tmp_path / "new", *flags)
    assert playhall("verify", new, **release.variables).returncode == 0


def test_a_fair_deal_verifies_today_and_the_release_does_not_call_it_altered(release, tmp_path):
    file = record(tmp_path, "--set", "fair_deal=true")
    assert playhall("verify", file).returncode == 0
    assert "It was played under version 2" in playhall("verify", file, **release.variables).stderr
