"""Delays the score and the feed to match the animation, which is a little behind the server."""

import math
from collections import deque

from playhall.game import Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import TEAM_SIZE
from playhall.games.nations.pose import Picture, unpack
from playhall.protocol.messages import Frame, Snapshot, Update
from playhall_client.kit import Playback

_MAX_QUEUED = 64


class DelayedView:
    """The match as the window shows it: an interpolated pose, and the view of the same tick."""

    def __init__(self, update: Update) -> None:
        self.view = update.view
        self.picture: Picture | None = None
        self.ticks = float(update.tick)
        self.cut = True
        """Whether the pose has just jumped, and does not continue from the last one drawn."""
        self.since_cut = math.inf
        self.goal: Event | None = None
        self.since_goal = math.inf
        self.side_on_ball: int | None = None
        self._playback = Playback()
        self._queue: deque[Update] = deque(maxlen=_MAX_QUEUED)

    @property
    def caught_up(self) -> bool:
        return not self._queue

    @property
    def buffered(self) -> float:
        return self._playback.buffered

    def hear(self, update: Update) -> None:
        self._queue.append(update)

    def see(self, frame: Frame) -> None:
        self._playback.add(frame)

    def advance(self, dt: float) -> None:
        self.since_goal, self.since_cut = self.since_goal + dt, self.since_cut + dt
        if pair := self._playback.advance(dt):
            earlier, later, share, self.cut = pair
            if self.cut and self.picture:
                self.since_cut = 0.0
            self.picture = unpack(earlier.data, later.data, share)
            self.ticks = earlier.tick + (later.tick - earlier.tick) * share
            if self.picture.carrier != NOBODY:
                self.side_on_ball = self.picture.carrier // TEAM_SIZE
        # The final step does not wait for its pose, which the server may drop on a slow link.
        while self._queue and (self._queue[0].tick <= self.ticks or self._queue[0].result):
            update = self._queue.popleft()
            self.view = update.view
            for event in () if isinstance(update, Snapshot) else update.events:
                if event["type"] == "goal":
                    self.goal, self.since_goal = event, 0.0
