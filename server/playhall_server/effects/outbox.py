"""The queue of messages to clients. One that reports a change waits here until that is stored."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from typing_extensions import Buffer

from playhall.errors import ErrorCode
from playhall.protocol.framing import encode
from playhall.protocol.messages import Error, Message, Person, RequestId


class OutsideTransaction(RuntimeError):
    """A bug: a room was changed, or a message queued, while no transaction was open."""


class Poses(bytes):
    """Encoded frames and nothing else. A slow client can skip them, as later ones replace them."""

    __slots__ = ()

    def __add__(self, more: Buffer) -> bytes:
        both = super().__add__(more)
        return Poses(both) if type(more) is Poses else both


class Transport(Protocol):
    """The sending side of one connection."""

    ip: str | None
    """The client's address, or `None` for a connection from within this process."""

    def write(self, data: bytes) -> None:
        """Send the data without blocking or raising. A connection that fails closes by itself,
        and one that is falling behind may skip `Poses`."""

    def close(self, final_message: bytes) -> None:
        """Send one last message, and close the connection."""


@dataclass(eq=False, slots=True)
class Client:
    """A connection that has said hello."""

    number: int
    person: Person
    transport: Transport
    draws: bool = False
    """Whether it takes part in the seed exchange, which adds its own randomness to the dice."""
    features: tuple[str, ...] = ()
    """Those of the server's variants that it can play, and `people` if it answers offers."""
    since: float = math.inf
    """When its player first came to the hall, in seconds since 1970."""
    has_played: bool = False
    """Whether its player has ever begun a match here, and so is no stranger."""
    has_claimed: bool = False
    """Whether it has begun a match, and so has claimed its name."""
    rating: dict[str, int] = field(default_factory=dict)
    """Its player's rating in each game for which it has asked for quick play."""
    rooms: set[str] = field(default_factory=set)

    @property
    def player(self) -> str:
        return self.person.player

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def ip(self) -> str | None:
        return self.transport.ip

    @property
    def log_fields(self) -> dict[str, str | None]:
        """The fields that identify this client in a line of the log."""
        return {"player": self.player, "address": self.ip}


Outgoing = dict[Client, bytes]
"""Encoded messages, joined in order, by the client that they are for."""


class Outbox:
    """Encodes each message once, and gives each client its messages in order, in one write."""

    def __init__(self) -> None:
        self.in_transaction = False
        self._queued: Outgoing = {}
        """The messages of the open transaction."""
        self._ready: Outgoing = {}
        self._held: dict[int, Outgoing] = {}
        """The messages that wait for the store, by the number of their batch."""
        self._answering: tuple[Client, RequestId] | None = None
        self._held_answers: list[tuple[int, Client, RequestId]] = []
        """The requests whose answers are being held, each with the number of its batch."""

    def send(self, client: Client, message: Message) -> None:
        self.send_encoded({client: encode(message)})

    def broadcast(self, clients: Iterable[Client], message: Message) -> None:
        if clients := list(clients):
            self.send_encoded(dict.fromkeys(clients, encode(message)))

    def stream(self, clients: Iterable[Client], frames: bytes) -> None:
        self.send_encoded(dict.fromkeys(clients, Poses(frames)))

    def send_encoded(self, messages: Outgoing) -> None:
        """Queue messages that are encoded already. The outbox takes the dictionary over."""
        if not self.in_transaction:
            raise OutsideTransaction("A message may only be sent inside a transaction.")
        self._queued = _joined(self._queued, messages)

    def refuse_if_lost(self, client: Client, request: RequestId) -> None:
        """Have `retract` refuse this request by its id, should the queued answer be dropped."""
        self._answering = client, request

    def hold_until(self, batch: int) -> None:
        """Hold the queued messages until this batch is stored. With 0, they need not wait."""
        queued, held, answering = self._queued, self._held, self._answering
        self._answering = None
        if not queued:
            return
        self._queued = {}
        for later in sorted(held, reverse=True) if held else ():
            if later > batch:  # A message must not overtake one that is held for the same client.
                for client in queued.keys() & held[later].keys():
                    held[later][client] += queued.pop(client)
        if not batch:
            self._ready = _joined(self._ready, queued)
            return
        held[batch] = _joined(held.get(batch, {}), queued)
        if answering:
            self._held_answers.append((batch, *answering))

    def release(self, stored: int) -> None:
        """Stop holding the messages of this batch and of all earlier ones."""
        for batch in sorted(self._held):
            if batch <= stored:
                self._ready = _joined(self._ready, self._held.pop(batch))
        self._held_answers = [each for each in self._held_answers if each[0] > stored]

    def retract(self, reason: str, others: Iterable[Client]) -> None:
        """Drop the held messages, because what they report will never be stored.

        Their recipients and the `others` are told why and disconnected, so that each client
        recovers as it does after a crash of the server.
        """
        self.deliver()
        affected = set(others).union(*self._held.values())
        refused: dict[Client, list[RequestId]] = {client: [] for client in affected}
        for _, client, request in self._held_answers:
            refused[client].append(request)
        self._held, self._held_answers = {}, []
        for client, requests in refused.items():
            errors = (
                Error(id=id_, code=ErrorCode.STORAGE, message=reason)
                for id_ in dict.fromkeys([*requests, None])
            )
            client.transport.close(b"".join(map(encode, errors)))

    def deliver(self) -> None:
        """Write every message that is no longer held to its connection."""
        if self._ready:
            ready, self._ready = self._ready, {}
            for client, data in ready.items():
                client.transport.write(data)


def _joined(earlier: Outgoing, later: Outgoing) -> Outgoing:
    """Merge two sets of messages, reusing either dictionary.

    The loop covers only the clients that are in both, so a broadcast to a crowd stays cheap.
    """
    if not earlier:
        return later
    if not earlier.keys().isdisjoint(later.keys()):
        for client in earlier.keys() & later.keys():
            later[client] = earlier[client] + later[client]
    earlier.update(later)
    return earlier
