"""A replay laid out in time, and turned back into the messages that a server would send."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import Any

from playhall.game import BEAT_SECONDS, AnyGame
from playhall.protocol.messages import Frame, Snapshot, Update
from playhall.replay import Replay

RECENT_STEPS = 40
"""How many earlier steps supply events to a snapshot."""
_ROUNDING_MARGIN = 1e-6


class Timeline:
    """A position is a number of seconds from the start, at normal speed."""

    def __init__(self, replay: Replay, game: AnyGame, room: str = "") -> None:
        """The messages are addressed to `room`. An altered replay can make this raise anything."""
        self.replay, self._game, self._room = replay, game, room
        self.times = self._step_times()
        """The position of each step."""
        self.length = max(self.times[-1], len(replay.poses) * (game.tick_seconds or 0), 1e-3)

    def step_at(self, position: float) -> int:
        return max(bisect_right(self.times, position + _ROUNDING_MARGIN) - 1, 0)

    def locate(self, step: int, seconds: float) -> tuple[int, float]:
        """Return the step and the position that come this long after a step, or else the end."""
        step = min(step, len(self.times) - 1)
        position = min(self.times[step] + seconds, self.length)
        return self.step_at(position) if seconds else step, position

    def update(self, step: int) -> Update:
        return self._message(Update, step)

    def snapshot(self, step: int) -> Update:
        recent = self.replay.steps[max(step - RECENT_STEPS, 0) : step + 1]
        events = [event for record in recent for event in record.events]
        return replace(self._message(Snapshot, step, serials=[]), events=events)

    def frame(self, position: float, number: int) -> Frame | None:
        """Return the pose at a position, or `None` if the replay has no poses."""
        if not ((poses := self.replay.poses) and self._game.tick_seconds):
            return None
        tick = round(position / self._game.tick_seconds)
        record = poses[max(bisect_right(poses, tick, key=lambda pose: pose.tick) - 1, 0)]
        return Frame(self._room, 1, number, *record)

    def _step_times(self) -> list[float]:
        steps, tick_seconds = self.replay.steps, self._game.tick_seconds
        if tick_seconds:
            owner_actions = accumulate(s.seat is None and s.action is not None for s in steps)
            # Without poses, each of the owner's actions adds a pause, so that it can be seen.
            pause = 0 if self.replay.poses else BEAT_SECONDS
            return [
                step.tick * tick_seconds + count * pause
                for step, count in zip(steps, owner_actions, strict=True)
            ]
        waits = (BEAT_SECONDS * (self._game.beats(step.events) or 1) for step in steps[:-1])
        return list(accumulate(waits, initial=0.0))

    def _message(self, kind: type[Update], step: int, **extra: Any) -> Update:
        record = self.replay.steps[step]
        return kind(
            room=self._room, match=1, step=step, tick=record.tick, turn=record.turn,
            seat=record.seat, events=record.events, view=record.view, to_move=record.to_move,
            legal=[], out=record.out, clock=None, result=record.result, secret=None, **extra,
        )  # fmt: skip
