"""A jitter buffer that turns poses which arrive unevenly into smooth motion.

Playback runs on the window's own clock, about two frames behind the newest pose, or further if
poses arrive in batches, and interpolates between two of them. It never runs backward, and never
much faster than real time.
"""

from collections import deque
from statistics import median_low
from typing import NamedTuple

from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Frame
from playhall_client.base.easing import clamp

TARGET_LAG = 2.2
"""The target lag in frames, measured when a frame arrives: 110 ms. One frame is needed to
interpolate toward, and the rest absorbs jitter."""
MAX_LAG = 10
"""If a stall leaves playback more than this many frames, plus one batch, behind, it skips ahead."""
MAX_DRIFT = 0.05
"""The fraction by which playback may run fast or slow to return to the target lag."""
_SMOOTHING = 0.08
_BATCHES_KEPT = 5
_MAX_BATCH = 8


class FramePair(NamedTuple):
    """The two frames between which to interpolate: `earlier` and `later`."""

    earlier: Frame
    later: Frame
    share: float
    """The fraction of the way from the earlier frame to the later one."""
    cut: bool
    """Whether the motion jumps here, and so does not continue from the previous pair."""


class Playback:
    """An interpolator for streamed poses. `add` each as it arrives, and `advance` to draw."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=4 * MAX_LAG)
        self._cursor = 0.0
        """The frame number that is being shown, with a fraction."""
        self._lag = TARGET_LAG
        self._refilling = True
        """Whether the buffer has run empty, and playback is paused while it refills."""
        self._waited = 0.0
        self._segment: int | None = None
        self._arrived = 0
        """The number of frames that have arrived since the last `advance`."""
        self._batch_sizes = deque([1] * _BATCHES_KEPT, _BATCHES_KEPT)
        self._extra = 0
        """The number of extra frames to buffer because they arrive several at a time."""

    @property
    def buffered(self) -> float:
        """The seconds of motion that are buffered and not yet shown."""
        return (self._frames[-1].number - self._cursor) * FRAME_SECONDS if self._frames else 0.0

    def add(self, frame: Frame) -> None:
        """Buffer a frame. Call it from `Scene.see`."""
        if self._frames and frame.number <= self._frames[-1].number:
            if frame.number == self._frames[-1].number:
                return
            self._frames.clear()  # The server has rewound, as it does after a restart.
        if not self._frames:
            self._cut_to(frame.number)
        self._frames.append(frame)
        self._arrived += 1

    def advance(self, dt: float) -> FramePair | None:
        """Move on by `dt` seconds and return what to draw, or `None` before the first pose.

        Call it once for each frame that is drawn.
        """
        frames = self._frames
        if not frames:
            return None
        if self._arrived:
            self._note_arrival()
        newest, target_lag = frames[-1].number, TARGET_LAG + self._extra
        if newest - self._cursor > MAX_LAG + self._extra:
            self._cut_to(max(frames[0].number, newest - target_lag))
        if self._refilling and newest > self._cursor:
            self._waited += dt / FRAME_SECONDS
            self._refilling = self._waited < TARGET_LAG - 1 and newest - self._cursor < target_lag
        elif not self._refilling:
            rate = 1 + clamp(0.05 * (self._lag - TARGET_LAG), -MAX_DRIFT, MAX_DRIFT)
            self._cursor += rate * dt / FRAME_SECONDS
            if self._cursor >= newest:
                self._cursor, self._refilling, self._waited = newest, True, 0.0
        while len(frames) > 1 and frames[1].number <= self._cursor:
            frames.popleft()
        return self._current_pair()

    def _note_arrival(self) -> None:
        """Update the estimates of the batch size and the lag.

        A server sends frames in batches to a large audience. Taking the median tells regular
        batches from a single stall.
        """
        self._batch_sizes.append(min(self._arrived, _MAX_BATCH))
        self._extra = median_low(self._batch_sizes) - 1
        if not self._refilling:
            lag = self._frames[-1].number - self._cursor - self._extra
            self._lag += (lag - self._lag) * _SMOOTHING * self._batch_sizes[-1]
        self._arrived = 0

    def _cut_to(self, cursor: float) -> None:
        self._cursor, self._lag, self._segment = cursor, TARGET_LAG, None
        self._refilling, self._waited = True, 0.0

    def _current_pair(self) -> FramePair:
        earlier = self._frames[0]
        later = self._frames[1] if len(self._frames) > 1 else earlier
        cut, self._segment = earlier.take != self._segment, earlier.take
        if later is earlier or later.take != earlier.take:
            return FramePair(earlier, earlier, 0.0, cut)
        return FramePair(
            earlier, later, (self._cursor - earlier.number) / (later.number - earlier.number), cut
        )
