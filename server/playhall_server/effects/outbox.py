"""Addressed messages: the only thing that comes out of the hall. Those that tell of something not
yet stored wait here until it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from typing_extensions import Buffer

from playhall.errors import ErrorCode
from playhall.game import Data
from playhall.protocol.framing import encode
from playhall.protocol.messages import Error, Message, Person, RequestId


class Poses(bytes):
    """Frames, and nothing else. The next ones replace them anyway."""

    __slots__ = ()

    def __add__(self, more: Buffer) -> bytes:
        both = super().__add__(more)
        return Poses(both) if type(more) is Poses else both


class Transport(Protocol):
    """Where one connection's bytes go."""

    origin: str | None
    """The address that it comes from, or `None` from within this process."""

    def write(self, data: bytes) -> None:
        """Never blocks and never raises: a connection in trouble closes by itself. One that is not
        keeping up may skip `Poses`."""

    def close(self, final_message: bytes) -> None: ...


@dataclass(eq=False, slots=True)
class Client:
    """A connection that has said hello."""

    number: int
    person: Person
    transport: Transport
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
        return self.transport.origin

    @property
    def labels(self) -> dict[str, str | None]:
        """For a line of the log that is about it."""
        return {"player": self.player, "address": self.origin}


Pending = dict[Client, bytes]


class Outbox:
    """Encodes each message once, and gives each connection its share in one write, in order."""

    def __init__(self) -> None:
        self._mail: Pending = {}
        self._ready: Pending = {}
        self._held: dict[int, Pending] = {}
        """By the batch that it waits for."""
        self._asked: list[tuple[int, Client, RequestId]] = []
        """The requests whose answers are being held, each with its batch."""

    def send(self, client: Client, message: Message | Data) -> None:
        self._mail[client] = self._mail.get(client, b"") + encode(message)

    def broadcast(self, clients: Iterable[Client], message: Message) -> None:
        if clients := list(clients):
            self._mail = _joined(self._mail, dict.fromkeys(clients, encode(message)))

    def stream(self, clients: Iterable[Client], frames: bytes) -> None:
        self._mail = _joined(self._mail, dict.fromkeys(clients, Poses(frames)))

    def seal(self, batch: int = 0, asker: Client | None = None, request: RequestId = None) -> None:
        """What has been posted since the last call waits for this batch; with 0, for nothing."""
        mail, held = self._mail, self._held
        if not mail:
            return
        self._mail = {}
        for later in sorted(held, reverse=True) if held else ():
            if later > batch:
                for client in mail.keys() & held[later].keys():  # Nothing may overtake their mail.
                    held[later][client] += mail.pop(client)
        if not batch:
            self._ready = _joined(self._ready, mail)
            return
        held[batch] = _joined(held.get(batch, {}), mail)
        if asker:
            self._asked.append((batch, asker, request))

    def release(self, stored: int) -> None:
        for batch in sorted(self._held):
            if batch <= stored:
                self._ready = _joined(self._ready, self._held.pop(batch))
        self._asked = [each for each in self._asked if each[0] > stored]

    def retract(self, reason: str, others: Iterable[Client]) -> None:
        """What is being held will never be stored. Its askers are told so, and everyone concerned
        is disconnected: a client then recovers as it does from a crash."""
        self.deliver()
        concerned = set(others).union(*self._held.values())
        refused: dict[Client, list[RequestId]] = {client: [] for client in concerned}
        for _, asker, request in self._asked:
            refused[asker].append(request)
        self._held, self._asked = {}, []
        for client, requests in refused.items():
            errors = (
                Error(id=id_, code=ErrorCode.STORAGE, message=reason)
                for id_ in dict.fromkeys([*requests, None])
            )
            client.transport.close(b"".join(map(encode, errors)))

    def deliver(self) -> None:
        if self._mail:
            self.seal()
        if self._ready:
            ready, self._ready = self._ready, {}
            for client, data in ready.items():
                client.transport.write(data)


def _joined(earlier: Pending, later: Pending) -> Pending:
    """It may change and return either. Only for those who are in both does Python do any work."""
    if not earlier:
        return later
    if not earlier.keys().isdisjoint(later.keys()):
        for client in earlier.keys() & later.keys():
            later[client] = earlier[client] + later[client]
    earlier.update(later)
    return earlier
