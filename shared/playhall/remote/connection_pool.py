"""Keeps a link to the hall, and to each node that has one of this client's rooms.

With one server there is only the main link. With several, a room's node becomes the main one
unless the client has business on the old, so that most clients keep a single connection.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import trio

from playhall.errors import ErrorCode, PlayhallError, Redirect, Refused, Unreachable
from playhall.protocol.messages import Answer, Left, Message, Nodes, RoomInfo
from playhall.protocol.requests import Request
from playhall.remote.connection import Connection, refusal
from playhall.remote.connector import Connector, is_retryable
from playhall.remote.pending import PendingRequests

FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 5.0
ASK_AGAIN_SECONDS = 0.5
REDIRECT_SECONDS = 5.0
"""For the node that a client is sent to. If it has frozen, another will soon have its rooms."""
ENTERING_SECONDS = 20.0
"""Long enough for a room to be taken over."""


@dataclass(frozen=True)
class Status:
    """The link went down, or came back."""

    online: bool
    stopped: bool = False
    """Whether the server said that it was shutting down."""
    reason: str | None = None
    """Why play is held, if the server said that it cannot save."""


class ConnectionPool:
    """Call `open`, and then `run` for as long as the hall is wanted."""

    _nursery: trio.Nursery

    def __init__(
        self,
        operator: Connector,
        patience: float,
        deliver: Callable[[Message | Status, int], None],
        way_back: Callable[[str], Request],
    ) -> None:
        """`deliver` also gets the number of the connection that a message came by. `way_back`
        gives the request that returns to a room."""
        self.replies = PendingRequests(self._route)
        self.status = Status(online=True)
        self._operator, self._patience = operator, patience
        self._deliver, self._way_back = deliver, way_back
        self._links: list[Connection] = []
        """The main one first."""
        self._homes: dict[str, Connection | None] = {}
        """For each room. With `None` it is being found again, and its requests wait."""
        self._regaining: set[str] = set()
        self._calling = trio.Lock()
        self._ended = False

    async def open(self) -> None:
        self._links.append(await self._operator.call_any())

    async def run(self, started: Callable[[], None]) -> None:
        """Raises once something has been out of reach for too long, or the hall turns it away."""
        async with trio.open_nursery() as self._nursery:
            self._nursery.start_soon(self._carry, self._links[0])
            self._follow_main()
            started()
            try:
                await trio.sleep_forever()
            finally:
                self._ended = True

    async def enter(self, request: Request, patience: float = ENTERING_SECONDS) -> Answer:
        """Ask for a way into a room, of one node after another as they direct."""
        via, give_up_at = None, None
        while True:
            try:
                return await self.replies.ask(request, partial(self._route_by, via))
            except Redirect as redirect:
                if give_up_at or not redirect.node:
                    await trio.sleep(ASK_AGAIN_SECONDS * random.uniform(0.5, 1.0))
                give_up_at = give_up_at or trio.current_time() + patience
                try:
                    via = await self._link_to(redirect)
                    cause: PlayhallError = redirect
                except PlayhallError as error:
                    if not is_retryable(error):
                        raise
                    via, cause = None, error
                if trio.current_time() >= give_up_at:
                    raise Unreachable("unreachable", f"The room is out of reach. {cause}") from None

    def _route(self, request: Request) -> Connection | None:
        room = getattr(request, "room", None)
        return self._homes[room] if room in self._homes else self._route_by(None, request)

    def _route_by(self, link: Connection | None, _: Request) -> Connection | None:
        return link if link in self._links else next(iter(self._links), None)

    async def _link_to(self, redirect: Redirect) -> Connection | None:
        if not (node := redirect.node):
            return None
        with trio.move_on_after(REDIRECT_SECONDS):
            async with self._calling:
                for link in self._links:
                    if node in (link.node, *link.welcome.nodes[:1]):
                        return link
                return await self._take_up(await self._operator.call(node))
        raise Unreachable("unreachable", f"Its node, {node}, does not answer.")

    async def _take_up(self, link: Connection) -> Connection:
        if self._ended:  # While someone was being redirected.
            await link.aclose()
            raise Unreachable(ErrorCode.CLOSED, "The connection to the hall has been closed.")
        self._links.append(link)
        self._nursery.start_soon(self._carry, link)
        if len(self._links) == 1:
            self._follow_main()
        return link

    def _follow_main(self) -> None:
        welcome = self._links[0].welcome
        self.replies.resend()
        self._deliver(welcome, welcome.connection)
        self._report()

    async def _carry(self, link: Connection) -> None:
        def brisk() -> bool:
            return len(self._operator.told) > 1 and link in self._homes.values()

        await link.run(partial(self._hear, link), brisk)
        if link not in self._links:  # It was let go.
            return
        was_main = link is self._links[0]
        self._links.remove(link)
        for code in [code for code, home in self._homes.items() if home is link]:
            self._homes[code] = None
            if code not in self._regaining:
                self._regaining.add(code)
                self._nursery.start_soon(self._regain, code)
        self.replies.link_dropped(link)
        self._report(refusal(link.parting) if link.parting else None)
        if not self._links:
            await self._redial(link)
        elif was_main:
            self._follow_main()
        else:
            self.replies.resend()

    def _hear(self, link: Connection, message: Message) -> None:
        if isinstance(message, Nodes):
            self._operator.learn(message.nodes)
        elif isinstance(message, Left):
            self._homes.pop(message.room, None)
        self._deliver(message, link.welcome.connection)
        if isinstance(message, RoomInfo) and self._homes.get(message.room) is not link:
            self._homes[message.room] = link
            self.replies.resend()
        if len(self._links) > 1 and isinstance(message, Answer | Left):
            self._let_go_of_idle()

    def _let_go_of_idle(self) -> None:
        main, homes = self._links[0], set(self._homes.values())
        idle = [
            each for each in self._links if not (each in homes or self.replies.awaited_on(each))
        ]
        if main in idle and homes.isdisjoint(self._links):
            idle.remove(main)
        for link in idle:
            self._links.remove(link)
            link.drop()
        if main in idle:
            self._follow_main()

    async def _redial(self, last: Connection) -> None:
        give_up_at, wait = trio.current_time() + self._patience, FIRST_RETRY_SECONDS
        while not self._links:
            # Jitter keeps a restarted server from meeting all its clients at once.
            await trio.sleep(wait * random.uniform(0.5, 1.0))
            try:
                await self._take_up(await self._operator.call_any(last))
            except PlayhallError as error:
                if not is_retryable(error):
                    raise
                if error.code == ErrorCode.STORAGE:  # The hall is there, and says to wait.
                    give_up_at = trio.current_time() + self._patience
                elif trio.current_time() >= give_up_at:
                    raise Unreachable("link_lost", f"The link was lost. {error}") from None
                self._report(error)
            wait = min(2 * wait, LONGEST_RETRY_SECONDS)

    async def _regain(self, code: str) -> None:
        while code in self._homes and not self._homes[code]:
            try:
                await self.enter(self._way_back(code), max(self._patience, ENTERING_SECONDS))
            except Refused as why:
                if why.code == ErrorCode.STORAGE:
                    self._report(why)
                    await trio.sleep(2 * ASK_AGAIN_SECONDS)
                    continue
                self._homes.pop(code, None)
                self._deliver(Left(room=code, code=why.code, message=why.message), 0)
                self.replies.resend()
        self._regaining.remove(code)
        self._report()

    def _report(self, why: PlayhallError | None = None) -> None:
        """Say so if the status has changed. An outage's cause stands until there is another."""
        code, status = why and why.code, self.status
        if self._links and not self._regaining:
            status = Status(online=True)
        elif why and code == ErrorCode.STORAGE:
            status = Status(online=False, reason=why.message)
        elif status.online:
            status = Status(online=False, stopped=code == ErrorCode.SHUTDOWN)
        if status != self.status:
            self.status = status
            self._deliver(status, 0)
