"""One connection of the load, on a plain selector.

`playhall.remote` spends more on a message than the server does, so with it a few thousand
connections would measure the load's own delays.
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
    family: socket.AddressFamily
    place: Any
    tls: ssl.SSLContext | None
    certificate: bytes | None

    @classmethod
    async def of(cls, address: Address) -> Self:
        """Dials once as any client does, so that the usual trust applies, and notes what answered.
        Raises `Unreachable` or `Untrusted`."""
        stream: Any = await dial(address)
        try:
            if not address.tls:
                return cls(stream.socket.family, stream.socket.getpeername(), None, None)
            tls, sock = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), stream.transport_stream.socket
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE  # `Line` compares instead.
            return cls(sock.family, sock.getpeername(), tls, stream.getpeercert(binary_form=True))
        finally:
            await trio.aclose_forcefully(stream)


class Line:
    """Each key of the selector has as its data the function to call when it is ready."""

    def __init__(
        self,
        to: Destination,
        selector: selectors.BaseSelector,
        opened: Callable[[], None],
        heard: Callable[[Iterable[Any]], None],
        lost: Callable[[str], None],
    ) -> None:
        self.received = 0
        """Bytes, inside TLS."""
        self.open = False
        self._to, self._selector = to, selector
        self._opened, self._heard, self._lost = opened, heard, lost
        self._decoder = Decoder(MAX_MESSAGE_BYTES)
        self._socket = socket.socket(to.family)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._socket.connect_ex(to.place)
        selector.register(self._socket, selectors.EVENT_WRITE, self._connected)

    def send(self, **request: object) -> None:
        """Requests are few and small, so a socket with no room for one counts as lost."""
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
            if self._to.tls:
                self._socket = self._to.tls.wrap_socket(self._socket, do_handshake_on_connect=False)
        except OSError as error:
            self._socket.close()
            self._fail(error)
            return
        self._selector.register(self._socket, selectors.EVENT_READ, self._shake_hands)
        self._shake_hands()

    def _shake_hands(self) -> None:
        try:
            if isinstance(self._socket, ssl.SSLSocket):
                self._socket.do_handshake()
                if self._socket.getpeercert(binary_form=True) != self._to.certificate:
                    raise ConnectionError("it showed another certificate")
        except ssl.SSLWantReadError:
            return
        except OSError as error:
            self._fail(error)
            return
        self._selector.modify(self._socket, selectors.EVENT_READ, self._read)
        self.open = True
        self._opened()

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
        self._heard(self._decoder.feed(data))

    def _fail(self, error: OSError) -> None:
        self.close()
        self._lost(error.strerror or str(error))
