"""Turns poses that arrive unevenly into motion that is even.

The picture runs on the window's own clock, about two frames behind the newest pose, or further if
they come in bunches, and is drawn between two of them. It never runs backward, and never much
faster than life.
"""

from collections import deque
from statistics import median_low
from typing import NamedTuple

from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Frame
from playhall_client.base.easing import clamp

BEHIND = 2.2
"""In frames, at the moment that one arrives: 110 ms. One is needed to have something to move
toward, and the rest absorbs jitter."""
MOST_BEHIND = 10
"""Further behind than this and a bunch, after a stall, the picture cuts to the present."""
MOST_DRIFT = 0.05
"""How much faster or slower than life it may run, to get back to where it should be."""
_SMOOTHING = 0.08
_BUNCHES_KEPT = 5
_LARGEST_BUNCH = 8


class FramePair(NamedTuple):
    earlier: Frame
    later: Frame
    share: float
    """Of the way from the earlier to the later."""
    cut: bool
    """Whether this does not follow on from the last moment."""


class Playback:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=4 * MOST_BEHIND)
        self._cursor = 0.0
        """The frame number that is on show."""
        self._lag = BEHIND
        self._waiting = True
        """Whether it has run dry, and is letting frames gather."""
        self._waited = 0.0
        self._take: int | None = None
        self._fresh = 0
        """How many have come since the last picture."""
        self._bunches = deque([1] * _BUNCHES_KEPT, _BUNCHES_KEPT)
        self._extra = 0
        """How many more frames to keep in hand, because they come several at a time."""

    @property
    def buffered(self) -> float:
        """The seconds of motion that are in hand."""
        return (self._frames[-1].number - self._cursor) * FRAME_SECONDS if self._frames else 0.0

    def add(self, frame: Frame) -> None:
        if self._frames and frame.number <= self._frames[-1].number:
            if frame.number == self._frames[-1].number:
                return
            self._frames.clear()  # The server has gone back, as after a restart.
        if not self._frames:
            self._cut_to(frame.number)
        self._frames.append(frame)
        self._fresh += 1

    def advance(self, dt: float) -> FramePair | None:
        """Call once for each frame that is drawn. `None` until the first pose has come."""
        frames = self._frames
        if not frames:
            return None
        if self._fresh:
            self._note_arrival()
        newest, behind = frames[-1].number, BEHIND + self._extra
        if newest - self._cursor > MOST_BEHIND + self._extra:
            self._cut_to(max(frames[0].number, newest - behind))
        if self._waiting and newest > self._cursor:
            self._waited += dt / FRAME_SECONDS
            self._waiting = self._waited < BEHIND - 1 and newest - self._cursor < behind
        elif not self._waiting:
            rate = 1 + clamp(0.05 * (self._lag - BEHIND), -MOST_DRIFT, MOST_DRIFT)
            self._cursor += rate * dt / FRAME_SECONDS
            if self._cursor >= newest:
                self._cursor, self._waiting, self._waited = newest, True, 0.0
        while len(frames) > 1 and frames[1].number <= self._cursor:
            frames.popleft()
        return self._moment()

    def _note_arrival(self) -> None:
        """A server sends a crowd its frames in bunches. The median tells that from one stall."""
        self._bunches.append(min(self._fresh, _LARGEST_BUNCH))
        self._extra = median_low(self._bunches) - 1
        if not self._waiting:
            lag = self._frames[-1].number - self._cursor - self._extra
            self._lag += (lag - self._lag) * _SMOOTHING * self._bunches[-1]
        self._fresh = 0

    def _cut_to(self, cursor: float) -> None:
        self._cursor, self._lag, self._take = cursor, BEHIND, None
        self._waiting, self._waited = True, 0.0

    def _moment(self) -> FramePair:
        earlier = self._frames[0]
        later = self._frames[1] if len(self._frames) > 1 else earlier
        cut, self._take = earlier.take != self._take, earlier.take
        if later is earlier or later.take != earlier.take:
            return FramePair(earlier, earlier, 0.0, cut)
        return FramePair(
            earlier, later, (self._cursor - earlier.number) / (later.number - earlier.number), cut
        )
