"""A priority queue of the times at which rooms are due."""

import heapq
import itertools
import math
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Scheduler(Generic[T]):
    """Holds at most one due time for each item. An item may be woken early, but never late."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, T]] = []
        self._due: dict[T, float] = {}
        self._order = itertools.count()

    @property
    def next_due(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def schedule(self, item: T, due: float) -> None:
        """Make the item due by this time. If it is due earlier already, nothing changes."""
        if due < self._due.get(item, math.inf):
            outdates = item in self._due
            self._due[item] = due
            heapq.heappush(self._heap, (due, next(self._order), item))
            if outdates:
                self._compact()

    def cancel(self, item: T) -> None:
        self._due.pop(item, None)
        self._compact()

    def take_due(self, now: float, most: float = math.inf) -> list[T]:
        items: list[T] = []
        while self._heap and self._heap[0][0] <= now and len(items) < most:
            due, _, item = heapq.heappop(self._heap)
            if self._due.get(item) == due:
                del self._due[item]
                items.append(item)
        return items

    def _compact(self) -> None:
        """Drop outdated entries once they are the majority, so that they cannot pile up."""
        if len(self._heap) > 2 * len(self._due):
            self._heap = [entry for entry in self._heap if self._due.get(entry[2]) == entry[0]]
            heapq.heapify(self._heap)
