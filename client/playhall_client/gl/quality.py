"""How much work a picture may take, and choosing that by how fast frames come."""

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
    """Of the scene, beside the window's. Panels and text are always sharp."""


_LADDER = (
    Quality("high", samples=4, shadow_size=2048, soft_shadows=True),
    Quality("medium", samples=4),
    Quality("low"),
    Quality("plain", blur=False),
    Quality("coarse", blur=False, resolution=0.7),
    Quality("coarsest", shadow_size=512, blur=False, resolution=0.5),
)
QUALITIES = {quality.name: quality for quality in _LADDER}

SLOWEST_FRAME_SECONDS = 1 / 32
_TRIAL_SECONDS, _TRIAL_FRAMES = 1.0, 8
_EASY, _EASY_TRIALS, _SECOND_CHANCES = 0.85, 4, 4
"""It steps up again after so many trials with time to spare, but not so often that it flickers."""
_WORTH_IT = 0.93
"""A step down must shorten a frame to this share. On a 30 Hz display none will."""


class AutoQuality:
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
        self._easy_trials, self._second_chances = 0, _SECOND_CHANCES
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
        self._easy_trials = self._easy_trials + 1 if pace < _EASY * SLOWEST_FRAME_SECONDS else 0
        if self._easy_trials >= _EASY_TRIALS and self._rung > self._best and self._second_chances:
            self._rung, self._easy_trials = self._rung - 1, 0
            self._second_chances -= 1
        elif pace <= SLOWEST_FRAME_SECONDS:
            return
        elif self._rung < self._lowest:
            self._rung += 1
        elif self._lowest == len(_LADDER) - 1:
            as_good = (rung for rung, each in self._paces.items() if pace > _WORTH_IT * each)
            self._rung = self._lowest = min(as_good)
