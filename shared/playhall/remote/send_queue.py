"""Queues a connection's requests, and releases them no faster than the server's rate limit.

A request uses a token from the moment that it is sent, but that token starts to refill only when
the answer arrives. So however the network bunches requests up, the server never counts more than
this queue does. No request is then rejected and resent, which would change their order.
"""

import math
from collections import deque

import trio

from playhall.protocol.token_bucket import TokenBucket

_RATE_MARGIN = 0.99
"""The share of the server's rate that is used, in case its clock runs slower than ours."""


class SendQueue:
    """A rate-limited queue of encoded requests."""

    def __init__(self, per_second: float) -> None:
        self._bucket = TokenBucket(per_second * _RATE_MARGIN, trio.current_time())
        self._waiting: deque[bytes] = deque()
        self._unanswered = 0
        self._changed = trio.lowlevel.ParkingLot()

    def put(self, request: bytes) -> None:
        self._waiting.append(request)
        self._changed.unpark()

    def answered(self, *, rate_limited: bool = False) -> None:
        """Record an answer. If the server's rate limit rejected the request, empty the bucket."""
        now = trio.current_time()
        self._unanswered = max(self._unanswered - 1, 0)
        self._bucket.spend(now, self._bucket.left(now) + 1 if rate_limited else 1)
        if self._waiting:
            self._changed.unpark()

    async def take(self) -> bytes:
        """Wait until a request may be sent, and return as many as may be, joined together."""
        while True:
            available = self._bucket.left(trio.current_time()) - self._unanswered
            if count := min(len(self._waiting), max(math.floor(available), 0)):
                self._unanswered += count
                return b"".join(self._waiting.popleft() for _ in range(count))
            wait = (1 - available) / self._bucket.per_second if self._waiting else math.inf
            with trio.move_on_after(max(wait, 0.001)):
                await self._changed.park()
