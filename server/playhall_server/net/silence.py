"""Notices that a client has gone silent. The server's own delays never count against it."""

from collections.abc import Iterator
from contextlib import contextmanager

import trio

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol.limits import HANDSHAKE_SECONDS, SILENCE_SECONDS

GRACE_SECONDS = 1.0
"""The last part of the time begins only once the server has seen the rest run out. So a server
that was stalled reads what has arrived, before it blames anyone."""


class SilenceTimer:
    """The time that a client has to send something. Wait until `deadline`, then call `check`."""

    def __init__(self) -> None:
        self.deadline = trio.current_time() + HANDSHAKE_SECONDS - GRACE_SECONDS
        self._allowed, self._in_grace = HANDSHAKE_SECONDS, False

    def heard(self, now: float) -> None:
        self.deadline = now + SILENCE_SECONDS - GRACE_SECONDS
        self._allowed, self._in_grace = SILENCE_SECONDS, False

    def check(self) -> None:
        """Raise `Refused` if the time has run out. Otherwise `deadline` is in the future."""
        if (now := trio.current_time()) < self.deadline:
            return
        if self._in_grace:
            raise Refused(
                ErrorCode.SILENT,
                gettext("Nothing came from you for {seconds} s.", seconds=round(self._allowed)),
            )
        self.deadline, self._in_grace = now + GRACE_SECONDS, True

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the time while the server keeps the client waiting."""
        started = trio.current_time()
        try:
            yield
        finally:
            self.deadline += trio.current_time() - started
