"""The thin shell of trio around the hall: it accepts, and keeps time."""

import socket
import ssl
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial

import trio

from playhall.errors import ErrorCode, Refused, ungrouped
from playhall.protocol.framing import encode
from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Error
from playhall_server.hall.addresses import client_ip_of
from playhall_server.hall.hall import Hall
from playhall_server.net.connection import LINGER_SECONDS, Connection
from playhall_server.net.listener import accept
from playhall_server.net.poller import Poller
from playhall_server.net.timer import Timer
from playhall_server.net.tls import ServerCertificate
from playhall_server.runtime.bot_pool import BotPool
from playhall_server.runtime.cluster_link import NoCluster
from playhall_server.runtime.session import Session, SessionContext
from playhall_server.runtime.store_reader import StoreReader
from playhall_server.runtime.store_writer import StoreWriter
from playhall_server.store import Store

TURNED_AWAY_AT_ONCE = 64
"""From one address. To say why takes a handshake, so any more than this are simply closed."""
TURNING_AWAY_SECONDS = 2.0
WAKING_SECONDS = 0.002
"""However many rooms are due, the sockets get a turn after this long."""
_GOODBYE = Error(code=ErrorCode.SHUTDOWN, message="The server is shutting down.")

ClusterFactory = Callable[[Hall, StoreWriter, Callable[[], None]], NoCluster]
"""Makes a server's neighbours, given its `flush`."""


class Server:
    """Made by `open_server`."""

    def __init__(
        self, hall: Hall, store: Store, nursery: trio.Nursery, meet: ClusterFactory | None
    ) -> None:
        self.hall = hall
        self.store_writer = StoreWriter(hall, store, self.flush)
        self.neighbours = meet(hall, self.store_writer, self.flush) if meet else NoCluster()
        self.store_writer.on_recovered = partial(nursery.start_soon, self._open_exhibitions)
        self.store_reader = StoreReader(hall, self.store_writer, self.neighbours)
        self.connections: set[Connection] = set()
        self._bot_pool = BotPool(hall, self.flush)
        self._floor = SessionContext(
            hall, self.store_reader, self.neighbours, self.flush, threads=not store.instant
        )
        self._poller = Poller(lambda: self.store_writer.next_commit)
        self._nursery = nursery
        self._admitted, self._turned_away = Counter[str | None](), Counter[str | None]()
        self._timer = Timer()
        self._stopping = False

    def accept_from(self, listener: socket.socket, identity: ServerCertificate | None) -> None:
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
        self.hall.outbox.deliver()
        self.store_writer.nudge()
        self._bot_pool.nudge()
        self._timer.bring_forward(self.hall.due)

    async def _open_exhibitions(self) -> None:
        with suppress(Refused):  # It is done again when the store next mends.
            async with self.neighbours.taking_turns("exhibitions"):
                self.hall.open_exhibitions(trio.current_time())
        self.flush()

    async def _keep_time(self) -> None:
        due = self.hall.due
        while True:
            await self._timer.sleep_until(due)
            if self._stopping:
                return
            self._wake_rooms()
            self.flush()
            due = self.hall.due
            self._poller.poll(again_soon=due - trio.current_time() < 1.1 * FRAME_SECONDS)

    def _wake_rooms(self) -> None:
        hall, started = self.hall, trio.current_time()
        try:
            hall.wake(started)
            while hall.due < started < (now := trio.current_time()) < started + WAKING_SECONDS:
                hall.outbox.deliver()
                hall.wake(now)
        except Exception:
            hall.caught("waking the hall")

    async def _accept(self, listener: socket.socket, identity: ServerCertificate | None) -> None:
        while True:
            sock, host = await accept(listener)
            tls = identity.context if identity else None
            self._nursery.start_soon(self._serve, sock, client_ip_of(host), tls)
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
            sock, origin, tls, self._nursery, self._floor.chores, self._poller,
            over_network=over_network,
        )  # fmt: skip
        self.connections.add(connection)
        tally[origin] += 1
        try:
            with connection.scope:
                talk = Session(self._floor, connection)
                if parting := await (self._turn_away(connection) if crowded else talk.run()):
                    connection.close(encode(parting))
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
            ErrorCode.TOO_MANY_CONNECTIONS,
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
        self._poller.poll(again_soon=False)
        self.hall.checkpoint()
        await self.store_writer.write()
        goodbye = encode(_GOODBYE)
        for connection in self.connections:
            connection.close(goodbye)
        with trio.move_on_after(LINGER_SECONDS):
            for connection in [each for each in self.connections if each.over_network]:
                await connection.closed.wait()


@asynccontextmanager
async def open_server(
    hall: Hall, store: Store, meet: ClusterFactory | None = None
) -> AsyncIterator[Server]:
    """Run a hall for the length of the block. At the end, what is waiting is stored, and every
    connection is told and closed. The caller closes the store."""
    with ungrouped(), ExitStack() as afterwards:
        async with trio.open_nursery() as nursery:
            server = Server(hall, store, nursery, meet)
            afterwards.callback(server._poller.close)
            await server.store_reader.recover()
            server.neighbours.start(nursery)
            await server._open_exhibitions()
            for task in (
                server._keep_time,
                server._poller.run,
                server._bot_pool.run,
                server.store_writer.keep_writing,
                server.store_writer.keep_pruning,
            ):
                nursery.start_soon(task)
            try:
                yield server
            finally:
                with trio.CancelScope(shield=True):
                    await server._stop()
                nursery.cancel_scope.cancel()
