"""The rendering quality levels, and the automatic choice of one from frame times."""

from statistics import median
from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    samples: int = 0
    shadow_size: int = 1024
    soft_shadows: bool = False
    blur: bool = True
    """Whether glass blurs what is behind it."""
    resolution: float = 1.0
    """The scene's resolution relative to the window's. Panels and text are always sharp."""


_LEVELS = (
    Quality("high", samples=4, shadow_size=2048, soft_shadows=True),
    Quality("medium", samples=4),
    Quality("low"),
    Quality("plain", blur=False),
    Quality("coarse", blur=False, resolution=0.7),
    Quality("coarsest", shadow_size=512, blur=False, resolution=0.5),
)
QUALITIES = {quality.name: quality for quality in _LEVELS}

SLOWEST_FRAME_SECONDS = 1 / 32
_TRIAL_SECONDS, _TRIAL_FRAMES = 1.0, 8
"""Frames are judged in trials, each of which lasts at least this long and this many frames."""
_FAST_RATIO = 0.85
"""A trial is fast if its median frame takes less than this share of the limit."""
_FAST_TRIALS_TO_RAISE = 4
_MAX_RAISES = 4
"""The number of times that quality may rise again. The limit stops it from flickering."""
_WORTHWHILE_RATIO = 0.93
"""A lower level is worthwhile only if it cuts the frame time to this share. On a 30 Hz display,
none does."""


class AutoQuality:
    """A controller that lowers the quality when frames are slow, and raises it when they are fast.

    If even the lowest level is slow, it returns to the best level that was about as fast.
    """

    def __init__(self, best: str) -> None:
        self._best = _LEVELS.index(QUALITIES[best])
        self.reset()

    @property
    def quality(self) -> Quality:
        return _LEVELS[self._level]

    def reset(self) -> None:
        """Return to the best quality and clear the measurements, for a new scene or window size."""
        self._level, self._lowest = self._best, len(_LEVELS) - 1
        self._fast_trials, self._raises_left = 0, _MAX_RAISES
        self._frames: list[float] = []
        self._medians: dict[int, float] = {}

    def record_frame(self, seconds: float) -> None:
        """Record the time between two frames. Call this only while something is animating."""
        frames = self._frames
        frames.append(seconds)
        if len(frames) < _TRIAL_FRAMES or sum(frames) < _TRIAL_SECONDS:
            return
        self._medians[self._level] = frame_time = median(frames)
        frames.clear()
        fast = frame_time < _FAST_RATIO * SLOWEST_FRAME_SECONDS
        self._fast_trials = self._fast_trials + 1 if fast else 0
        if (
            self._fast_trials >= _FAST_TRIALS_TO_RAISE
            and self._level > self._best
            and self._raises_left
        ):
            self._level, self._fast_trials = self._level - 1, 0
            self._raises_left -= 1
        elif frame_time <= SLOWEST_FRAME_SECONDS:
            return
        elif self._level < self._lowest:
            self._level += 1
        elif self._lowest == len(_LEVELS) - 1:
            as_fast = (
                level
                for level, each in self._medians.items()
                if frame_time > _WORTHWHILE_RATIO * each
            )
            self._level = self._lowest = min(as_fast)
