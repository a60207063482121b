"""Parses and formats the addresses and invites that people type and paste.

[playhall://|tcp://] host[:port] [,host[:port]]... [/CODE] [?password=...] [#FINGERPRINT]
"""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self
from urllib.parse import parse_qs, unquote
from urllib.parse import quote as url_quote

from playhall.errors import Invalid, followed_by, quote
from playhall.i18n import Translatable, gettext
from playhall.protocol.limits import DEFAULT_PORT, MAX_ADDRESS

_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")
_IPV6 = re.compile(r"[0-9A-Fa-f:.]+(%[\w.-]+)?", re.ASCII)
_FINGERPRINT = re.compile(r"[0-9a-f]{64}")
_ROOM_CODE = re.compile(r"[A-Z0-9]{1,16}")
_SURROUNDING_CHARACTERS = " \t\r\n\u00a0\u200b\ufeff<>\"'"
_INVITE = re.compile(
    r"(?<![\w/=.%+-])(?:playhall|tcp)://[^\s<>|]+(?:(?<=,)\s+[^\s<>|]+[:.]\w[^\s<>|]*)*", re.I
)
"""An invite within other text. After a comma and a space, only a port or a dot makes a node."""
_WORD_AFTER_COMMA = re.compile(r",\s+[^\s:.,/#]+(?![^\s,]*[:.]\w)")
_OPENING, _CLOSING = "([{`*_~\"'“‘«<", ")]}`*_~\"'”’»>.,;:!?…"
_NUMBER = re.compile(r"[0-9]+|0x[0-9a-f]*")
_MAX_ADDRESS_SHOWN = Translatable.of(f"{MAX_ADDRESS:,}", lambda language: str(MAX_ADDRESS))
"""Only English groups its digits, since a comma is the decimal mark of other languages."""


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

    other_passwords: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """What else the text may have meant, to be tried if `password` is wrong."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read an address or an invite, also as a chat delivers it, or raise `Invalid`."""
        if len(text := text.strip(_SURROUNDING_CHARACTERS)) > MAX_ADDRESS:
            raise _bad_address(
                gettext(
                    "That is not an address: it has more than {most} characters.",
                    most=_MAX_ADDRESS_SHOWN,
                )
            )
        found = _INVITE.findall(text)
        if len({_unwrapped(each) for each in found}) > 1:
            raise _bad_address(gettext("That is not an address: it holds more than one invite."))
        if not (found and _WORD_AFTER_COMMA.search(text.partition("?")[0])):
            with suppress(Invalid):
                return cls._parse_exactly(text)
        given = found[0] if found else text
        address = cls._parse_exactly(_unwrapped(given))
        if address.password and not address.fingerprint:  # It may really end in a full stop.
            others = _passwords(given.partition("?")[2])[:1]
            return replace(address, other_passwords=(*others, *address.other_passwords)[:2])
        return address

    @classmethod
    def _parse_exactly(cls, text: str) -> Self:
        rest, _, fingerprint = text.partition("#")
        rest, _, query = rest.partition("?")
        scheme, _, rest = rest.rpartition("://")
        hosts, _, code = rest.partition("/")
        scheme, fingerprint = scheme.lower(), fingerprint.strip().lower()
        code = room_code(code.rstrip("/ "))
        if scheme not in ("", "playhall", "tcp"):
            raise _bad_address(
                gettext(
                    "That is not an address: it starts with {scheme}, where playhall:// or tcp:// "
                    "belongs.",
                    scheme=quote(scheme + "://"),
                )
            )
        if code and not _ROOM_CODE.fullmatch(code):
            raise _bad_address(
                gettext("That is not an address: {code} is not a room code.", code=quote(code))
            )
        if fingerprint and not _FINGERPRINT.fullmatch(fingerprint):
            raise _bad_address(
                gettext(
                    "That is not an address: the fingerprint after the # is cut short or garbled."
                )
            )
        if query != query.encode(errors="replace").decode():
            raise _bad_address(
                gettext("That is not an address: the password after the ? is garbled.")
            )
        if fingerprint and scheme == "tcp":
            raise _bad_address(
                gettext(
                    "That is not an address: plain TCP has no certificate to check the "
                    "fingerprint against."
                )
            )
        password, *others = _passwords(query, last=not fingerprint) or [""]
        return cls(
            nodes=tuple(parse_node(host) for host in hosts.split(",")),
            tls=scheme != "tcp",
            code=code or None,
            fingerprint=fingerprint or None,
            password=password or None,
            other_passwords=tuple(others),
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
                f"?password={url_quote(self.password, safe='')}" if self.password else "",
                f"#{self.fingerprint}" if self.fingerprint else "",
            ]
        )


def find_invite(text: str) -> Address | None:
    """Return the invite in a text such as the clipboard's, or `None` unless it has exactly one.

    A host with no `playhall://` or `tcp://` in front does not count as an invite.
    """
    with suppress(Invalid):
        if _INVITE.search(text[:MAX_ADDRESS]):
            return Address.parse(text)
    return None


def _unwrapped(text: str) -> str:
    """Remove the brackets, marks and punctuation around an address, but not an IPv6 address's."""
    while text and text[0] in _OPENING and not re.match(r"\[[0-9a-fA-F.]*:[^\]]*:[^\]]*\]", text):
        text = text[1:]
    while text and text[-1] in _CLOSING and not re.search(r"\[[^\[\]]*:[^\[\]]*\]$|::$", text):
        text = text[:-1]
    return text


def _passwords(query: str, *, last: bool = False) -> list[str]:
    """Return the passwords that a query may mean, with the likeliest first.

    A `+` is itself if a person typed it, but a space if release 1.0 wrote it. If the query is the
    `last` part of the text, a full stop at its end may belong to the sentence around it.
    """
    typed = unquote(query.removeprefix("password=")) if query.startswith("password=") else ""
    as_in_a_form = parse_qs(query).get("password", [""])[0]
    readings = (typed, as_in_a_form, typed.rstrip(_CLOSING) if last else "")
    return list(dict.fromkeys(filter(None, readings)))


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
        raise _bad_address(
            gettext(
                "That is not an address: the port must be a number from 1 to 65535, not {port}.",
                port=quote(port),
            )
        )
    return Node(_host(host), int(port or default_port))


def _host(text: str) -> str:
    if not text:
        raise _bad_address(gettext("That is not an address: it names no host."))
    try:
        if ":" in text and _IPV6.fullmatch(text):
            return str(ipaddress.IPv6Address(text))
        if _HOST_NAME.fullmatch(text):
            return _host_name(text)
    except ValueError:
        pass
    raise _bad_address(
        gettext(
            "That is not an address: {host} is not a host name or an IP address.", host=quote(text)
        )
    )


def _host_name(text: str) -> str:
    """Return a name in ASCII, or an IPv4 address. Raise `ValueError` if it would mean another.

    A resolver would read `7465` or `10.010.1` as some address, and Python's own codec would turn
    `straße` into `strasse`.
    """
    if not text.isascii():
        import idna  # Imported late, since few names need it.

        text = idna.encode(text, uts46=True).decode()
    name = text.lower()
    if _NUMBER.fullmatch(name.rstrip(".").rpartition(".")[2]):
        return str(ipaddress.IPv4Address(name.rstrip(".")))
    return name


def _bad_address(why: str) -> Invalid:
    return Invalid(
        "bad_address", followed_by(why, gettext("Give host, host:port or a whole invite."))
    )
