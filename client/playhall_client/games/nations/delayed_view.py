"""Delays the score and the feed to match the animation, which is a little behind the server."""

import math
from collections import deque

from playhall.game import Event
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import TEAM_SIZE, TICK
from playhall.games.nations.pose import Picture
from playhall.protocol.messages import Frame, Snapshot, Update
from playhall_client.games.nations.goal_replay import GoalReplay, Moment
from playhall_client.kit import Playback

_SLOW_FRAME_SECONDS = 0.2
_MAX_QUEUED = 64


class DelayedView:
    """The match as the window shows it: an interpolated pose, and the view of the same tick."""

    def __init__(self, update: Update) -> None:
        self.view = update.view
        self.live: Moment | None = None
        self.replayed: Moment | None = None
        """What is drawn in place of `live`, while a goal is shown again."""
        self.events: list[Event] = []
        """The events that the last call of `advance` reached."""
        self.ticks = float(update.tick)
        self.cut = True
        """Whether the pose has just jumped, and does not continue from the last one drawn."""
        self.since_cut = math.inf
        self.goal: Event | None = None
        self.since_goal = math.inf
        self.side_on_ball: int | None = None
        self._playback, self._replay = Playback(), GoalReplay()
        self._queue: deque[Update] = deque(maxlen=_MAX_QUEUED)

    @property
    def picture(self) -> Picture | None:
        return self.live.picture if self.live else None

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
        self._replay.see(frame)

    def advance(self, dt: float) -> None:
        self.since_goal, self.since_cut = self.since_goal + dt, self.since_cut + dt
        if pair := self._playback.advance(dt):
            earlier, later, share, self.cut = pair
            first, self.live = self.live is None, Moment.between(earlier, later, share)
            self.ticks, carrier = self.live.ticks, self.live.picture.carrier
            before, self.replayed = self.replayed, self._replay.moment(self.ticks)
            self.cut |= (before is None) != (self.replayed is None)
            # A slow window skips ahead in every frame, and could not show the fade anyway.
            if self.cut and not first and dt < _SLOW_FRAME_SECONDS:
                self.since_cut = 0.0
            if carrier != NOBODY:
                self.side_on_ball = carrier // TEAM_SIZE
        self.events = []
        # The final step does not wait for its pose, which the server may drop on a slow link.
        while self._queue and (self._queue[0].tick <= self.ticks or self._queue[0].result):
            update = self._queue.popleft()
            self.view = update.view
            for event in () if isinstance(update, Snapshot) else update.events:
                self.events.append(event)
                if event["type"] == "goal":
                    # A window that was minimised hears of old goals, and must not celebrate them.
                    self.goal, self.since_goal = event, max(self.ticks - update.tick, 0) * TICK
                    self._replay.goal_at(update.tick)
