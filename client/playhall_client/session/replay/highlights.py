"""Plays only the biggest moments of a replay, one after another."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from playhall.replay import StepRecord
from playhall.review import Swing
from playhall_client.look import Cast
from playhall_client.session.replay.findings import HIGHLIGHTS, Findings
from playhall_client.session.replay.player import ReplayPlayer

LEAD_IN_SECONDS, LINGER_SECONDS = 2.0, 1.2
"""How much of a game of turns is shown before a moment, and once its last step has played."""
MOVE_SECONDS, CELEBRATION_SECONDS = 8.0, 2.5
"""How much is shown before and after a moment, such as a goal, in a game that streams poses."""
_LATE = 0.3
"""The seconds by which a guest who watches together may miss the start of a clip."""


class Clip(NamedTuple):
    """A moment, which runs from `step` to `last`, and the times between which it is shown."""

    step: int
    last: int
    start: float
    end: float

    @classmethod
    def around(cls, player: ReplayPlayer, step: int, last: int) -> "Clip":
        times = player.times
        if player.replay.poses:
            start, end = times[step] - MOVE_SECONDS, times[last] + CELEBRATION_SECONDS
        else:
            played = times[min(last + 1, len(times) - 1)]
            start, end = times[step] - LEAD_IN_SECONDS, played + LINGER_SECONDS
        return cls(step, last, max(start, 0.0), min(end, player.length))


def big_moments(player: ReplayPlayer, findings: Findings) -> list[Swing]:
    """Return the biggest swings, except those in which nobody acts and nothing is reported."""
    cast = Cast(player.replay.header.names)

    def eventful(step: StepRecord) -> bool:
        lines = (player.look.narrate(event, step.view, cast) for event in step.events)
        return bool(step.action) or any(lines)

    steps = player.replay.steps
    return [s for s in findings.biggest if s is findings.turning_point or eventful(steps[s.step])]


def find_clips(player: ReplayPlayer, findings: Findings | None) -> list[Clip]:
    """Return the review's biggest swings or, with no review, landmarks from all over the match."""
    if findings:
        return [
            Clip.around(player, swing.step, swing.last) for swing in big_moments(player, findings)
        ]
    steps = sorted({mark.step for mark in player.marks})
    if len(steps) > HIGHLIGHTS:
        steps = [steps[n * (len(steps) - 1) // (HIGHLIGHTS - 1)] for n in range(HIGHLIGHTS)]
    return [Clip.around(player, step, step) for step in steps]


class Highlights:
    """One run through some clips. Make it with `start` or `join`."""

    def __init__(
        self, player: ReplayPlayer, clips: Sequence[Clip], index: int, *, leads: bool
    ) -> None:
        self.clips, self.index = clips, index
        self._player, self._jumps, self._leads = player, player.jumps, leads

    @classmethod
    def start(cls, player: ReplayPlayer, clips: Sequence[Clip]) -> Self | None:
        """Play the clips from the first, if there are any."""
        if not clips:
            return None
        player.seek(clips[0].start)
        player.paused = False
        return cls(player, clips, 0, leads=True)

    @classmethod
    def join(cls, player: ReplayPlayer, clips: Sequence[Clip]) -> Self | None:
        """Follow the highlights of a room's owner, if the playhead is now at the start of a clip.

        Such a run only tracks which clip is showing. It never seeks, and ends where the owner's
        would seek to the next clip.
        """
        for index, clip in enumerate(clips):
            if not player.paused and abs(player.position - clip.start) < _LATE * player.speed:
                return cls(player, clips, index, leads=False)
        return None

    def advance(self) -> bool:
        """Go on to the next clip if this one is over, and return whether the run goes on.

        It ends, paused, after the last clip. It also ends when anything else moves the player.
        """
        player = self._player
        if player.jumps != self._jumps:
            return False
        if player.position < self.clips[self.index].end:
            return True
        if self.index + 1 == len(self.clips):
            player.paused |= self._leads
            return False
        self.index += 1
        if (start := self.clips[self.index].start) > player.position:
            if not self._leads:
                return False
            player.seek(start)
            self._jumps = player.jumps
        return True
