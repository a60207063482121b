"""Parses and formats the addresses and invites that people type and paste.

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
_SURROUNDING_CHARACTERS = " \t\r\n\u00a0\u200b\ufeff<>\"'"


class Node(NamedTuple):
    """The host and port of one server."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def unspecified(self) -> bool:
        """Whether it is a wildcard such as 0.0.0.0, which is only for listening on."""
        return bool(self._ip and self._ip.is_unspecified)

    @property
    def loopback(self) -> bool:
        named = self.host.rstrip(".").rpartition(".")[2] == "localhost"
        return self._ip.is_loopback if self._ip else named

    @property
    def private(self) -> bool:
        """Whether it is known to be unreachable from the internet."""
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
    """The nodes of a hall, and optionally a room code, a fingerprint and a password."""

    nodes: tuple[Node, ...]
    tls: bool = True
    code: str | None = None
    fingerprint: str | None = None
    """The SHA-256 of the server's public key, in hexadecimal."""
    password: str | None = field(default=None, repr=False)
    """The password of the hall, not of a room."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read an address or an invite, or raise `Invalid`."""
        rest, _, fingerprint = text.strip(_SURROUNDING_CHARACTERS).partition("#")
        rest, _, query = rest.partition("?")
        scheme, _, rest = rest.rpartition("://")
        hosts, _, code = rest.partition("/")
        scheme, fingerprint = scheme.lower(), fingerprint.strip().lower()
        code = room_code(code.rstrip("/ "))
        if scheme not in ("", "playhall", "tcp"):
            raise _bad_address(
                f"it starts with {quote(scheme + '://')}, where playhall:// or tcp:// belongs"
            )
        if code and not _ROOM_CODE.fullmatch(code):
            raise _bad_address(f"{quote(code)} is not a room code")
        if fingerprint and not _FINGERPRINT.fullmatch(fingerprint):
            raise _bad_address("the fingerprint after the # is cut short or garbled")
        if query != query.encode(errors="replace").decode():
            raise _bad_address("the password after the ? is garbled")
        if fingerprint and scheme == "tcp":
            raise _bad_address("plain TCP has no certificate to check the fingerprint against")
        return cls(
            nodes=tuple(parse_node(host) for host in hosts.split(",")),
            tls=scheme != "tcp",
            code=code or None,
            fingerprint=fingerprint or None,
            password=parse_qs(query).get("password", [""])[0] or None,
        )

    @property
    def server(self) -> str:
        """The address without its code, password or fingerprint, to show or use as a key."""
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
    """Normalise a room code to the server's form: trimmed and in upper case."""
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
        raise _bad_address(f"the port must be a number from 1 to 65535, not {quote(port)}")
    return Node(_host(host), int(port or default_port))


def _host(text: str) -> str:
    if not text:
        raise _bad_address("it names no host")
    try:
        if ":" in text and _IPV6.fullmatch(text):
            return str(ipaddress.IPv6Address(text))
        if _HOST_NAME.fullmatch(text):
            return text.lower().encode("idna").decode()
    except ValueError:
        pass
    raise _bad_address(f"{quote(text)} is not a host name or an IP address")


def _bad_address(reason: str) -> Invalid:
    return Invalid(
        "bad_address", f"That is not an address: {reason}. Give host, host:port or a whole invite."
    )
