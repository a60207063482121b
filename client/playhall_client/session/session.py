"""A stay in one hall. The connection lives on trio's thread; the window keeps a copy of what it
says, made of messages that never change."""

import time
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol, TypeVar

import trio

from playhall.errors import ErrorCode, PlayhallError, Refused, ungrouped
from playhall.game import Data
from playhall.protocol.messages import Frame, Left, Lobby, Message, RoomInfo, Said, Update, Welcome
from playhall.remote import Hall, Status
from playhall_client.base.log import Log
from playhall_client.profile.verified_seeds import VerifiedSeeds
from playhall_client.session.intents import Intent
from playhall_client.session.servers import ServerTarget
from playhall_client.session.trio_thread import TrioThread
from playhall_client.table import Answered, RoomRequest, Table

T = TypeVar("T")
Heard = Message | Status | PlayhallError

SLOW_SECONDS = 0.7


class Notifier(Protocol):
    def add(self, text: str, *, bad: bool = False) -> None: ...


class Session:
    """Its attributes and public methods belong to the window's thread."""

    welcome: Welcome
    """There once `arrived` is."""

    def __init__(
        self,
        trio_thread: TrioThread,
        target: ServerTarget,
        name: str,
        notifier: Notifier,
        muted: set[str],
    ) -> None:
        self.target, self.offline, self.muted = target, target.offline, muted
        self.arrived = False
        self.link = Status(online=True)
        self.failure: PlayhallError | None = None
        """Why the visit is over."""
        self.lobby: Lobby | None = None
        self.lobby_log = Log(muted)
        self.pending = 0
        """How many are still being run."""
        self._unanswered: list[float] = []
        """When each request was made, the oldest first."""
        self._tables: dict[str, Table] = {}
        self._abandoned: set[str] = set()
        self._trio_thread = trio_thread
        self._notifier = notifier
        self._desk = _Connection(trio_thread, self._hear)
        trio_thread.to_trio(partial(trio_thread.nursery.start_soon, self._desk.run, target, name))

    @property
    def table(self) -> Table | None:
        """The room that was entered last."""
        return next(reversed(self._tables.values()), None)

    @property
    def awaited(self) -> str | None:
        """What keeps the server from answering, or that it has not."""
        if self.link.online:
            overdue = self._unanswered and time.perf_counter() > self._unanswered[0] + SLOW_SECONDS
            return "Waiting for the server…" if overdue and not self.offline else None
        if self.link.reason:
            return "The server cannot save. Play is held until it can…"
        if self.link.stopped:
            return "The server stopped. Waiting for it…"
        return "The link is down. Reconnecting…"

    def ask(self, intent: Intent, answered: Answered | None = None) -> None:
        """Run an errand. A refusal is shown, unless `answered` is there to take it."""

        def finish(refusal: PlayhallError | None) -> None:
            self.pending -= 1
            if answered:
                answered(refusal)
            elif refusal and not self.failure:
                self.complain(str(refusal))

        self.pending += 1
        self._trio_thread.to_trio(partial(self._desk.ask, intent, self._counted(finish)))

    def fetch(
        self,
        intent: Callable[[Hall], Awaitable[T]],
        take: Callable[[T], None],
        otherwise: Callable[[PlayhallError], None] | None = None,
    ) -> None:
        """Run an errand for its value, which is handed to `take` on the window's thread."""

        async def run(hall: Hall) -> None:
            self._trio_thread.to_window(partial(take, await intent(hall)))

        def answered(error: PlayhallError | None) -> None:
            if error and otherwise:
                otherwise(error)

        self.ask(run, answered if otherwise else None)

    def ask_room(self, room: str, request: RoomRequest, answered: Answered | None = None) -> None:
        self.ask(lambda hall: request(hall.room(room)), answered)

    def say(self, room: str | None, text: str, refused: Callable[[], None]) -> None:
        def answered(refusal: PlayhallError | None) -> None:
            if refusal:
                self.complain(str(refusal))
                refused()

        self.ask(lambda hall: (hall.room(room) if room else hall).chat(text), answered)

    def submit(
        self, room: str, action: Data, seat: int | None, turn: int, answered: Answered
    ) -> None:
        answered = self._counted(answered)
        self._trio_thread.to_trio(partial(self._desk.submit, room, action, seat, turn, answered))

    def complain(self, text: str) -> None:
        self._notifier.add(text, bad=True)

    def leave_room(self, room: str) -> None:
        """It is gone from the window at once, even while the link is down."""
        self._tables.pop(room, None)
        self._abandoned.add(room)
        self.ask(lambda hall: hall.room(room).leave(), lambda _: self._abandoned.discard(room))

    def close(self) -> None:
        self._trio_thread.to_trio(self._desk.close)

    def _counted(self, answered: Answered) -> Answered:
        self._unanswered.append(asked := time.perf_counter())

        def count(refusal: PlayhallError | None) -> None:
            self._unanswered.remove(asked)
            answered(refusal)

        return count

    def _hear(self, message: Heard, connection: int) -> None:
        match message:
            case Frame() if table := self._tables.get(message.room):
                table.hear_frame(message)
            case Update() if table := self._tables.get(message.room):
                table.hear_update(message)
            case RoomInfo() if message.room not in self._abandoned:
                self._hear_info(message, connection)
            case Said(room=None):
                self.lobby_log.hear(message)
            case Said(room=str(room)) if table := self._tables.get(room):
                table.log.hear(message)
            case Left() if self._tables.pop(message.room, None) and message.code != ErrorCode.LEFT:
                self.complain(message.message)
            case Lobby():
                self.lobby = message
            case Welcome():
                self.welcome, self.arrived = message, True
            case Status():
                self.link = message
            case PlayhallError():
                self.failure = message

    def _hear_info(self, info: RoomInfo, connection: int) -> None:
        try:
            if table := self._tables.get(info.room):
                table.hear_info(info)
            else:
                table = self._tables[info.room] = Table(info, self, Log(self.muted))
            table.connection = connection
        except Refused as refusal:
            self.complain(str(refusal))
            self.leave_room(info.room)


class _Connection:
    """The half of a visit that belongs to trio's thread."""

    def __init__(self, trio_thread: TrioThread, hear: Callable[[Heard, int], None]) -> None:
        self._trio_thread = trio_thread
        self._hear = hear
        self._scope = trio.CancelScope()
        self._open: tuple[Hall, trio.Nursery] | None = None
        self._waiting: deque[tuple[Intent, Answered]] = deque()

    async def run(self, target: ServerTarget, name: str) -> None:
        try:
            with self._scope, ungrouped():
                async with target.enter(name) as hall, trio.open_nursery() as nursery:
                    # A listener, not a loop, so that messages reach the window before the
                    # answer that came with them.
                    hall.listener, hall.draws = self._tell, VerifiedSeeds()
                    self._tell(hall.welcome)
                    self._open = hall, nursery
                    for _ in self._waiting:
                        nursery.start_soon(self._run_oldest, hall)
                    try:
                        await hall.wait_closed()
                    finally:
                        self._open = None
        except PlayhallError as error:
            self._tell(error)

    def close(self) -> None:
        self._scope.cancel()

    def ask(self, intent: Intent, answered: Answered) -> None:
        self._waiting.append((intent, answered))
        if self._open:
            hall, nursery = self._open
            nursery.start_soon(self._run_oldest, hall)

    def submit(
        self, room: str, action: Data, seat: int | None, turn: int, answered: Answered
    ) -> None:
        """Sends at once, without waiting for a task to start."""
        if self._open:
            hall, nursery = self._open
            try:
                reply = hall.room(room).submit(action, seat, turn)
            except PlayhallError as error:
                self._trio_thread.to_window(partial(answered, error))
            else:
                nursery.start_soon(self._answer, lambda: reply, answered)

    async def _run_oldest(self, hall: Hall) -> None:
        """trio starts tasks in any order, and errands must begin in theirs."""
        intent, answered = self._waiting.popleft()
        await self._answer(partial(intent, hall), answered)

    async def _answer(self, job: Callable[[], Awaitable[object]], answered: Answered) -> None:
        refusal = None
        try:
            await job()
        except PlayhallError as error:
            refusal = error
        self._trio_thread.to_window(partial(answered, refusal))

    def _tell(self, message: Heard) -> None:
        """With a room's description goes the connection that it came by."""
        room = self._open and isinstance(message, RoomInfo) and self._open[0].room(message.room)
        self._trio_thread.to_window(partial(self._hear, message, room.connection if room else 0))
