"""A recording comes back from its compressed forms byte for byte."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhall.replay import PoseRecord, Replay
from playhall_server.runtime.storage import replays
from playhall_server.runtime.storage.replays import ReplayCache, ReplayKey
from playhall_server.store.recording import (
    UNREADABLE,
    EntryWriter,
    Record,
    pack_record,
    read_entries,
)
from tests.server.test_storage import FIXTURES

POSES = st.builds(PoseRecord, st.integers(0, 1 << 40), st.integers(0, 9), st.binary(max_size=4))


def compressed(entries):
    writer = EntryWriter()
    for number, (step, progress) in enumerate(entries):
        writer.compress(number, b"a step that was rolled back", b"")
        yield writer.compress(number, step, progress)
        writer.advance()


@given(st.lists(st.binary(), min_size=1), st.lists(POSES), st.binary())
def test_a_record_holds_any_steps_poses_and_state(steps, poses, state):
    record = Record(pack_record(steps, poses, state))
    assert (list(record.steps()), record.poses(), record.state()) == (steps, poses, state)
    assert record.step_count == len(steps)


@given(st.lists(st.tuples(st.binary(), st.binary())))
def test_entries_hold_any_step_and_progress(entries):
    assert list(read_entries(compressed(entries))) == entries


@pytest.mark.parametrize("size", [1000, 100_000])
def test_a_small_change_to_a_state_makes_a_small_entry(size):
    state = random.Random(0).randbytes(size)
    _, second = compressed([(state, b""), (b"Saved. " + state, b"")])
    assert len(second) < 100


def test_a_missing_entry_is_noticed():
    rng = random.Random(0)
    parts = [rng.randbytes(200) for _ in range(4)]
    first, _, third = compressed([(parts[n] + parts[n + 1], b"") for n in range(3)])
    with pytest.raises(UNREADABLE):
        list(read_entries([first, third]))


def test_footballs_poses_take_under_a_third_of_their_bytes():
    poses = Replay.read(FIXTURES / "nations.playhall").poses
    assert len(pack_record([b"step"], poses, b"")) < sum(len(pose.data) for pose in poses) / 3


def test_the_cache_of_replays_drops_the_least_recently_used_but_keeps_the_last(monkeypatch):
    monkeypatch.setattr(replays, "CACHE_BYTES", 25)
    cache, (a, b, c, d) = ReplayCache(), (ReplayKey(match, None) for match in "abcd")
    cache.add(a, bytes(10), now=0)
    cache.add(b, bytes(10), now=0)
    cache.get(a, now=0)
    cache.add(c, bytes(10), now=0)
    assert [bool(cache.get(key, now=0)) for key in (a, b, c)] == [True, False, True]
    cache.add(d, bytes(99), now=0)
    assert (cache.size, cache.get(d, now=0)) == (99, bytes(99))


def test_the_cache_of_replays_drops_those_that_were_not_asked_for_in_two_minutes():
    cache, (a, b, c) = ReplayCache(), (ReplayKey(match, None) for match in "abc")
    cache.add(a, bytes(1), now=0)
    cache.add(b, bytes(2), now=0)
    cache.get(a, now=1)
    cache.add(c, bytes(4), now=120)
    assert [bool(cache.get(key, now=120)) for key in (a, b, c)] == [True, False, True]
    assert cache.size == 5
