"""The PROXY protocol's header, in both its versions."""

import ipaddress
import socket
from unittest.mock import patch

from playhall_server.net import proxies

_VERSION_2 = b"\r\n\r\n\0\r\nQUIT\n"
_IPV4 = bytes([192, 0, 2, 1, 192, 0, 2, 2, 0, 1, 0, 2])
_NOTES = b"\x02\0\x01a" + b"\x20\0\x0b\x01\0\0\0\0" + b"\x21\0\x03TLS"
"""The optional fields that a proxy may add: here a host name, and the client's TLS version."""


def seeds():
    lines = [b"TCP4 192.0.2.1 192.0.2.2 1 2", b"TCP6 2001:db8::1 ::1 1 2", b"UNKNOWN"]
    blocks = [
        (b"\x21\x11", _IPV4), (b"\x21\x11", _IPV4 + _NOTES), (b"\x21\x21", bytes(range(36))),
        (b"\x21\x31", bytes(216)), (b"\x20\x00", b""),
    ]  # fmt: skip
    return [
        *(b"PROXY " + line + b"\r\n" for line in lines),
        *(_VERSION_2 + kind + len(body).to_bytes(2) + body for kind, body in blocks),
    ]


def read(data):
    """`TrustedProxies.client_of` closes the connection after the two errors that are allowed."""
    unread = bytearray(data)

    async def receive(_, most, flags=0):
        assert most > 0
        if not (received := bytes(unread[:most])):
            raise EOFError
        if flags != socket.MSG_PEEK:
            del unread[:most]
        return received

    try:
        with patch.object(proxies, "_receive", receive):
            proxies._read_header(None).send(None)  # It never waits, so it needs no event loop.
    except (ValueError, EOFError):
        return False
    except StopIteration as returned:
        host = returned.value
    assert len(data) - len(unread) <= proxies.MOST_HEADER_BYTES
    assert host is None or (ipaddress.ip_address(host) and host.isprintable())
    return True
