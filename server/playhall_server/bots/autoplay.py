"""Plays a match that has no people to its end, at full speed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from playhall.match import Match, Step
from playhall.replay import Header, PoseRecord, Replay, StepRecord


@dataclass
class Transcript:
    """A match's steps and poses, as a replay holds them."""

    steps: list[StepRecord] = field(default_factory=list)
    poses: list[PoseRecord] = field(default_factory=list)

    def replay(self, header: Header, secret: bytes) -> Replay:
        return Replay(header=header, steps=self.steps, poses=self.poses, secret=secret)


def play_out(match: Match, move: Callable[[int], Step], *, record: bool) -> Transcript:
    """Run the ticks, and call `move` with each seat that is to move, until there is a result."""
    transcript, step = Transcript([StepRecord.of(match)] if record else []), None
    while True:
        if record and (pose := match.game.pose(match.state)):
            transcript.poses.append(PoseRecord(match.ticks, *pose))
        if record and step:
            transcript.steps.append(StepRecord.of(match, step))
        if match.result:
            return transcript
        seat = match.to_move
        step = match.tick() if seat is None else move(seat)
