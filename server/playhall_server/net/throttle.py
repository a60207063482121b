"""Keeps work that can wait from delaying the moves of a match, however much of it there is."""

from types import TracebackType

import trio

SLACK_SECONDS = 0.002
"""A lane works at least this long between rests, since a shorter sleep costs more than it gives."""


class Throttle:
    """`async with lane:` runs one block at a time, in the order of arrival, and rests between
    them so that together they take only `share` of the time."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._turn = trio.Lock()
        self._started = self._rested_at = 0.0

    async def __aenter__(self) -> None:
        await self._turn.acquire()
        try:
            if self._rested_at > trio.current_time() + SLACK_SECONDS:
                await trio.sleep_until(self._rested_at)
        except BaseException:
            self._turn.release()
            raise
        self._started = trio.current_time()

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if worked := trio.current_time() - self._started:
            self._rested_at = max(self._rested_at, self._started) + worked / self._share
        self._turn.release()
