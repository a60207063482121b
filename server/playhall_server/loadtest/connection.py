"""A minimal client connection for load tests, on a plain selector.

`playhall.remote` spends more CPU on a message than the server does. With a few thousand
connections, a test that used it would measure its own delays.
"""

import selectors
import socket
import ssl
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import trio

from playhall.protocol.address import Address
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall.remote.dial import dial

_READ_BYTES = 1 << 16


@dataclass(frozen=True)
class Destination:
    """A node's resolved socket address, and the certificate that it must present."""

    family: socket.AddressFamily
    socket_address: Any
    tls: ssl.SSLContext | None
    certificate: bytes | None

    @classmethod
    async def of(cls, address: Address) -> Self:
        """Connect once as a normal client, and record the peer's address and certificate.

        The usual trust checks apply. Raises `Unreachable` or `Untrusted`.
        """
        stream: Any = await dial(address)
        try:
            if not address.tls:
                return cls(stream.socket.family, stream.socket.getpeername(), None, None)
            tls, sock = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), stream.transport_stream.socket
            # `Connection` compares the certificate with the one that is recorded here.
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
            return cls(sock.family, sock.getpeername(), tls, stream.getpeercert(binary_form=True))
        finally:
            await trio.aclose_forcefully(stream)


class Connection:
    """A non-blocking connection that reports to its owner through callbacks.

    The data of each selector key is the function to call when the socket is ready.
    """

    def __init__(
        self,
        destination: Destination,
        selector: selectors.BaseSelector,
        on_open: Callable[[], None],
        on_messages: Callable[[Iterable[Any]], None],
        on_lost: Callable[[str], None],
    ) -> None:
        self.received = 0
        """The number of bytes received, not counting TLS overhead."""
        self.open = False
        self._destination, self._selector = destination, selector
        self._on_open, self._on_messages, self._on_lost = on_open, on_messages, on_lost
        self._decoder = Decoder(MAX_MESSAGE_BYTES)
        self._socket = socket.socket(destination.family)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket.connect_ex(destination.socket_address)
        selector.register(self._socket, selectors.EVENT_WRITE, self._connected)

    def send(self, **request: object) -> None:
        """Send a request, if the connection is open.

        Requests are few and small, so a full socket buffer is treated as a lost connection.
        """
        try:
            if self.open:
                self._socket.sendall(encode(request))
        except OSError as error:
            self._fail(error)

    def close(self) -> None:
        if self._socket.fileno() != -1:
            self._selector.unregister(self._socket)
            self._socket.close()
        self.open = False

    def _connected(self) -> None:
        self._selector.unregister(self._socket)
        try:
            if self._destination.tls:
                self._socket = self._destination.tls.wrap_socket(
                    self._socket, do_handshake_on_connect=False
                )
        except OSError as error:
            self._socket.close()
            self._fail(error)
            return
        self._selector.register(self._socket, selectors.EVENT_READ, self._handshake)
        self._handshake()

    def _handshake(self) -> None:
        try:
            if isinstance(self._socket, ssl.SSLSocket):
                self._socket.do_handshake()
                if self._socket.getpeercert(binary_form=True) != self._destination.certificate:
                    raise ConnectionError("it showed another certificate")
        except ssl.SSLWantReadError:
            return
        except OSError as error:
            self._fail(error)
            return
        self._selector.modify(self._socket, selectors.EVENT_READ, self._read)
        self.open = True
        self._on_open()

    def _read(self) -> None:
        try:
            if not (data := self._socket.recv(_READ_BYTES)):
                raise ConnectionError("the server hung up")
        except (BlockingIOError, ssl.SSLWantReadError):
            return
        except OSError as error:
            self._fail(error)
            return
        self.received += len(data)
        self._on_messages(self._decoder.feed(data))

    def _fail(self, error: OSError) -> None:
        self.close()
        self._on_lost(error.strerror or str(error))
