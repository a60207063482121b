"""Shows a goal again in slow motion, from the poses just before it, while the players walk back."""

from bisect import bisect_right
from collections import deque
from typing import NamedTuple

from playhall.games.nations.engine.play import CELEBRATION_TICKS, REPLAY_TICKS
from playhall.games.nations.pose import Movements, Picture, unpack, unpack_movements
from playhall.protocol.messages import Frame

SPEED = 0.5
TICKS_AFTER_GOAL = 7
"""The replay ends this long after the ball crossed the line."""
_FRAMES_KEPT = 2 * (CELEBRATION_TICKS + REPLAY_TICKS)


class Moment(NamedTuple):
    """Everything that is needed to draw the pitch at one time."""

    ticks: float
    picture: Picture
    movements: Movements

    @classmethod
    def between(cls, earlier: Frame, later: Frame, share: float) -> "Moment":
        since = (later.tick - earlier.tick) * share
        picture = unpack(earlier.data, later.data, share)
        return cls(earlier.tick + since, picture, unpack_movements(earlier.data, since))


class GoalReplay:
    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=_FRAMES_KEPT)
        self._goal_tick: int | None = None

    def see(self, frame: Frame) -> None:
        if self._recent and frame.tick < self._recent[-1].tick:  # A restart has rewound the match.
            self._recent.clear()
        self._recent.append(frame)

    def goal_at(self, tick: int) -> None:
        self._goal_tick = tick

    def moment(self, ticks: float) -> Moment | None:
        """Return what the replay shows at this time of the match, or `None` if there is none."""
        if self._goal_tick is None:
            return None
        ticks_left = self._goal_tick + CELEBRATION_TICKS + REPLAY_TICKS - ticks
        if not 0 < ticks_left <= REPLAY_TICKS:
            return None
        shown = self._goal_tick + TICKS_AFTER_GOAL - SPEED * ticks_left
        index = bisect_right(self._recent, shown, key=lambda frame: frame.tick)
        if not 0 < index < len(self._recent):  # This window came too late to have seen it.
            return None
        earlier, later = self._recent[index - 1], self._recent[index]
        return Moment.between(earlier, later, (shown - earlier.tick) / (later.tick - earlier.tick))
