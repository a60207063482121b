"""The thin shell of trio around the hall: it accepts, and keeps time."""

import socket
import ssl
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial

import trio

from playhall.errors import Refused, ungrouped
from playhall.protocol.framing import encode
from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Error
from playhall_server.core.hall import Hall
from playhall_server.core.origin import origin_of
from playhall_server.shell.alarm import Alarm
from playhall_server.shell.archive import Archive
from playhall_server.shell.certificate import Identity
from playhall_server.shell.connection import LINGER_SECONDS, Connection
from playhall_server.shell.conversation import Conversation, Floor
from playhall_server.shell.listen import accept
from playhall_server.shell.neighbours import Neighbours
from playhall_server.shell.scribe import Scribe
from playhall_server.shell.switchboard import Switchboard
from playhall_server.shell.thinkers import Thinkers
from playhall_server.store import Store

TURNED_AWAY_AT_ONCE = 64
"""From one address. To say why takes a handshake, so any more than this are simply closed."""
TURNING_AWAY_SECONDS = 2.0
WAKING_SECONDS = 0.002
"""However many rooms are due, the sockets get a turn after this long."""
_GOODBYE = Error(code="shutdown", message="The server is shutting down.")

Meet = Callable[[Hall, Scribe, Callable[[], None]], Neighbours]
"""Makes a server's neighbours, given its `flush`."""


class Server:
    """Made by `open_server`."""

    def __init__(self, hall: Hall, store: Store, nursery: trio.Nursery, meet: Meet | None) -> None:
        self.hall = hall
        self.scribe = Scribe(hall, store, self.flush)
        self.neighbours = meet(hall, self.scribe, self.flush) if meet else Neighbours()
        self.scribe.on_mending = partial(nursery.start_soon, self._open_exhibitions)
        self.archive = Archive(hall, self.scribe, self.neighbours)
        self.connections: set[Connection] = set()
        self._thinkers = Thinkers(hall, self.flush)
        self._floor = Floor(
            hall, self.archive, self.neighbours, self.flush, threads=not store.instant
        )
        self._switchboard = Switchboard(lambda: self.scribe.next_commit)
        self._nursery = nursery
        self._admitted, self._turned_away = Counter[str | None](), Counter[str | None]()
        self._alarm = Alarm()
        self._stopping = False

    def accept_from(self, listener: socket.socket, identity: Identity | None) -> None:
        """Serve whoever connects. The caller closes the listener, once the server has stopped."""
        self._nursery.start_soon(self._accept, listener, identity)
        if identity:
            self._nursery.start_soon(identity.follow_renewals)

    async def dial(self, origin: str | None = None) -> trio.abc.Stream:
        """A stream to this server from within the process, with no port."""
        ours, theirs = socket.socketpair()
        self._nursery.start_soon(partial(self._serve, ours, origin, None, over_network=False))
        await trio.lowlevel.checkpoint_if_cancelled()
        return trio.SocketStream(trio.socket.from_stdlib_socket(theirs))

    def flush(self) -> None:
        """Call after touching the hall: sends its mail, and wakes it earlier if need be."""
        self.hall.post.deliver()
        self.scribe.nudge()
        self._thinkers.nudge()
        self._alarm.bring_forward(self.hall.due)

    async def _open_exhibitions(self) -> None:
        with suppress(Refused):  # It is done again when the store next mends.
            async with self.neighbours.taking_turns("exhibitions"):
                self.hall.open_exhibitions(trio.current_time())
        self.flush()

    async def _keep_time(self) -> None:
        due = self.hall.due
        while True:
            await self._alarm.sleep_until(due)
            if self._stopping:
                return
            self._wake_rooms()
            self.flush()
            due = self.hall.due
            self._switchboard.poll(again_soon=due - trio.current_time() < 1.1 * FRAME_SECONDS)

    def _wake_rooms(self) -> None:
        hall, started = self.hall, trio.current_time()
        try:
            hall.wake(started)
            while hall.due < started < (now := trio.current_time()) < started + WAKING_SECONDS:
                hall.post.deliver()
                hall.wake(now)
        except Exception:
            hall.caught("waking the hall")

    async def _accept(self, listener: socket.socket, identity: Identity | None) -> None:
        while True:
            sock, host = await accept(listener)
            tls = identity.context if identity else None
            self._nursery.start_soon(self._serve, sock, origin_of(host), tls)
            async with self._floor.chores:  # No faster than handshakes are being done.
                pass

    async def _serve(
        self,
        sock: socket.socket,
        origin: str | None,
        tls: ssl.SSLContext | None,
        *,
        over_network: bool = True,
    ) -> None:
        crowded = origin and self._admitted[origin] >= self.hall.settings.max_per_address
        tally = self._turned_away if crowded else self._admitted
        if self._stopping or (crowded and tally[origin] >= TURNED_AWAY_AT_ONCE):
            sock.close()
            return
        connection = Connection(
            sock, origin, tls, self._nursery, self._floor.chores, self._switchboard,
            over_network=over_network,
        )  # fmt: skip
        self.connections.add(connection)
        tally[origin] += 1
        try:
            with connection.scope:
                talk = Conversation(self._floor, connection)
                if parting := await (self._turn_away(connection) if crowded else talk.run()):
                    connection.hang_up(encode(parting))
        except Exception:
            self.hall.caught("serving a connection")
        finally:
            try:
                await connection.aclose()
            finally:
                self.connections.discard(connection)
                tally[origin] -= 1
                if not tally[origin]:
                    del tally[origin]

    async def _turn_away(self, connection: Connection) -> Error:
        most = self.hall.settings.max_per_address
        refusal = Refused(
            "too_many_connections",
            f"This server takes at most {most} connections from one address. Close one, or ask "
            "its host to raise max_per_address.",
        )
        with trio.move_on_after(TURNING_AWAY_SECONDS):
            try:
                await connection.shake_hands()
            except Refused as other:
                refusal = other
        return self.hall.refusal(None, refusal)

    async def _stop(self) -> None:
        self._stopping = True
        self._switchboard.poll(again_soon=False)
        self.hall.checkpoint()
        await self.scribe.write()
        goodbye = encode(_GOODBYE)
        for connection in self.connections:
            connection.hang_up(goodbye)
        with trio.move_on_after(LINGER_SECONDS):
            for connection in [each for each in self.connections if each.over_network]:
                await connection.closed.wait()


@asynccontextmanager
async def open_server(hall: Hall, store: Store, meet: Meet | None = None) -> AsyncIterator[Server]:
    """Run a hall for the length of the block. At the end, what is waiting is stored, and every
    connection is told and closed. The caller closes the store."""
    with ungrouped(), ExitStack() as afterwards:
        async with trio.open_nursery() as nursery:
            server = Server(hall, store, nursery, meet)
            afterwards.callback(server._switchboard.close)
            await server.archive.recover()
            server.neighbours.start(nursery)
            await server._open_exhibitions()
            for task in (
                server._keep_time,
                server._switchboard.run,
                server._thinkers.run,
                server.scribe.keep_writing,
                server.scribe.keep_pruning,
            ):
                nursery.start_soon(task)
            try:
                yield server
            finally:
                with trio.CancelScope(shield=True):
                    await server._stop()
                nursery.cancel_scope.cancel()
