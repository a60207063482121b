"""Plays a turn-based game's steps at a pace that the eye can follow.

A step may have a build-up, such as dice that tumble. The state after it is shown only once that is
over, and its events then linger for a while, to be drawn as traces.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

S = TypeVar("S")
E = TypeVar("E")

MOMENT_SECONDS = 1.3


@dataclass
class RecentEvent(Generic[E]):
    event: E
    age: float = 0.0


@dataclass
class BuildUp(Generic[E]):
    event: E
    seconds: float
    age: float = 0.0
    """It goes on after the build-up is over."""
    follows: float | None = None
    """The age of the one before, when this began."""

    @property
    def over(self) -> bool:
        return self.age >= self.seconds

    @property
    def progress(self) -> float:
        return min(self.age / self.seconds, 1.0)


class Director(Generic[S, E]):
    def __init__(self, state: S, suspense: Callable[[E], float], most_behind: int = 24) -> None:
        """`suspense` gives the seconds of build-up for a step, from its first event. A window that
        is more than `most_behind` steps behind skips to the present."""
        self.shown = state
        self.moments: list[RecentEvent[E]] = []
        self.latest: BuildUp[E] | None = None
        self._suspense = suspense
        self._most_behind = most_behind
        self._waiting: deque[tuple[Sequence[E], S, int]] = deque()
        self._building = False

    @property
    def caught_up(self) -> bool:
        return not self._waiting

    @property
    def settled(self) -> bool:
        return not self._waiting and not self.moments

    @property
    def unshown_step(self) -> float:
        """The first step that the log must not give away yet."""
        return self._waiting[0][2] if self._waiting else math.inf

    def jump(self, state: S) -> None:
        self.shown, self.moments, self.latest, self._building = state, [], None, False
        self._waiting.clear()

    def add(self, events: Sequence[E], state: S, step: int = 0) -> None:
        if len(self._waiting) >= self._most_behind:
            self.jump(state)
        else:
            self._waiting.append((events, state, step))

    def advance(self, dt: float, hurry: float = 1.0) -> None:
        for moment in self.moments:
            moment.age += dt
        self.moments = [moment for moment in self.moments if moment.age < MOMENT_SECONDS]
        if self.latest:
            self.latest.age += dt * (hurry if self._building else 1)
        while self._waiting and self._ready(self._waiting[0][0]):
            events, self.shown, _ = self._waiting.popleft()
            self.moments += map(RecentEvent, events)

    @property
    def behind(self) -> int:
        """How many build-ups are waiting, the present one included."""
        return sum(bool(events and self._suspense(events[0])) for events, _, _ in self._waiting)

    def _ready(self, events: Sequence[E]) -> bool:
        """Starts the step's build-up, if it has one, on the first call."""
        if not (self._building and self.latest):
            if not (seconds := self._suspense(events[0]) if events else 0):
                return True
            self.latest = BuildUp(
                events[0], seconds, follows=self.latest.age if self.latest else None
            )
        self._building = not self.latest.over
        return self.latest.over
