"""Addresses and invites, as people type and paste them.

[playhall://|tcp://] host[:port] [,host[:port]]... [/CODE] [?password=...] [#FINGERPRINT]
"""

import ipaddress
import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self
from urllib.parse import parse_qs, urlencode

from playhall.errors import Invalid, quote
from playhall.protocol.limits import DEFAULT_PORT

_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")
_IPV6 = re.compile(r"[0-9A-Fa-f:.]+(%[\w.-]+)?", re.ASCII)
_FINGERPRINT = re.compile(r"[0-9a-f]{64}")
_ROOM_CODE = re.compile(r"[A-Z0-9]{1,16}")
_WRAPPING = " \t\r\n\u00a0\u200b\ufeff<>\"'"


class Node(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def unspecified(self) -> bool:
        """Whether it is "every address", which can be listened on but not connected to."""
        return bool(self._ip and self._ip.is_unspecified)

    @property
    def loopback(self) -> bool:
        named = self.host.rstrip(".").rpartition(".")[2] == "localhost"
        return self._ip.is_loopback if self._ip else named

    @property
    def private(self) -> bool:
        """Whether it is known to be out of the internet's reach."""
        return not self._ip.is_global if self._ip else self.loopback or self.host.endswith(".local")

    @property
    def _ip(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return None
        return getattr(address, "ipv4_mapped", None) or address


@dataclass(frozen=True)
class Address:
    nodes: tuple[Node, ...]
    tls: bool = True
    code: str | None = None
    fingerprint: str | None = None
    """The SHA-256 of the server's public key, in hexadecimal."""
    password: str | None = field(default=None, repr=False)
    """The hall's, not a room's."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read an address or an invite, or raise `Invalid`."""
        rest, _, fingerprint = text.strip(_WRAPPING).partition("#")
        rest, _, query = rest.partition("?")
        scheme, _, rest = rest.rpartition("://")
        hosts, _, code = rest.partition("/")
        scheme, fingerprint = scheme.lower(), fingerprint.strip().lower()
        code = room_code(code.rstrip("/ "))
        if scheme not in ("", "playhall", "tcp"):
            raise _bad(
                f"it starts with {quote(scheme + '://')}, where playhall:// or tcp:// belongs"
            )
        if code and not _ROOM_CODE.fullmatch(code):
            raise _bad(f"{quote(code)} is not a room code")
        if fingerprint and not _FINGERPRINT.fullmatch(fingerprint):
            raise _bad("the fingerprint after the # is cut short or garbled")
        if query != query.encode(errors="replace").decode():
            raise _bad("the password after the ? is garbled")
        if fingerprint and scheme == "tcp":
            raise _bad("plain TCP has no certificate to check the fingerprint against")
        return cls(
            nodes=tuple(parse_node(host) for host in hosts.split(",")),
            tls=scheme != "tcp",
            code=code or None,
            fingerprint=fingerprint or None,
            password=parse_qs(query).get("password", [""])[0] or None,
        )

    @property
    def server(self) -> str:
        """The hall alone, with no room or secret: what to show, and to remember it by."""
        return ("" if self.tls else "tcp://") + ",".join(map(str, self.nodes))

    @property
    def invite(self) -> str:
        return "".join(
            [
                f"playhall://{self.server}" if self.tls else self.server,
                f"/{self.code}" if self.code else "",
                f"?{urlencode({'password': self.password})}" if self.password else "",
                f"#{self.fingerprint}" if self.fingerprint else "",
            ]
        )


def room_code(text: str) -> str:
    """A code as the server writes it: spaces around it and its case do not matter."""
    return text.strip().upper()


def parse_node(text: str, default_port: int = DEFAULT_PORT) -> Node:
    """Read `host`, `host:port`, `[::1]:port` or a bare IPv6 address."""
    text = text.strip()
    if bracketed := re.fullmatch(r"\[(.*)\](?::(.*))?", text):
        host, port = bracketed.groups()
    elif text.count(":") == 1:
        host, port = text.split(":")
    else:
        host, port = text, None
    if port is not None and not (re.fullmatch(r"[0-9]{1,5}", port) and 0 < int(port) < 1 << 16):
        raise _bad(f"the port must be a number from 1 to 65535, not {quote(port)}")
    return Node(_host(host), int(port or default_port))


def _host(text: str) -> str:
    if not text:
        raise _bad("it names no host")
    try:
        if ":" in text and _IPV6.fullmatch(text):
            return str(ipaddress.IPv6Address(text))
        if _HOST_NAME.fullmatch(text):
            return text.lower().encode("idna").decode()
    except ValueError:
        pass
    raise _bad(f"{quote(text)} is not a host name or an IP address")


def _bad(reason: str) -> Invalid:
    return Invalid(
        "bad_address", f"That is not an address: {reason}. Give host, host:port or a whole invite."
    )
