"""Plays a match that has no people to its end, at full speed."""

from collections.abc import Callable
from dataclasses import dataclass, field

import msgpack

from playhall.lookahead import ticks_per_move
from playhall.match import Match, Step
from playhall.protocol.framing import pack
from playhall.replay import Header, PoseRecord, Replay, StepRecord


@dataclass
class Transcript:
    """A match's steps and poses, as a replay holds them."""

    steps: list[StepRecord] = field(default_factory=list)
    poses: list[PoseRecord] = field(default_factory=list)

    def replay(self, header: Header, secret: bytes) -> Replay:
        return Replay(header=header, steps=self.steps, poses=self.poses, secret=secret)


def play_out(
    match: Match,
    move: Callable[[int], Step],
    *,
    record: bool,
    hear: Callable[[Step], None] = lambda step: None,
) -> Transcript:
    """Run the ticks, and call `move` with each seat that is to move, until there is a result."""
    transcript, ticks_to_wait = Transcript([_record(match)] if record else []), 0

    def record_pose() -> None:
        if record and (pose := match.game.pose(match.state)):
            transcript.poses.append(PoseRecord(match.ticks, *pose))

    record_pose()
    while not match.result:
        if (seat := match.to_move) is None or ticks_to_wait > 0:
            step, ticks_to_wait = match.tick(), ticks_to_wait - 1
            record_pose()
        else:
            step, ticks_to_wait = move(seat), ticks_per_move(match.game)
        if step:
            hear(step)
            if record:
                transcript.steps.append(_record(match, step))
    return transcript


def _record(match: Match, step: Step | None = None) -> StepRecord:
    """A game's own view is copied, since it may share lists with the state, which will change."""
    record = StepRecord.of(match, step)
    return record if match.game.shows_its_state else StepRecord(*msgpack.unpackb(pack(record)))
