"""One client's socket, with or without TLS.

A write goes straight to a non-blocking `send()`, and is queued only when that would block. That
is several times cheaper than a channel and a writer task for each connection.
"""

import contextlib
import socket
import ssl
from collections import deque
from collections.abc import Callable
from functools import partial

import trio

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol.limits import MAX_BACKLOG_BYTES
from playhall_server.effects.outbox import Poses
from playhall_server.net.poller import Poller, Read
from playhall_server.net.proxies import refuse_header
from playhall_server.net.silence import SilenceTimer
from playhall_server.net.throttle import Throttle

READ_BYTES = 16 * 1024
"""A read is this small so that one busy client cannot keep the others waiting."""
KERNEL_BUFFER_BYTES = 128 * 1024
"""Left to itself, the system would hold megabytes for a client that has stopped reading."""
PIECE_BYTES = 4096
"""Queued messages are joined up to this size. Other ways of queueing take far more memory."""
LINGER_SECONDS = 1.0
LINGER_READS = 8
_TLS_HANDSHAKE = b"\x16"


class Connection:
    """A client's socket. Whoever makes one serves it inside `scope`, and then calls `aclose`."""

    def __init__(
        self,
        sock: socket.socket,
        ip: str | None,
        tls: ssl.SSLContext | None,
        nursery: trio.Nursery,
        handshakes: Throttle,
        poller: Poller,
        *,
        over_network: bool,
    ) -> None:
        sock.setblocking(False)
        self.ip = ip
        self.over_network = over_network
        if sock.family in (socket.AF_INET, socket.AF_INET6):  # On Windows, a socket pair too.
            with contextlib.suppress(OSError):  # The client may be gone already.
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
        self.closed = trio.Event()
        self.scope = trio.CancelScope()
        """This is cancelled when the connection fails, or the client falls too far behind."""
        self.congested = False
        """Whether writes are being queued. It stays true once the connection has failed."""
        self.low_priority = False
        """Whether reading from this client can wait until the next frame."""
        self.silence = SilenceTimer()
        self._socket = sock
        self._sent = trio.lowlevel.ParkingLot()
        self._nursery, self._poller = nursery, poller
        self._backlog: deque[bytes] = deque()
        """The data that waits to be sent. The first piece may be partly sent already."""
        self._backlog_bytes = 0
        self._broken = self._said_goodbye = False
        self._context, self._handshakes = tls, handshakes
        self._tls: ssl.SSLObject | None = None
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()

    def write(self, data: bytes) -> None:
        """Send or queue the data. This is the hottest code of the server, so it avoids calls."""
        if self.congested and type(data) is Poses:
            return
        if self._tls:
            try:
                self._tls.write(data)
            except ssl.SSLError:  # The handshake never finished, or the session has failed.
                self._break()
            data = self._outgoing.read()
        if self.congested:
            self._queue(data)
            return
        try:
            if (sent := self._socket.send(data)) < len(data):
                self._queue(data[sent:])
        except BlockingIOError:
            self._queue(data)
        except OSError:
            self._break()

    def close(self, final_message: bytes) -> None:
        self.write(final_message)
        self._said_goodbye |= not self.congested
        self._break()

    async def wait_until_sent(self) -> None:
        """Wait until nothing is queued. If the connection fails first, `scope` is cancelled."""
        while self.congested:
            await self._sent.park()

    async def handshake(self) -> None:
        """Finish the TLS handshake, if any. What the client sends with it is dropped."""
        if self._context:
            await self.read(lambda _: False)

    async def read(self, serve_at_once: Callable[[bytes], bool]) -> bytes:
        """Return some decrypted bytes, or no bytes at the end of the stream.

        What arrives is first offered to `serve_at_once`. If that accepts it, this task sleeps on.
        Raises `Refused` if the client stays silent, or does not speak TLS where it must.
        """
        while self._context and not (self._tls and self._tls.version()):
            if not (data := await self._wait_for(self._receive)):
                return b""
            with self.silence.paused():
                async with self._handshakes:
                    self._tls = self._tls or self._begin(self._context, data)
                    if (plain := self._decrypt(self._tls, data)) is not None:
                        return plain
        return await self._wait_for(partial(self._offer, serve_at_once))

    async def aclose(self) -> None:
        """Close the socket, after giving the client a moment to read the final message.

        Closing at once, with data still arriving, would reset the connection and discard it.
        """
        try:
            if self._said_goodbye:
                with trio.move_on_after(LINGER_SECONDS), contextlib.suppress(OSError):
                    self._socket.shutdown(socket.SHUT_WR)
                    for _ in range(LINGER_READS):
                        if not await self._poller.read(self._socket, self._receive):
                            return
                    await trio.sleep_forever()
        finally:
            self._broken = self.congested = True
            self._poller.forget(self._socket)
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()
            self.closed.set()

    def _begin(self, context: ssl.SSLContext, first: bytes) -> ssl.SSLObject:
        if not first.startswith(_TLS_HANDSHAKE):
            refuse_header(first, self.ip)
            raise Refused(
                ErrorCode.TLS_REQUIRED, gettext("This server speaks TLS. Leave out the tcp://.")
            )
        return context.wrap_bio(self._incoming, self._outgoing, server_side=True)

    async def _wait_for(self, read: Read) -> bytes:
        data = None
        while data is None:
            self.silence.check()
            with trio.move_on_at(self.silence.deadline):
                data = await self._poller.read(self._socket, read, low_priority=self.low_priority)
        await trio.lowlevel.checkpoint_if_cancelled()  # The connection may have been closed since.
        return data

    def _offer(self, serve_at_once: Callable[[bytes], bool]) -> bytes | None:
        data = self._receive()
        if data and self._tls:
            data = self._decrypt(self._tls, data)
        return None if data and serve_at_once(data) else data

    def _receive(self) -> bytes | None:
        """Return what has arrived, no bytes at the end of the stream, or `None` for nothing yet."""
        try:
            return self._socket.recv(READ_BYTES)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def _decrypt(self, tls: ssl.SSLObject, data: bytes) -> bytes | None:
        """Decrypt data, and return it as `_receive` does. This also does the handshake."""
        self._incoming.write(data)
        plain, ended = b"", False
        try:
            while not ended and (self._incoming.pending or tls.pending()):
                chunk = tls.read(READ_BYTES)
                plain, ended = plain + chunk, not chunk
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            ended = True
        if reply := self._outgoing.read():
            self._queue(reply[0 if self.congested else self._try_send(reply) :])
        return plain if plain or ended else None

    def _queue(self, rest: bytes) -> None:
        if self._broken or not rest:
            return
        backlog = self._backlog
        self._backlog_bytes += len(rest)
        if backlog and len(backlog[-1]) + len(rest) <= PIECE_BYTES:
            rest = backlog.pop() + rest
        backlog.append(rest)
        if self._backlog_bytes - len(backlog[0]) > MAX_BACKLOG_BYTES:
            self._break()
        elif not self.congested:
            self.congested = True
            self._nursery.start_soon(self._drain)

    def _try_send(self, data: bytes) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self._break()
            return 0

    async def _drain(self) -> None:
        while self._backlog and not self._broken:
            try:
                await trio.lowlevel.wait_writable(self._socket)
            except trio.ClosedResourceError:
                return
            if self._broken:
                return
            first = self._backlog.popleft()
            sent = self._try_send(first)
            self._backlog_bytes -= sent
            if sent < len(first):
                self._backlog.appendleft(first[sent:])
        self.congested = self._broken
        self._sent.unpark_all()

    def _break(self) -> None:
        self._broken = self.congested = True
        self._backlog.clear()
        self.scope.cancel()
