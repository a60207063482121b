"""The half of a session that runs on the trio thread."""

from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from playhall.errors import PlayhallError, ungrouped
from playhall.game import Data
from playhall.protocol.messages import (
    Message,
    RoomInfo,
)
from playhall.remote import Hall, Status
from playhall_client.profile.verified_seeds import VerifiedSeeds
from playhall_client.session.intents import Intent
from playhall_client.session.servers import ServerTarget
from playhall_client.session.trio_thread import TrioThread
from playhall_client.table import Answered

Incoming = Message | Status | PlayhallError


class Connection:
    """Runs intents in a hall, and passes its messages to the window's thread."""

    def __init__(
        self, trio_thread: TrioThread, on_message: Callable[[Incoming, int], None]
    ) -> None:
        self._trio_thread = trio_thread
        self._on_message = on_message
        self._scope = trio.CancelScope()
        self._open: tuple[Hall, trio.Nursery] | None = None
        self._queue: deque[tuple[Intent, Answered]] = deque()

    async def run(self, target: ServerTarget, name: str) -> None:
        try:
            with self._scope, ungrouped():
                async with target.enter(name) as hall, trio.open_nursery() as nursery:
                    # With a listener, unlike a receiving loop, messages reach the window before
                    # the reply that arrived with them.
                    hall.listener, hall.draws = self._forward, VerifiedSeeds()
                    self._forward(hall.welcome)
                    self._open = hall, nursery
                    for _ in self._queue:
                        nursery.start_soon(self._run_oldest, hall)
                    try:
                        await hall.wait_closed()
                    finally:
                        self._open = None
        except PlayhallError as error:
            self._forward(error)
        except Exception as bug:
            self._forward(self._trio_thread.report(bug))

    def close(self) -> None:
        self._scope.cancel()

    def ask(self, intent: Intent, answered: Answered) -> None:
        self._queue.append((intent, answered))
        if self._open:
            hall, nursery = self._open
            nursery.start_soon(self._run_oldest, hall)

    def submit(
        self, room: str, action: Data, seat: int | None, turn: int, answered: Answered
    ) -> None:
        """Send an action at once, without waiting for a task to start."""
        if self._open:
            hall, nursery = self._open
            try:
                reply = hall.room(room).submit(action, seat, turn)
            except PlayhallError as error:
                self._trio_thread.to_window(partial(answered, error))
            else:
                nursery.start_soon(self._answer, lambda: reply, answered)

    async def _run_oldest(self, hall: Hall) -> None:
        """Run the oldest queued intent.

        trio starts tasks in any order, so the queue is what makes intents begin in the order asked.
        """
        intent, answered = self._queue.popleft()
        await self._answer(partial(intent, hall), answered)

    async def _answer(self, job: Callable[[], Awaitable[object]], answered: Answered) -> None:
        refusal = None
        try:
            await job()
        except PlayhallError as error:
            refusal = error
        except Exception as bug:  # Otherwise it would end the connection, and a hosted hall.
            refusal = self._trio_thread.report(bug)
        self._trio_thread.to_window(partial(answered, refusal))

    def _forward(self, message: Incoming) -> None:
        """Pass a message to the window's thread.

        A `RoomInfo` goes with the number of the connection that it came by, and any other with 0.
        """
        room = self._open and isinstance(message, RoomInfo) and self._open[0].room(message.room)
        self._trio_thread.to_window(
            partial(self._on_message, message, room.connection if room else 0)
        )
