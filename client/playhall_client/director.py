"""Plays steps at a pace that the eye can follow. The board shows a roll before its outcome."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from playhall.game import Event
from playhall.games.atwar.model import AtWarEvent, Rolled, State

TUMBLE_SECONDS = 0.4
"""From the throw until the dice land."""
DICE_SECONDS = 2.6
MOMENT_SECONDS = 1.3
"""How long any other event leaves a trace on the board."""
MOST_BEHIND = 24
"""Steps. A window that is further behind than this skips to the present."""


@dataclass
class Moment:
    event: AtWarEvent
    age: float = 0.0


@dataclass
class Throw:
    roll: Rolled
    age: float = 0.0
    first: bool = True
    """Whether the dice were not on show already."""

    @property
    def landed(self) -> bool:
        return self.age >= TUMBLE_SECONDS


class Director:
    def __init__(self, state: State) -> None:
        self.shown = state
        self.moments: list[Moment] = []
        self.throw: Throw | None = None
        self._waiting: deque[tuple[Sequence[AtWarEvent], State]] = deque()
        self._tumbling = False

    @property
    def settled(self) -> bool:
        return not self._waiting and not self.moments

    def jump(self, state: State) -> None:
        self.shown, self.moments, self.throw, self._tumbling = state, [], None, False
        self._waiting.clear()

    def add(self, events: Sequence[Event], state: State) -> None:
        if len(self._waiting) >= MOST_BEHIND:
            self.jump(state)
        else:
            self._waiting.append((cast(Sequence[AtWarEvent], events), state))

    def advance(self, dt: float) -> None:
        for moment in self.moments:
            moment.age += dt
        self.moments = [moment for moment in self.moments if moment.age < MOMENT_SECONDS]
        if self.throw:
            self.throw.age += dt * max(1, len(self._waiting))  # It hurries to catch up.
            if self.throw.age > DICE_SECONDS and not self._tumbling:
                self.throw = None
        while self._waiting and self._dice_have_landed(self._waiting[0][0]):
            events, self.shown = self._waiting.popleft()
            self.moments += map(Moment, events)

    def _dice_have_landed(self, events: Sequence[AtWarEvent]) -> bool:
        """Throws the step's dice, if it has any, on the first call."""
        if not events or events[0]["type"] != "rolled":
            return True
        if not (self._tumbling and self.throw):
            self.throw = Throw(events[0], first=self.throw is None)
        self._tumbling = not self.throw.landed
        return self.throw.landed
