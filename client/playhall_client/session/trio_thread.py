"""trio's own thread, beside the window's plain loop. Only calls pass between the two."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future

import trio


class TrioThread:
    """Call `pump` each frame, and `close` at the end."""

    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        started: Future[tuple[trio.lowlevel.TrioToken, trio.Nursery]] = Future()
        self._thread = threading.Thread(target=self._run, args=[started], name="trio", daemon=True)
        self._thread.start()
        self._token, self.nursery = started.result()

    def to_trio(self, call: Callable[[], None]) -> None:
        """From the window: run this on trio's thread. Calls keep their order."""
        self._token.run_sync_soon(call)

    def to_window(self, call: Callable[[], None]) -> None:
        """From trio: run this at the window's next `pump`. Calls keep their order."""
        self._inbox.put(call)

    def pump(self) -> bool:
        """Returns whether anything had come."""
        waiting = self._inbox.qsize()
        for _ in range(waiting):
            self._inbox.get()()
        return waiting > 0

    def close(self) -> None:
        if self._thread.is_alive():
            self.to_trio(self.nursery.cancel_scope.cancel)
            self._thread.join()

    def _run(self, started: Future[tuple[trio.lowlevel.TrioToken, trio.Nursery]]) -> None:
        async def serve() -> None:
            async with trio.open_nursery() as nursery:
                started.set_result((trio.lowlevel.current_trio_token(), nursery))
                await trio.sleep_forever()

        try:
            trio.run(serve)
        except BaseException as error:  # A bug. The window must not go on as if all were well.
            crash = error

            def fail() -> None:
                raise crash

            self.to_window(fail)
