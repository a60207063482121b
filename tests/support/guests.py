"""Other players, who run on their own thread while a test is busy stepping a window."""

from concurrent.futures import Future
from functools import partial

import trio

from playhall import connect
from playhall_client.session.trio_thread import TrioThread


class Guests:
    def __init__(self):
        self._trio_thread = TrioThread()

    def close(self):
        self._trio_thread.close()

    def run(self, function, *arguments, **options):
        """Await an async function on the guests' thread, and return its result."""
        outcome = Future()

        async def job():
            try:
                outcome.set_result(await function(*arguments, **options))
            except Exception as error:
                outcome.set_exception(error)

        self._trio_thread.to_trio(partial(self._trio_thread.nursery.start_soon, job))
        return outcome.result(60)

    def arrive(self, address, name):
        """Connect a guest, and return their hall. Its added `drop()` method cuts the connection."""

        async def stay(task_status):
            with trio.CancelScope() as link:
                async with connect(address, name=name) as hall:
                    hall.drop = partial(self._trio_thread.to_trio, link.cancel)
                    task_status.started(hall)
                    await trio.sleep_forever()

        return self.run(self._trio_thread.nursery.start, stay)
