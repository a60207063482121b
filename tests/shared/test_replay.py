import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgpack
import pytest
from pydantic import ValidationError

from playhall import PlayhallError, Replay, catalog
from playhall.games.atwar import AtWar
from playhall.verify import verify
from tests.support.matches import football_replay
from tests.support.processes import playhall

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
HEAD = b"PLAYHALL\x00\x01"


def fixture(game="atwar"):
    return Replay.read(FIXTURES / f"{game}.playhall")


@cache
def football():
    return football_replay(1)


def with_step(replay, number, **changes):
    steps = list(replay.steps)
    steps[number] = steps[number]._replace(**changes)
    return replace(replay, steps=steps)


@pytest.mark.parametrize("game", catalog.games())
def test_a_replay_of_format_1_opens_and_verifies(game):
    replay = fixture(game)
    verdict = verify(replay)
    if game in ("nations", "multiverse"):  # Their rules have changed since.
        assert (verdict.status, "version 1 " in verdict.message) == ("unchecked", True)
    else:
        assert verdict.status == ("verified" if replay.header.levels else "consistent")
    assert Replay.from_bytes(replay.to_bytes()) == replay


def test_the_first_step_that_differs_is_named():
    replay = fixture()
    number, entry = next(
        (n, e) for n, e in enumerate(replay.steps) if e.events and "attack" in e.events[0]
    )
    loaded = [{**entry.events[0], "attack": [7]}, *entry.events[1:]]
    for changes in (
        {"events": loaded},
        {"view": {}},
        {"seat": 5},
        {"action": {"type": "x"}},
        {"action": None},
    ):
        assert verify(with_step(replay, number, **changes)).message.startswith(
            f"Step {number} differs"
        )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda r: replace(r, secret=bytes(32)), "not the one committed to"),
        (lambda r: replace(r, header=replace(r.header, names=[])), "names do not match"),
        (lambda r: replace(r, secret=None), "secret is missing"),
        (lambda r: replace(r, steps=r.steps[:9]), "after 8 are missing"),
        (lambda r: replace(r, steps=r.steps + r.steps[-1:]), "over"),
        (
            lambda r: replace(r, poses=[p._replace(data=bytes(82)) for p in r.poses]),
            "pose at tick 1 ",
        ),
        (lambda r: with_step(r, 1, tick=10**12), "Step 1 differs"),
    ],
)
def test_any_other_alteration_fails(change, words):
    verdict = verify(change(football()))
    assert (verdict.status, words in verdict.message) == ("failed", True), verdict


def test_another_version_of_the_rules_is_said_so_and_is_no_mismatch():
    verdict = verify(fixture(), type("Newer", (AtWar,), {"version": 2})())
    assert (verdict.status, "version 1" in verdict.message) == ("unchecked", True)


def test_luck_is_what_was_expected_against_what_came():
    roll = {"type": "rolled", "seat": 0, "defender": 2, "attack": [6], "defence": [1]}
    luck = AtWar().luck(roll | {"attacker_lost": 0, "defender_lost": 1})
    assert luck == [(0, pytest.approx(15 / 36), 1), (2, pytest.approx(21 / 36), 0)]


def flipped(data):
    return data[:500] + bytes([data[500] ^ 1]) + data[501:]


@pytest.mark.parametrize(
    ("command", "spoil", "words"),
    [
        ("verify", lambda data: data[:-40], "cut short"),
        ("replay", flipped, "altered"),
        ("verify", lambda data: data + b"x", "follows its end"),
        ("verify", lambda data: HEAD + zlib.compress(bytes(65 << 20), 1), "at most 64 MiB"),
        ("replay", lambda data: b"\x89PNG" + data, "not a Playhall replay"),
        ("verify", lambda data: b"", "not a Playhall replay"),
        ("verify", lambda data: HEAD + zlib.compress(msgpack.packb({})), "header is missing"),
        ("replay", lambda data: b"PLAYHALL\x00\x02" + data[10:], "replay format 2"),
        (
            "replay",
            lambda data: with_step(Replay.from_bytes(data), 3, view={}).to_bytes(),
            "Step 3 differs",
        ),
    ],
)
def test_a_bad_file_gets_one_line_and_status_1_and_is_left_as_it_was(
    tmp_path, command, spoil, words
):
    data = spoil((FIXTURES / "atwar.playhall").read_bytes())
    (path := tmp_path / "bad.playhall").write_bytes(data)
    done = playhall(command, path)
    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (1, 1, True), (
        done.stderr
    )
    assert path.read_bytes() == data


@pytest.mark.parametrize("game", ["kale", "nations"])
def test_match_saves_replays_that_verify(tmp_path, game):
    playhall("match", game, "--seed", 5, "--save", tmp_path / "new")
    done = playhall("verify", tmp_path / "new" / f"{game}-seed5.playhall")
    assert (done.returncode, done.stdout.split()[0]) == (0, "Consistent.")


def test_a_small_file_cannot_fill_the_memory_with_empty_lists(monkeypatch):
    monkeypatch.setattr("playhall.replay.MAX_COLLECTIONS", 1000)
    with pytest.raises(PlayhallError, match="more lists and maps"):
        Replay.from_bytes(b"PLAYHALL\x00\x01" + zlib.compress(b"\xdc\x10\x00" + b"\x90" * 4096))


MANY = 100_000
BAD_KEYS = {b"\xff" + number.to_bytes(3): 0 for number in range(MANY)}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["steps"], [0] * MANY),
        (["poses"], [0] * MANY),
        (["steps", 0], [0] * MANY),
        (["steps", 0], BAD_KEYS),
        (["steps", 0, 5], [0] * MANY),
        (["steps", 0, 5], [BAD_KEYS]),
        (["steps", 0, 6], BAD_KEYS),
        (["steps", 0, 8], [""] * MANY),
        (["header", "names"], [0] * MANY),
        (["header", "levels"], [0] * MANY),
        (["header", "options"], BAD_KEYS),
        (["header", "seal", "shares"], [0] * MANY),
    ],
    ids=lambda each: str(each)[:30],
)
def test_many_bad_items_make_only_a_few_errors(path, value):
    part = whole = msgpack.unpackb(zlib.decompress(fixture().to_bytes()[len(HEAD) :]))
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(PlayhallError, match="altered") as caught:
        Replay.from_bytes(HEAD + zlib.compress(msgpack.packb(whole), 1))
    cause = caught.value.__context__
    assert not isinstance(cause, ValidationError) or cause.error_count() < 30


def test_a_list_of_eight_million_steps_is_refused_before_it_is_made():
    with pytest.raises(PlayhallError, match="a list is too long"):
        Replay.from_bytes(HEAD + zlib.compress(msgpack.packb({"steps": [0] * 8_000_000}), 1))
