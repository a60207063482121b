"""Notices that a client has gone silent. The server's own delays never count against it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import trio

from playhall.protocol.limits import HANDSHAKE_SECONDS, SILENCE_SECONDS

GRACE_SECONDS = 1.0
"""The last part of the time begins only once the server has seen the rest run out. So a server
that was stalled reads what has arrived, before it blames anyone."""


class SilenceTimer:
    """Read inside `next_scope`. When that is cancelled, read on in another, unless `exceeded`."""

    def __init__(self) -> None:
        self.exceeded = False
        self._scope = trio.CancelScope()
        self._seconds = HANDSHAKE_SECONDS - GRACE_SECONDS
        self._renew_at = -math.inf

    def next_scope(self) -> trio.CancelScope:
        self.exceeded = self._seconds == GRACE_SECONDS
        self._scope = trio.CancelScope(deadline=trio.current_time() + self._seconds)
        self._seconds, self._renew_at = GRACE_SECONDS, -math.inf
        return self._scope

    def heard(self, now: float) -> None:
        if now >= self._renew_at:  # Moving a deadline takes time, so it is done once a second.
            self.exceeded, self._renew_at = False, now + 1
            self._scope.deadline = now + SILENCE_SECONDS - GRACE_SECONDS

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the time while the server keeps the client waiting."""
        left = self._scope.deadline - trio.current_time()
        self._scope.deadline = math.inf
        try:
            yield
        finally:
            self._scope.deadline = trio.current_time() + left
