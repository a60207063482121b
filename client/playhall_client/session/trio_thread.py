"""The thread that runs trio beside the window's synchronous loop."""

import queue
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

import trio

from playhall.errors import ErrorCode, PlayhallError
from playhall.i18n import gettext


class TrioThread:
    """A thread that runs trio. It and the window's thread exchange only queued calls.

    The window must call `pump` on each frame, and `close` at the end. A bug in a call or a job
    is raised by `pump`, and ends nothing else, since a hosted hall runs on this thread too.
    """

    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        started: Future[tuple[trio.lowlevel.TrioToken, trio.Nursery]] = Future()
        self._thread = threading.Thread(target=self._run, args=[started], name="trio", daemon=True)
        self._thread.start()
        self._token, self.nursery = started.result()

    def to_trio(self, call: Callable[[], None]) -> None:
        """Queue a call to run on the trio thread. Calls run in order."""
        self._token.run_sync_soon(self._call, call)

    def start(self, job: Callable[[], Awaitable[object]]) -> None:
        """Queue the start of a task on the trio thread."""
        self.to_trio(partial(self.nursery.start_soon, self._run_job, job))

    def report(self, bug: BaseException) -> PlayhallError:
        """Have `pump` raise a bug, and return the error for whoever waits for the failed work."""

        def fail() -> None:
            raise bug

        self.to_window(fail)
        return PlayhallError(ErrorCode.INTERNAL, gettext("A bug in Playhall stopped that."))

    def to_window(self, call: Callable[[], None]) -> None:
        """Queue a call to run on the window's thread at the next `pump`. Calls run in order."""
        self._inbox.put(call)

    def pump(self) -> bool:
        """Run the calls that are queued for the window, and return whether there were any."""
        waiting = self._inbox.qsize()
        for _ in range(waiting):
            self._inbox.get()()
        return waiting > 0

    def close(self) -> None:
        if self._thread.is_alive():
            self.to_trio(self.nursery.cancel_scope.cancel)
            self._thread.join()

    def _call(self, call: Callable[[], None]) -> None:
        try:
            call()
        except Exception as bug:
            self.report(bug)

    async def _run_job(self, job: Callable[[], Awaitable[object]]) -> None:
        try:
            await job()
        except Exception as bug:
            self.report(bug)

    def _run(self, started: Future[tuple[trio.lowlevel.TrioToken, trio.Nursery]]) -> None:
        async def serve() -> None:
            async with trio.open_nursery() as nursery:
                started.set_result((trio.lowlevel.current_trio_token(), nursery))
                await trio.sleep_forever()

        try:
            trio.run(serve)
        except BaseException as bug:
            self.report(bug)
