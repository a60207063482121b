"""Inputs with which fuzzing once broke a parser."""

import msgpack
import pytest

from playhall.replay import StepRecord
from tests.fuzz.targets import bot_line, recording, review


def test_a_bot_may_write_a_direction_as_an_integer_of_more_than_64_bits():
    assert bot_line.read(b'{"type": "shoot", "dx": 100000000000000000000, "dy": 0}\n')


def test_a_record_with_an_empty_run_of_poses_is_unreadable():
    *others, _ = msgpack.unpackb(recording.seeds()[0])
    assert not recording.read(msgpack.packb([*others, [[[], [], b""]]]))


@pytest.mark.parametrize("winner", [2, -1, 0.5, "Ada"])
def test_a_replay_whose_winner_is_not_in_it_has_no_review(winner):
    replay = msgpack.unpackb(review.seeds()[0])
    replay["steps"][-1][StepRecord._fields.index("result")]["winner"] = winner
    assert not review.read(msgpack.packb(replay))


def test_a_position_of_atwar_with_countless_seats_is_refused_at_once():
    replay = msgpack.unpackb(review.seeds()[1])
    assert (replay["header"]["game"], replay["header"]["continues"]) == ("atwar", "0")
    replay["steps"][0][StepRecord._fields.index("view")]["seats"] = 2**63 - 1
    assert not review.read(msgpack.packb(replay))


def test_a_replay_whose_action_holds_bytes_has_no_review():
    replay = msgpack.unpackb(review.seeds()[0])
    replay["steps"][1][StepRecord._fields.index("action")]["territory"] = b""
    assert not review.read(msgpack.packb(replay))


def test_a_replay_whose_ball_is_far_off_the_pitch_has_no_review():
    replay = msgpack.unpackb(review.seeds()[4])
    replay["steps"][1][StepRecord._fields.index("view")]["ball"][0] = -(2**63)
    replay["steps"][1][StepRecord._fields.index("turn")] = 0
    assert not review.read(msgpack.packb(replay))


def test_a_replay_whose_id_holds_a_zero_byte_cannot_be_played_on():
    replay = msgpack.unpackb(review.seeds()[0])
    replay["header"]["id"] = "\0"
    assert not review.read(msgpack.packb(replay))
