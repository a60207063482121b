"""Runs a hall on trio: it accepts connections, wakes the hall on time, and starts its tasks."""

import socket
import ssl
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from functools import partial

import trio

from playhall.errors import ErrorCode, Refused, ungrouped
from playhall.i18n import gettext
from playhall.protocol.framing import encode
from playhall.protocol.limits import FRAME_SECONDS
from playhall.protocol.messages import Error
from playhall_server.hall.addresses import PublicAddresses, client_ip_of
from playhall_server.hall.hall import Hall
from playhall_server.net.connection import LINGER_SECONDS, Connection
from playhall_server.net.listener import accept
from playhall_server.net.poller import Poller
from playhall_server.net.proxies import TrustedProxies
from playhall_server.net.throttle import Throttle
from playhall_server.net.timer import Timer
from playhall_server.net.tls import ServerCertificate
from playhall_server.runtime.bot_pool import BotPool
from playhall_server.runtime.cluster_link import Cluster, NoCluster
from playhall_server.runtime.handlers import Services
from playhall_server.runtime.match_pool import MatchPool
from playhall_server.runtime.password_hasher import PasswordHasher
from playhall_server.runtime.session import Session, SessionContext
from playhall_server.runtime.storage.maintenance import Maintenance
from playhall_server.runtime.storage.player_records import PlayerRecords
from playhall_server.runtime.storage.room_loader import RoomLoader
from playhall_server.runtime.storage.store_reader import StoreReader
from playhall_server.runtime.storage.store_writer import StoreWriter
from playhall_server.store import Store

NORMAL_SHARE, BULK_SHARE = 0.5, 0.15
"""The share of the server's time that each of the two throttles may take."""
REFUSED_AT_ONCE = 64
"""How many surplus connections of one address are told why they are refused. That takes a TLS
handshake, so any more are simply closed."""
REFUSAL_SECONDS = 2.0
WAKING_SECONDS = 0.002
"""However many rooms are due, the sockets are read again after this long."""
_SHUTDOWN = Error(code=ErrorCode.SHUTDOWN, message=gettext("The server is shutting down."))

ClusterFactory = Callable[[Hall, StoreWriter], Cluster]


class Server:
    """A running hall, made by `open_server`."""

    def __init__(
        self,
        hall: Hall,
        store: Store,
        nursery: trio.Nursery,
        make_cluster: ClusterFactory | None,
        addresses: PublicAddresses | None,
    ) -> None:
        """A server with no `addresses` is offline: only this process can connect to it."""
        self.hall, self.addresses = hall, addresses or PublicAddresses()
        self.store_writer = writer = StoreWriter(hall, store)
        self.cluster: Cluster = make_cluster(hall, writer) if make_cluster else NoCluster()
        self.connections: set[Connection] = set()
        self._room_loader = RoomLoader(hall, writer, self.cluster)
        self._bot_pool, self._match_pool = BotPool(hall), MatchPool(hall, offline=not addresses)
        self.store_reader = reader = StoreReader(hall, writer, self.cluster)
        self.players = PlayerRecords(hall, writer, reader)
        self.maintenance = Maintenance(hall, writer, reader)
        hasher = PasswordHasher(in_thread=not store.instant)
        services = Services(hall, self.cluster, self._room_loader, reader, hasher, self.players)
        self._sessions = SessionContext(
            services, self.addresses, Throttle(NORMAL_SHARE), Throttle(BULK_SHARE)
        )
        self._poller = Poller(writer.next_commit, hall.transaction_group)
        self._nursery = nursery
        self._admitted, self._refused = Counter[str | None](), Counter[str | None]()
        self._proxies = TrustedProxies(hall.settings.trusted_proxies)
        self._timer = Timer()
        self._stopping = False
        hall.clock.set(time.time(), trio.current_time())
        hall.subscribe(self._notify_tasks)

    def accept_from(self, listener: socket.socket, certificate: ServerCertificate | None) -> None:
        """Serve whoever connects. The caller closes the listener, once the server has stopped."""
        self._nursery.start_soon(self._accept, listener, certificate)
        if certificate:
            self._nursery.start_soon(certificate.follow_renewals)

    async def dial(self, ip: str | None = None) -> trio.abc.Stream:
        """Return a stream to this server from within the process, which needs no port."""
        ours, theirs = socket.socketpair()
        self._nursery.start_soon(partial(self._serve, ours, ip, None, over_network=False))
        await trio.lowlevel.checkpoint_if_cancelled()
        return trio.SocketStream(trio.socket.from_stdlib_socket(theirs))

    def _notify_tasks(self) -> None:
        """Wake the tasks that a transaction has left work for."""
        self.store_writer.notify()
        self.players.notify()
        self._bot_pool.notify()
        self._match_pool.notify()
        self._timer.bring_forward(self.hall.due)

    async def _open_exhibitions(self) -> None:
        try:
            async with self.cluster.lock("exhibitions"):
                self.hall.open_exhibitions(trio.current_time())
        except Refused:
            pass  # The store is down, and this is tried again when it recovers.
        except Exception:
            self.hall.log_error("opening the exhibitions")

    async def _reopen_exhibitions(self) -> None:
        """Replace the exhibitions that an outage kept from being stored."""
        while True:
            await self.store_writer.wait_until_recovered()
            await self._open_exhibitions()

    async def _keep_time(self) -> None:
        while True:
            await self._timer.sleep_until(self.hall.due)
            if self._stopping:
                return
            try:
                self._wake_hall()
            except Exception:
                self.hall.log_error("waking the hall")

    def _wake_hall(self) -> None:
        hall, started = self.hall, trio.current_time()
        hall.wake(started)
        while (due := hall.due) < started < (now := trio.current_time()) < started + WAKING_SECONDS:
            hall.wake(now)
        self._poller.poll(again_soon=due - trio.current_time() < 1.1 * FRAME_SECONDS)

    async def _accept(self, listener: socket.socket, certificate: ServerCertificate | None) -> None:
        while True:
            sock, host = await accept(listener)
            tls = certificate.context if certificate else None
            if host in self._proxies:
                self._nursery.start_soon(self._serve_from_proxy, sock, host, tls)
            else:
                self._nursery.start_soon(self._serve, sock, client_ip_of(host), tls)
            async with self._sessions.normal:  # Accept no faster than handshakes are being done.
                pass

    async def _serve_from_proxy(
        self, sock: socket.socket, proxy: str, tls: ssl.SSLContext | None
    ) -> None:
        with sock:
            if host := await self._proxies.client_of(sock, proxy):
                await self._serve(sock, client_ip_of(host), tls)

    async def _serve(
        self,
        sock: socket.socket,
        ip: str | None,
        tls: ssl.SSLContext | None,
        *,
        over_network: bool = True,
    ) -> None:
        surplus = ip and self._admitted[ip] >= self.hall.settings.max_per_address
        counts = self._refused if surplus else self._admitted
        if self._stopping or (surplus and counts[ip] >= REFUSED_AT_ONCE):
            sock.close()
            return
        connection = Connection(
            sock, ip, tls, self._nursery, self._sessions.normal, self._poller,
            over_network=over_network,
        )  # fmt: skip
        self.connections.add(connection)
        counts[ip] += 1
        try:
            with connection.scope:
                session = Session(self._sessions, connection)
                if error := await (self._refuse(connection) if surplus else session.run()):
                    connection.close(encode(error))
        except Exception:
            self.hall.log_error("serving a connection")
        except BaseException:  # The whole server has been cancelled, as by Stop hosting.
            connection.close(encode(_SHUTDOWN))
            raise
        finally:
            try:
                await connection.aclose()
            finally:
                self.connections.discard(connection)
                counts[ip] -= 1
                if not counts[ip]:
                    del counts[ip]

    async def _refuse(self, connection: Connection) -> Error:
        most = self.hall.settings.max_per_address
        refusal = Refused(
            ErrorCode.TOO_MANY_CONNECTIONS,
            gettext(
                "This server takes at most {most} connections from one address. Close one, or ask "
                "its host to raise max_per_address.",
                most=most,
            ),
        )
        with trio.move_on_after(REFUSAL_SECONDS):
            try:
                await connection.handshake()
            except Refused as other:
                refusal = other
        return self.hall.refusal(None, refusal)

    async def _start(self) -> None:
        await self.maintenance.measure()
        await self._room_loader.recover()
        self.cluster.start(self._nursery)
        await self._open_exhibitions()
        for task in (
            self._keep_time,
            self._reopen_exhibitions,
            self._poller.run,
            self._bot_pool.run,
            self._match_pool.run,
            self.store_writer.keep_writing,
            self._room_loader.keep_recording_rest,
            self.players.keep_saving,
            self.maintenance.run,
        ):
            self._nursery.start_soon(task)

    async def _stop(self) -> None:
        self._stopping = True
        self._poller.poll(again_soon=False)
        self.hall.checkpoint(trio.current_time())
        await self.store_writer.write()
        await self._room_loader.record_rest()
        await self.players.save()
        shutdown = encode(_SHUTDOWN)
        for connection in self.connections:
            connection.close(shutdown)
        with trio.move_on_after(LINGER_SECONDS):
            for connection in [each for each in self.connections if each.over_network]:
                await connection.closed.wait()


@asynccontextmanager
async def open_server(
    hall: Hall,
    store: Store,
    make_cluster: ClusterFactory | None = None,
    addresses: PublicAddresses | None = None,
) -> AsyncIterator[Server]:
    """Run a hall for the length of the block. The caller closes the store.

    At the end, all pending writes are stored, and every connection is told and closed.
    """
    with ungrouped(), ExitStack() as afterwards:
        async with trio.open_nursery() as nursery:
            server = Server(hall, store, nursery, make_cluster, addresses)
            afterwards.callback(server._poller.close)
            await server._start()
            try:
                yield server
            finally:
                with trio.CancelScope(shield=True):
                    await server._stop()
                nursery.cancel_scope.cancel()
