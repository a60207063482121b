"""Broadcasts items to any number of `async for` loops, each of which reads at its own pace."""

from collections import deque
from typing import Generic, Self, TypeVar
from weakref import WeakSet

import trio

from playhall.errors import PlayhallError

T = TypeVar("T")


class Subscription(Generic[T]):
    """A queue of everything that has been published since it was created, in order."""

    def __init__(self, max_items: int | None) -> None:
        self._items: deque[T] = deque(maxlen=max_items)
        self._arrived = trio.lowlevel.ParkingLot()
        self._ended = False
        self._error: PlayhallError | None = None

    def put(self, item: T) -> None:
        self._items.append(item)
        self._arrived.unpark_all()

    def end(self, error: PlayhallError | None = None) -> None:
        self._ended, self._error = True, error
        self._arrived.unpark_all()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        await trio.lowlevel.checkpoint()
        while not self._items:
            if self._ended:
                raise self._error or StopAsyncIteration
            await self._arrived.park()
        return self._items.popleft()


class Publisher(Generic[T]):
    """A source of items for any number of subscriptions.

    It refers to them weakly, so one that its loop has abandoned stops filling up. With `max_items`,
    a subscription that is full drops its oldest item.
    """

    def __init__(self, max_items: int | None = None) -> None:
        self._max_items = max_items
        self._subscriptions: WeakSet[Subscription[T]] = WeakSet()

    def subscribe(self) -> Subscription[T]:
        subscription = Subscription[T](self._max_items)
        self._subscriptions.add(subscription)
        return subscription

    def publish(self, item: T) -> None:
        for subscription in self._subscriptions:
            subscription.put(item)

    def end(self, error: PlayhallError | None = None) -> None:
        """End the current subscriptions. Each yields its queued items, then stops or raises."""
        for subscription in self._subscriptions:
            subscription.end(error)
        self._subscriptions.clear()
