"""Keeps a connection to the hall, and one to each node that hosts a room of this client's.

With one server there is only the main connection. With several, the connection to a room's node
becomes the main one, unless the client still has a room or a pending request on the old one. Most
clients therefore keep a single connection.
"""

import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVarTuple

import trio

from playhall.errors import ErrorCode, PlayhallError, Redirect, Refused, Unreachable, followed_by
from playhall.i18n import gettext
from playhall.protocol.messages import Answer, Left, Message, Nodes, RoomInfo
from playhall.protocol.requests import Request
from playhall.protocol.tournaments import TournamentInfo
from playhall.remote.connection import Connection, refusal
from playhall.remote.node_selection import Connector, is_retryable
from playhall.remote.pending import PendingRequests

Ts = TypeVarTuple("Ts")

FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 5.0
REDIRECT_RETRY_SECONDS = 0.5
REDIRECT_SECONDS = 5.0
"""The timeout for connecting to the node that a redirect names.

If that node has frozen, another will soon take over its rooms.
"""
ENTER_SECONDS = 20.0
"""How long to follow redirects to a room. It is enough for another node to take the room over."""
_DESCRIPTIONS = (RoomInfo, TournamentInfo)
"""The messages that a client gets on entering a room."""


@dataclass(frozen=True)
class Status:
    """A change in whether the client is connected to the hall."""

    online: bool
    stopped: bool = False
    """Whether the server said that it was shutting down."""
    reason: str | None = None
    """Why play is suspended, if the server said that it cannot save."""


class ConnectionPool:
    """A client's connections to a hall. Call `open`, and then `run` until the client is done."""

    _nursery: trio.Nursery

    def __init__(
        self,
        connector: Connector,
        patience: float,
        deliver: Callable[[Message | Status, int], None],
        rejoin_request: Callable[[str], Request],
    ) -> None:
        """Create a pool that gives up after `patience` seconds without a connection.

        `deliver` is called with each message and the number of the connection that it came on.
        `rejoin_request` returns the request that re-enters a room.
        """
        self.pending = PendingRequests(self._route)
        self.status = Status(online=True)
        self._connector, self._patience = connector, patience
        self._deliver, self._rejoin_request = deliver, rejoin_request
        self._connections: list[Connection] = []
        """The open connections, with the main one first."""
        self._room_connections: dict[str, Connection | None] = {}
        """Each room's connection. It is `None` during a rejoin, and the room's requests wait."""
        self._rejoining: set[str] = set()
        self._connect_lock = trio.Lock()
        self._ended = False

    async def open(self) -> None:
        self._connections.append(await self._connector.connect_any())

    async def run(self, started: Callable[[], None]) -> None:
        """Run the connections, and replace those that drop.

        Raises if the hall or a room stays unreachable for too long, or if the hall refuses the
        client.
        """
        async with trio.open_nursery() as self._nursery:
            self._nursery.start_soon(self._run_connection, self._connections[0])
            self._on_new_main()
            started()
            try:
                await trio.sleep_forever()
            finally:
                self._ended = True

    def start_soon(self, task: Callable[[*Ts], Awaitable[object]], *arguments: *Ts) -> None:
        """Run a task for as long as the pool runs."""
        if not self._ended:
            self._nursery.start_soon(task, *arguments)

    async def enter(self, request: Request, patience: float = ENTER_SECONDS) -> Answer:
        """Send a request that enters a room, and follow redirects for up to `patience` seconds."""
        via, give_up_at = None, None
        while True:
            try:
                return await self.pending.ask(request, partial(self._route_via, via))
            except Redirect as redirect:
                if give_up_at or not redirect.node:
                    await trio.sleep(REDIRECT_RETRY_SECONDS * random.uniform(0.5, 1.0))
                give_up_at = give_up_at or trio.current_time() + patience
                try:
                    via = await self._connection_for(redirect)
                    cause: PlayhallError = redirect
                except PlayhallError as error:
                    if not is_retryable(error):
                        raise
                    via, cause = None, error
                if trio.current_time() >= give_up_at:
                    why = followed_by(gettext("The room is out of reach."), cause.translatable)
                    raise Unreachable("unreachable", why) from None

    def _route(self, request: Request) -> Connection | None:
        """Return the connection of the request's room, or otherwise the main connection."""
        room = getattr(request, "room", None)
        return (
            self._room_connections[room]
            if room in self._room_connections
            else self._route_via(None, request)
        )

    def _route_via(self, connection: Connection | None, _: Request) -> Connection | None:
        """Return this connection if it is still open, or otherwise the main connection."""
        if connection in self._connections:
            return connection
        return next(iter(self._connections), None)

    async def _connection_for(self, redirect: Redirect) -> Connection | None:
        """Return a connection to the node that a redirect names, opening one if necessary."""
        if not (node := redirect.node):
            return None
        with trio.move_on_after(REDIRECT_SECONDS):
            async with self._connect_lock:
                for connection in self._connections:
                    if node in (connection.node, *connection.welcome.nodes[:1]):
                        return connection
                return await self._add(await self._connector.connect(node))
        raise Unreachable("unreachable", gettext("Its node, {node}, does not answer.", node=node))

    async def _add(self, connection: Connection) -> Connection:
        if self._ended:  # The pool stopped while a redirect was being followed.
            await connection.aclose()
            raise Unreachable(
                ErrorCode.CLOSED, gettext("The connection to the hall has been closed.")
            )
        self._connections.append(connection)
        self._nursery.start_soon(self._run_connection, connection)
        if len(self._connections) == 1:
            self._on_new_main()
        return connection

    def _on_new_main(self) -> None:
        """Send the waiting requests and deliver the welcome of a new main connection."""
        welcome = self._connections[0].welcome
        self.pending.resend()
        self._deliver(welcome, welcome.connection)
        self._update_status()

    async def _run_connection(self, connection: Connection) -> None:
        """Run a connection until it drops, and then rejoin its rooms and reconnect as needed."""

        def can_fail_over() -> bool:
            return (
                len(self._connector.advertised) > 1
                and connection in self._room_connections.values()
            )

        await connection.run(partial(self._on_message, connection), can_fail_over)
        if connection not in self._connections:  # It was closed for being idle.
            return
        was_main = connection is self._connections[0]
        self._connections.remove(connection)
        for code in [code for code, each in self._room_connections.items() if each is connection]:
            self._room_connections[code] = None
            if code not in self._rejoining:
                self._rejoining.add(code)
                self._nursery.start_soon(self._rejoin, code)
        self.pending.connection_dropped(connection)
        self._update_status(refusal(connection.close_reason) if connection.close_reason else None)
        if not self._connections:
            await self._reconnect(connection)
        elif was_main:
            self._on_new_main()
        else:
            self.pending.resend()

    def _on_message(self, connection: Connection, message: Message) -> None:
        if isinstance(message, Nodes):
            self._connector.set_advertised(message.nodes)
        elif isinstance(message, Left):
            self._room_connections.pop(message.room, None)
        self._deliver(message, connection.welcome.connection)
        if (
            isinstance(message, _DESCRIPTIONS)
            and self._room_connections.get(message.room) is not connection
        ):
            self._room_connections[message.room] = connection
            self.pending.resend()
        if len(self._connections) > 1 and isinstance(message, Answer | Left):
            self._close_idle()

    def _close_idle(self) -> None:
        """Close the connections with no room and no pending request, but always keep one."""
        main, with_rooms = self._connections[0], set(self._room_connections.values())
        idle = [
            each
            for each in self._connections
            if not (each in with_rooms or self.pending.any_sent_on(each))
        ]
        if main in idle and with_rooms.isdisjoint(self._connections):
            idle.remove(main)
        for connection in idle:
            self._connections.remove(connection)
            connection.drop()
        if main in idle:
            self._on_new_main()

    async def _reconnect(self, last: Connection) -> None:
        """Reconnect with exponential backoff, or raise once the patience has run out."""
        give_up_at, wait = trio.current_time() + self._patience, FIRST_RETRY_SECONDS
        while not self._connections:
            # Jitter stops all of a restarted server's clients from reconnecting at once.
            await trio.sleep(wait * random.uniform(0.5, 1.0))
            try:
                await self._add(await self._connector.connect_any(last))
            except PlayhallError as error:
                if not is_retryable(error):
                    raise
                if error.code == ErrorCode.STORAGE:  # The hall is up, and asks us to wait.
                    give_up_at = trio.current_time() + self._patience
                elif trio.current_time() >= give_up_at:
                    why = followed_by(gettext("The link was lost."), error.translatable)
                    raise Unreachable("link_lost", why) from None
                self._update_status(error)
            wait = min(2 * wait, LONGEST_RETRY_SECONDS)

    async def _rejoin(self, code: str) -> None:
        """Re-enter a room whose connection dropped. If that is refused, deliver a `Left`."""
        while code in self._room_connections and not self._room_connections[code]:
            try:
                await self.enter(self._rejoin_request(code), max(self._patience, ENTER_SECONDS))
            except Refused as why:
                if why.code == ErrorCode.STORAGE:
                    self._update_status(why)
                    await trio.sleep(2 * REDIRECT_RETRY_SECONDS)
                    continue
                self._room_connections.pop(code, None)
                self._deliver(Left(room=code, code=why.code, message=why.translatable), 0)
                self.pending.resend()
        self._rejoining.remove(code)
        self._update_status()

    def _update_status(self, why: PlayhallError | None = None) -> None:
        """Deliver the status if it has changed. An outage keeps its cause until it has another."""
        code, status = why and why.code, self.status
        if self._connections and not self._rejoining:
            status = Status(online=True)
        elif why and code == ErrorCode.STORAGE:
            status = Status(online=False, reason=why.translatable)
        elif status.online:
            status = Status(online=False, stopped=code == ErrorCode.SHUTDOWN)
        if status != self.status:
            self.status = status
            self._deliver(status, 0)
