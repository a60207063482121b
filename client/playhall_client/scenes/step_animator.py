"""Shows a turn-based game's steps one after another, slowly enough to follow.

A step may have a build-up: an animation, such as rolling dice, that plays before the step's state
is shown. The step's events are then kept for a short time, so that a scene can draw their effects.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

S = TypeVar("S")
E = TypeVar("E")

RECENT_SECONDS = 1.3
"""How long an event stays in `Director.moments` after its step is shown."""


@dataclass
class RecentEvent(Generic[E]):
    """An `event` that has just been shown, with its `age` in seconds."""

    event: E
    age: float = 0.0


@dataclass
class BuildUp(Generic[E]):
    """The animation of a step's first `event`, which plays for `seconds` before it is shown."""

    event: E
    seconds: float
    age: float = 0.0
    """The seconds since it began. This keeps counting after the build-up is over."""
    follows: float | None = None
    """The age of the previous build-up when this one began, if there was one."""

    @property
    def over(self) -> bool:
        """Whether it has played to its end."""
        return self.age >= self.seconds

    @property
    def progress(self) -> float:
        """How far it has played, from 0 to 1."""
        return min(self.age / self.seconds, 1.0)


class Director(Generic[S, E]):
    """A step animator: a queue of steps, each of which is shown when its build-up is over.

    `S` and `E` are whatever types the scene keeps its states and its events in.
    """

    def __init__(self, state: S, suspense: Callable[[E], float], most_behind: int = 24) -> None:
        """Start by showing `state`.

        `suspense` returns the seconds of build-up for a step, given its first event. If more than
        `most_behind` steps would be queued, the director skips to the newest.
        """
        self.shown = state
        """The state to draw."""
        self.moments: list[RecentEvent[E]] = []
        """The events that were shown in the last 1.3 seconds (`RECENT_SECONDS`)."""
        self.latest: BuildUp[E] | None = None
        """The build-up that is playing, or else the last one that played."""
        self._build_up_seconds = suspense
        self._max_queued = most_behind
        self._queue: deque[tuple[Sequence[E], S, int]] = deque()
        self._building = False

    @property
    def caught_up(self) -> bool:
        """Whether no step is queued."""
        return not self._queue

    @property
    def settled(self) -> bool:
        """Whether no step is queued and no event is recent."""
        return not self._queue and not self.moments

    @property
    def unshown_step(self) -> float:
        """The number of the first step not yet shown, or infinity. The log hides it until then."""
        return self._queue[0][2] if self._queue else math.inf

    def jump(self, state: S) -> None:
        """Show `state` at once, and drop every queued step and animation."""
        self.shown, self.moments, self.latest, self._building = state, [], None, False
        self._queue.clear()

    def add(self, events: Sequence[E], state: S, step: int = 0) -> None:
        """Queue a step's events and the state after them."""
        if len(self._queue) >= self._max_queued:
            self.jump(state)
        else:
            self._queue.append((events, state, step))

    def advance(self, dt: float, hurry: float = 1.0) -> None:
        """Move on by `dt` seconds. A build-up plays `hurry` times as fast as normal."""
        for recent in self.moments:
            recent.age += dt
        self.moments = [recent for recent in self.moments if recent.age < RECENT_SECONDS]
        if self.latest:
            self.latest.age += dt * (hurry if self._building else 1)
        while self._queue and self._ready(self._queue[0][0]):
            events, self.shown, _ = self._queue.popleft()
            self.moments += map(RecentEvent, events)

    @property
    def behind(self) -> int:
        """The number of queued build-ups, including the one that is playing."""
        return sum(
            bool(events and self._build_up_seconds(events[0])) for events, _, _ in self._queue
        )

    def _ready(self, events: Sequence[E]) -> bool:
        """Return whether this step can be shown. The first call starts its build-up, if any."""
        if not (self._building and self.latest):
            if not (seconds := self._build_up_seconds(events[0]) if events else 0):
                return True
            self.latest = BuildUp(
                events[0], seconds, follows=self.latest.age if self.latest else None
            )
        self._building = not self.latest.over
        return self.latest.over
