"""Reads every connection's socket from one task, so that the server wakes as seldom as it can.

To wake costs more than most messages do. So just after a commit, when no action could be answered
before the next one anyway, sockets are read in one round. And while poses are being streamed,
those of spectators are read only when the server is awake for a frame.
"""

import selectors
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import trio
from trio.lowlevel import Abort, Task

from playhall_server.net.timer import Timer

LONGEST_QUIET_SECONDS = 0.02
MOST_WOKEN = 32
"""A round wakes at most this many spectators' tasks. So when a whole crowd asks for something at
once, as at full time, players are served in between."""
_BUSY_ROUND = 4
"""After a round with this many sockets, the next is sure to have some too."""

Read = Callable[[], bytes | None]
"""Reads a socket without blocking. It returns `None` if it has nothing for the waiting task."""


@dataclass(slots=True)
class _Watch:
    sock: socket.socket
    low_priority: bool
    read: Read
    task: Task | None = None
    """The task that waits, if any."""
    result: bytes | Exception = b""

    def wake(self, result: bytes | Exception) -> None:
        if task := self.task:  # `read` may have cancelled it.
            self.task, self.result = None, result
            trio.lowlevel.reschedule(task)

    def abort(self, _: object) -> Abort:
        self.task = None
        return Abort.SUCCEEDED


class Poller:
    """Watches the clients' sockets. Its task `run` must go on for as long as any is open."""

    def __init__(
        self, quiet_until: Callable[[], float], each_round: AbstractContextManager[None]
    ) -> None:
        """`quiet_until` gives the time before which nothing need be read. Every round of reading
        happens inside `each_round`."""
        self._quiet_until, self._each_round = quiet_until, each_round
        self._normal: Any = selectors.DefaultSelector()
        self._low_priority: Any = selectors.DefaultSelector()
        self._watches: dict[socket.socket, _Watch] = {}
        self._polled = True
        # Windows has no selector that trio can wait on, so there it waits on each socket.
        self._in_rounds = hasattr(self._normal, "fileno")
        self.poll(again_soon=False)

    async def read(self, sock: socket.socket, read: Read, *, low_priority: bool = False) -> bytes:
        """Call `read` whenever the socket is readable, until it returns bytes or raises."""
        while not self._in_rounds:
            await trio.lowlevel.wait_readable(sock)
            await trio.lowlevel.checkpoint_if_cancelled()
            if (data := read()) is not None:
                return data
        watch = self._watches.get(sock)
        if watch is None or watch.low_priority != low_priority:
            self.forget(sock)
            watch = self._watches[sock] = _Watch(sock, low_priority, read)
            self._selector_of(watch).register(sock, selectors.EVENT_READ, watch)
        watch.read, watch.task = read, trio.lowlevel.current_task()
        await trio.lowlevel.wait_task_rescheduled(watch.abort)
        result, watch.result = watch.result, b""
        if isinstance(result, Exception):
            raise result
        return result

    def forget(self, sock: socket.socket) -> None:
        """Stop watching a socket. Call this before closing it."""
        if watch := self._watches.pop(sock, None):
            self._selector_of(watch).unregister(sock)

    def poll(self, *, again_soon: bool) -> None:
        """Read the sockets of low priority. With `again_soon`, they then wait for the next call."""
        if not self._in_rounds:
            return
        if self._read_low_priority():
            again_soon = False
        if again_soon and not self._polled:
            self._normal.unregister(self._low_priority)
        elif self._polled and not again_soon:
            self._normal.register(self._low_priority, selectors.EVENT_READ)
        self._polled = again_soon

    async def run(self) -> None:
        timer, sockets_read = Timer(), 0
        while self._in_rounds:
            if sockets_read < _BUSY_ROUND or self._quiet_until() <= trio.current_time():
                await trio.lowlevel.wait_readable(self._normal)
            if (until := self._quiet_until()) > (now := trio.current_time()):
                await timer.sleep_until(min(until, now + LONGEST_QUIET_SECONDS))
            sockets_read = self._read_normal()

    def close(self) -> None:
        self._normal.close()
        self._low_priority.close()

    def _selector_of(self, watch: _Watch) -> Any:
        return self._low_priority if watch.low_priority else self._normal

    def _read_normal(self) -> int:
        """Read the sockets that are ready, and return how many there were."""
        ready = self._normal.select(0)
        with self._each_round:
            for key, _ in ready:
                if key.data is None:
                    self._read_low_priority()
                else:
                    self._read(key.data)
        return len(ready)

    def _read_low_priority(self) -> bool:
        """Read the spectators' sockets that are ready, and return whether some may be left."""
        if ready := self._low_priority.select(0):
            with self._each_round:
                woken = 0
                for key, _ in ready:
                    if (woken := woken + self._read(key.data)) == MOST_WOKEN:
                        return True
        return False

    def _read(self, watch: _Watch) -> bool:
        """Read one socket, and return whether that woke its task."""
        if watch.task is None:  # To go on watching would wake the loop without end.
            self.forget(watch.sock)
            return False
        try:
            if (data := watch.read()) is None:
                return False
            watch.wake(data)
        except Exception as error:
            watch.wake(error)
        return True
