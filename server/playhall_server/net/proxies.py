"""The PROXY protocol, by which a tunnel or a load balancer says whom a connection is from."""

import ipaddress
import logging
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import trio

from playhall.errors import ErrorCode, Refused

log = logging.getLogger(__name__)

HEADER_SECONDS = 5.0
MOST_HEADER_BYTES = 4096
MOST_AWAITED = 1024
"""At most this many connections from proxies may be waiting to say whom they are from."""
_SIGNATURES = (b"PROXY", b"\r\n\r\n\0")
"""How the two versions begin. Neither TLS nor a message of a legal length begins as they do."""

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


class TrustedProxies:
    def __init__(self, networks: Sequence[Network]) -> None:
        self._networks, self._awaited = networks, 0

    def __contains__(self, host: str) -> bool:
        if not self._networks:
            return False
        address = ipaddress.ip_address(host.partition("%")[0])
        address = getattr(address, "ipv4_mapped", None) or address
        return any(address in network for network in self._networks)

    async def client_of(self, sock: socket.socket, proxy: str) -> str | None:
        """Take a proxy's header off its connection, and return the client's host.

        That is the proxy's own if it names nobody, as for a health check or a player on the proxy's
        machine. It is `None` if the connection is to be closed.
        """
        if self._awaited >= MOST_AWAITED:
            return None
        self._awaited += 1
        sock.setblocking(False)
        try:
            with trio.move_on_after(HEADER_SECONDS):
                first = await _receive(sock, 1, socket.MSG_PEEK)
                has_header = any(each.startswith(first) for each in _SIGNATURES)
                return await _read_header(sock) or proxy if has_header else proxy
        except (OSError, EOFError):
            pass
        except ValueError as error:
            _warn_once(f"The proxy {proxy} sent a bad PROXY header.")
            log.debug("%r", error)
        finally:
            self._awaited -= 1
        return None


def refuse_header(first: bytes, ip: str | None) -> None:
    """Raise `Refused` if a connection's first bytes are a header from an untrusted sender."""
    if first.startswith(_SIGNATURES):
        _warn_once(f"A PROXY header from {ip} was refused, since it is not in trusted_proxies.")
        raise Refused(ErrorCode.MALFORMED, "A PROXY header is taken only from a trusted proxy.")


async def _read_header(sock: socket.socket) -> str | None:
    """Read no byte past the header's end, since the next ones are the client's."""
    # Imported late, to save memory on a server with no proxy.
    from proxyprotocol import ProxyProtocolIncompleteError
    from proxyprotocol.detect import ProxyProtocolDetect

    header = b""
    while True:
        try:
            source = ProxyProtocolDetect().unpack(header).source
        except ProxyProtocolIncompleteError as incomplete:
            wanted = incomplete.want_read.want_bytes
        except (LookupError, struct.error) as error:
            raise ValueError(error) from None
        else:
            return str(source[0]) if isinstance(source, tuple) else None
        if len(header) + (wanted or 1) > MOST_HEADER_BYTES:
            raise ValueError("it is too long")
        if wanted is None:  # Version 1 is a line.
            ahead = await _receive(sock, MOST_HEADER_BYTES - len(header), socket.MSG_PEEK)
            wanted = ahead.find(b"\n") + 1 or len(ahead)
        header += await _receive(sock, wanted)


async def _receive(sock: socket.socket, most: int, flags: int = 0) -> bytes:
    while True:
        await trio.lowlevel.wait_readable(sock)
        with suppress(BlockingIOError):
            if data := sock.recv(most, flags):
                return data
            raise EOFError


@lru_cache(256)
def _warn_once(text: str) -> None:
    log.warning("%s", text)
