"""Watches every connection's socket from one task, so that the server wakes as seldom as it can.

To wake costs more than most messages do. So just after a commit, when no action could be answered
before the next one anyway, sockets are read in one round. And while poses are being streamed,
those of spectators are read only when the server is awake for a frame.
"""

import selectors
import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import trio
from trio.lowlevel import Abort, Task

LONGEST_QUIET_SECONDS = 0.02
_BUSY_ROUND = 4


@dataclass(slots=True)
class _Watch:
    sock: socket.socket
    low_priority: bool
    reader: Task | None = None

    def abort(self, _: object) -> Abort:
        self.reader = None
        return Abort.SUCCEEDED


class Poller:
    """Keep `run` going for as long as any socket is open."""

    def __init__(self, quiet_until: Callable[[], float]) -> None:
        """`quiet_until` gives the time before which nothing need be read."""
        self._quiet_until = quiet_until
        self._normal: Any = selectors.DefaultSelector()
        self._low_priority: Any = selectors.DefaultSelector()
        self._watches: dict[socket.socket, _Watch] = {}
        self._polled = True
        # Windows has no selector that trio can wait on, so there it waits on each socket.
        self._in_rounds = hasattr(self._normal, "fileno")
        self.poll(again_soon=False)

    async def wait_readable(self, sock: socket.socket, *, low_priority: bool = False) -> None:
        if not self._in_rounds:
            await trio.lowlevel.wait_readable(sock)
            return
        watch = self._watches.get(sock)
        if watch is None or watch.low_priority != low_priority:
            self.forget(sock)
            watch = _Watch(sock, low_priority)
            (self._low_priority if low_priority else self._normal).register(
                sock, selectors.EVENT_READ, watch
            )
            self._watches[sock] = watch
        watch.reader = trio.lowlevel.current_task()
        await trio.lowlevel.wait_task_rescheduled(watch.abort)

    def forget(self, sock: socket.socket) -> None:
        """Call before closing it."""
        if watch := self._watches.pop(sock, None):
            (self._low_priority if watch.low_priority else self._normal).unregister(sock)

    def poll(self, *, again_soon: bool) -> None:
        """Read the low_priority sockets. Given the promise of another call, they wait for that."""
        if not self._in_rounds:
            return
        self._call_readers(self._low_priority)
        if again_soon and not self._polled:
            self._normal.unregister(self._low_priority)
        elif self._polled and not again_soon:
            self._normal.register(self._low_priority, selectors.EVENT_READ)
        self._polled = again_soon

    async def run(self) -> None:
        called = 0
        while self._in_rounds:
            if called >= _BUSY_ROUND:  # More will have come by the next. Do not wake to see that.
                for _ in range(2):  # The commit begins, and sets the time.
                    await trio.lowlevel.checkpoint()
            else:
                await trio.lowlevel.wait_readable(self._normal)
            if (until := self._quiet_until()) > (now := trio.current_time()):
                await trio.sleep_until(min(until, now + LONGEST_QUIET_SECONDS))
            called = self._call_readers(self._normal)
            await trio.lowlevel.checkpoint()  # They read, or the selector would still be ready.

    def close(self) -> None:
        self._normal.close()
        self._low_priority.close()

    def _call_readers(self, selector: selectors.BaseSelector) -> int:
        """Returns how many sockets were ready."""
        ready = selector.select(0)
        for key, _ in ready:
            if (watch := key.data) is None:
                self._call_readers(self._low_priority)
            elif reader := watch.reader:
                watch.reader = None
                trio.lowlevel.reschedule(reader)
            else:  # Its reader is busy. To go on watching would wake the loop without end.
                self.forget(watch.sock)
        return len(ready)
