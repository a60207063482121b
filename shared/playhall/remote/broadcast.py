"""Hands what arrives to any number of `async for` loops, each at its own pace."""

from collections import deque
from typing import Generic, Self, TypeVar
from weakref import WeakSet

import trio

from playhall.errors import PlayhallError

T = TypeVar("T")


class Feed(Generic[T]):
    """Everything published since this feed was made, in order."""

    def __init__(self, keep: int | None) -> None:
        self._items: deque[T] = deque(maxlen=keep)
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
    """Holds its feeds weakly: one that its loop has abandoned stops filling up."""

    def __init__(self, keep: int | None = None) -> None:
        self._keep = keep
        self._feeds: WeakSet[Feed[T]] = WeakSet()

    def subscribe(self) -> Feed[T]:
        feed = Feed[T](self._keep)
        self._feeds.add(feed)
        return feed

    def publish(self, item: T) -> None:
        for feed in self._feeds:
            feed.put(item)

    def end(self, error: PlayhallError | None = None) -> None:
        """End the present feeds, once each has given out what it holds."""
        for feed in self._feeds:
            feed.end(error)
        self._feeds.clear()
