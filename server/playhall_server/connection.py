"""One client's socket, with or without TLS.

A write goes straight to a non-blocking `send()`, and is queued only when that would block. That
is several times cheaper than a channel and a writer task for each connection.
"""

import contextlib
import socket
import ssl
from collections import deque

import trio

from playhall.errors import Refused
from playhall.protocol.limits import MAX_BACKLOG_BYTES

READ_BYTES = 16 * 1024
"""Small enough that one busy client cannot keep the others waiting."""
LINGER_SECONDS = 1.0
_TLS_HANDSHAKE = b"\x16"


class Connection:
    """Whoever makes it runs its work inside `scope`, and calls `aclose` at the end."""

    def __init__(self, sock: socket.socket, tls: ssl.SSLContext | None, nursery: trio.Nursery):
        sock.setblocking(False)
        if sock.family in (socket.AF_INET, socket.AF_INET6):
            with contextlib.suppress(OSError):  # The client may be gone already.
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.scope = trio.CancelScope()
        """Cancelled when the connection fails, or its reader falls too far behind."""
        self.congested = False
        self._socket = sock
        self._nursery = nursery
        self._backlog: deque[memoryview] = deque()
        self._backlog_bytes = 0
        self._broken = False
        self._context = tls
        self._tls: ssl.SSLObject | None = None
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()

    def write(self, data: bytes) -> None:
        if self._broken:
            return
        if self._tls:
            try:
                self._tls.write(data)
            except ssl.SSLError:  # The handshake never finished, or the session has failed.
                self._break()
                return
            data = self._outgoing.read()
        self._send(data)

    def hang_up(self) -> None:
        self._break()

    async def read(self) -> bytes:
        """Some plain bytes, or none at the end of the stream."""
        while data := await self._receive():
            if self._context is None:
                return data
            if self._tls is None:
                if not data.startswith(_TLS_HANDSHAKE):
                    raise Refused("tls_required", "This server speaks TLS. Leave out the tcp://.")
                self._tls = self._context.wrap_bio(self._incoming, self._outgoing, server_side=True)
            plain, ended = self._decrypt(self._tls, data)
            if plain:
                return plain
            if ended:
                break
        return b""

    async def aclose(self, *, linger: bool) -> None:
        """With `linger`, give the client a moment to read our last words. To close at once, with
        its data still arriving, would reset the connection and discard them."""
        try:
            if linger and not self._broken and not self.congested:
                with trio.move_on_after(LINGER_SECONDS), contextlib.suppress(OSError):
                    self._socket.shutdown(socket.SHUT_WR)
                    while await self._receive():
                        pass
        finally:
            self._broken = True
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()

    async def _receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            try:
                return self._socket.recv(READ_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                return b""

    def _decrypt(self, tls: ssl.SSLObject, data: bytes) -> tuple[bytes, bool]:
        """The plain bytes so far, and whether the session has ended. Reading shakes hands too."""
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
        if self._outgoing.pending:
            self._send(self._outgoing.read())
        return plain, ended

    def _send(self, data: bytes) -> None:
        sent = 0 if self.congested else self._try_send(data)
        if sent == len(data) or self._broken:
            return
        self._backlog.append(memoryview(data)[sent:])
        self._backlog_bytes += len(data) - sent
        if self._backlog_bytes - len(self._backlog[0]) > MAX_BACKLOG_BYTES:
            self._break()
        elif not self.congested:
            self.congested = True
            self._nursery.start_soon(self._drain)

    def _try_send(self, data: bytes | memoryview) -> int:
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
        self.congested = False

    def _break(self) -> None:
        self._broken = True
        self._backlog.clear()
        self.scope.cancel()
