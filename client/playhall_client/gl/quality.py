"""How much work a picture may take, and choosing that by how fast frames come."""

from statistics import median
from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    samples: int = 0
    shadow_size: int = 1024
    soft_shadows: bool = False
    resolution: float = 1.0
    """Of the scene, beside the window's. Panels and text are always sharp."""


_LADDER = (
    Quality("high", samples=4, shadow_size=2048, soft_shadows=True),
    Quality("medium", samples=4),
    Quality("low"),
    Quality("lower", resolution=0.7),
    Quality("lowest", shadow_size=512, resolution=0.5),
)
QUALITIES = {quality.name: quality for quality in _LADDER}

SLOWEST_FRAME_SECONDS = 1 / 32
_TRIAL_SECONDS, _TRIAL_FRAMES = 1.0, 8
_WORTH_IT = 0.93
"""A step down must shorten a frame to this share. On a 30 Hz display none will."""


class Governor:
    """Steps down for as long as frames are slow, and stepping down helps."""

    def __init__(self, best: str) -> None:
        self._best = _LADDER.index(QUALITIES[best])
        self.start_again()

    @property
    def quality(self) -> Quality:
        return _LADDER[self._rung]

    def start_again(self) -> None:
        """There is another scene, or another size."""
        self._rung, self._lowest = self._best, len(_LADDER) - 1
        self._frames: list[float] = []
        self._paces: dict[int, float] = {}

    def time(self, seconds: float) -> None:
        """Take the time from one frame to the next, while something is moving."""
        frames = self._frames
        frames.append(seconds)
        if len(frames) < _TRIAL_FRAMES or sum(frames) < _TRIAL_SECONDS:
            return
        self._paces[self._rung] = pace = median(frames)
        frames.clear()
        if pace <= SLOWEST_FRAME_SECONDS:
            return
        if self._rung < self._lowest:
            self._rung += 1
        elif self._lowest == len(_LADDER) - 1:
            as_good = (rung for rung, each in self._paces.items() if pace > _WORTH_IT * each)
            self._rung = self._lowest = min(as_good)
