"""The requests of one connection that have not been sent yet, let out at the server's pace.

A request counts against the allowance from when it is sent, and starts to be forgiven only once
it is answered. However the network bunches requests up, the server's own count is then never
higher than this one, so none is refused, and none overtakes another.
"""

import math
from collections import deque

import trio

from playhall.protocol.rate_limit import TokenBucket

_CLOCK_DRIFT = 0.99


class SendQueue:
    def __init__(self, per_second: float) -> None:
        self._allowance = TokenBucket(per_second * _CLOCK_DRIFT, trio.current_time())
        self._waiting: deque[bytes] = deque()
        self._unanswered = 0
        self._changed = trio.lowlevel.ParkingLot()

    def put(self, request: bytes) -> None:
        self._waiting.append(request)
        self._changed.unpark()

    def answered(self, *, too_fast: bool = False) -> None:
        now = trio.current_time()
        self._unanswered = max(self._unanswered - 1, 0)
        self._allowance.spend(now, self._allowance.left(now) + 1 if too_fast else 1)
        if self._waiting:
            self._changed.unpark()

    async def take(self) -> bytes:
        """As many as may go now, and at least one."""
        while True:
            room = self._allowance.left(trio.current_time()) - self._unanswered
            if count := min(len(self._waiting), max(math.floor(room), 0)):
                self._unanswered += count
                return b"".join(self._waiting.popleft() for _ in range(count))
            wait = (1 - room) / self._allowance.per_second if self._waiting else math.inf
            with trio.move_on_after(max(wait, 0.001)):
                await self._changed.park()
