"""Addressed messages: the only thing that comes out of the hall. Those that tell of something not
yet stored wait here until it is."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from playhall.protocol.framing import encode
from playhall.protocol.messages import Error, Frame, Message, Person, RequestId


class Outlet(Protocol):
    """Where one connection's bytes go."""

    origin: str | None
    """The address that it comes from, or `None` from within this process."""
    congested: bool
    """Whether earlier bytes are still waiting to be sent."""

    def write(self, data: bytes) -> None:
        """Never blocks and never raises: a connection in trouble closes by itself."""

    def hang_up(self, last_words: bytes) -> None: ...


@dataclass(eq=False)
class Peer:
    """A connection that has said hello."""

    number: int
    person: Person
    outlet: Outlet
    draws: bool = False
    """Whether it adds randomness of its own to the dice."""
    rooms: set[str] = field(default_factory=set)

    @property
    def player(self) -> str:
        return self.person.player

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def origin(self) -> str | None:
        return self.outlet.origin

    @property
    def labels(self) -> dict[str, str | None]:
        """For a line of the log that is about it."""
        return {"player": self.player, "address": self.origin}


class _Held(NamedTuple):
    batch: int
    data: bytes
    answers: list[RequestId]


class Post:
    """Encodes each message once, and gives each connection its share in one write, in order."""

    def __init__(self) -> None:
        self._mail: dict[Peer, bytes] = {}
        self._ready: dict[Peer, bytes] = {}
        self._held: dict[Peer, deque[_Held]] = {}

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

    def seal(self, batch: int = 0, asker: Peer | None = None, request: RequestId = None) -> None:
        """What has been posted since the last call waits for this batch; with 0, for nothing."""
        mail, self._mail, ready = self._mail, {}, self._ready
        if not (batch or self._held or ready):
            self._ready = mail
            return
        for peer, data in mail.items():
            if batch or peer in self._held:
                held = _Held(batch, data, [request] if peer is asker else [])
                self._held.setdefault(peer, deque()).append(held)
            else:
                ready[peer] = ready.get(peer, b"") + data

    def release(self, stored: int) -> None:
        for peer, queue in list(self._held.items()):
            while queue and queue[0].batch <= stored:
                self._ready[peer] = self._ready.get(peer, b"") + queue.popleft().data
            if not queue:
                del self._held[peer]

    def retract(self, reason: str, others: Iterable[Peer]) -> None:
        """What is being held will never be stored. Its askers are told so, and everyone concerned
        is disconnected: a client then recovers as it does from a crash."""
        self.deliver()
        held, self._held = self._held, {}
        for peer in held.keys() | set(others):
            asked = (id_ for each in held.get(peer, ()) if each.batch for id_ in each.answers)
            refused = dict.fromkeys([*asked, None])
            peer.outlet.hang_up(
                b"".join(encode(Error(id=id_, code="storage", message=reason)) for id_ in refused)
            )

    def deliver(self) -> None:
        if self._mail:
            self.seal()
        ready, self._ready = self._ready, {}
        for peer, data in ready.items():
            peer.outlet.write(data)
