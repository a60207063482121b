"""Addressed messages: the only thing that comes out of the hall."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from playhall.protocol.framing import encode
from playhall.protocol.messages import Frame, Message, Person


class Outlet(Protocol):
    """Where one connection's bytes go."""

    congested: bool
    """Whether earlier bytes are still waiting to be sent."""

    def write(self, data: bytes) -> None:
        """Never blocks and never raises: a connection in trouble closes by itself."""


@dataclass(eq=False)
class Peer:
    """A connection that has said hello."""

    number: int
    person: Person
    outlet: Outlet
    rooms: set[str] = field(default_factory=set)

    @property
    def player(self) -> str:
        return self.person.player

    @property
    def name(self) -> str:
        return self.person.name


class Post:
    """Encodes each message once, and gives each connection its share in one write."""

    def __init__(self) -> None:
        self._mail: dict[Peer, bytes] = {}

    def send(self, peer: Peer, message: Message) -> None:
        self.broadcast((peer,), message)

    def broadcast(self, peers: Iterable[Peer], message: Message) -> None:
        mail, data = self._mail, b""
        for peer in peers:
            data = data or encode(message)
            mail[peer] = mail.get(peer, b"") + data

    def stream(self, peers: Iterable[Peer], frame: Frame) -> None:
        """A pose goes only to those who are keeping up. The next one replaces it anyway."""
        self.broadcast((peer for peer in peers if not peer.outlet.congested), frame)

    def deliver(self) -> None:
        mail, self._mail = self._mail, {}
        for peer, data in mail.items():
            peer.outlet.write(data)
