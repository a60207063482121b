"""Keeps work that can wait from delaying the moves of a match, however much of it there is."""

from types import TracebackType

import trio

SLACK_SECONDS = 0.002
"""A throttle never sleeps for less than this, since such a sleep costs more than it saves."""


class Throttle:
    """`async with throttle:` runs one block at a time, in the order of arrival. It sleeps between
    blocks, so that together they take only `share` of the time."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._lock = trio.Lock()
        self._started = self._next_start = 0.0

    async def __aenter__(self) -> None:
        await self._lock.acquire()
        try:
            if self._next_start > trio.current_time() + SLACK_SECONDS:
                await trio.sleep_until(self._next_start)
        except BaseException:
            self._lock.release()
            raise
        self._started = trio.current_time()

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if worked := trio.current_time() - self._started:
            self._next_start = max(self._next_start, self._started) + worked / self._share
        self._lock.release()
