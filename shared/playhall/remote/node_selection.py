"""Opens connections to a hall: to a given node, or to whichever node answers first."""

import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

import trio

from playhall.errors import (
    ErrorCode,
    Invalid,
    PlayhallError,
    Redirect,
    Refused,
    Unreachable,
    ungrouped,
)
from playhall.protocol.address import Address, Node, parse_node
from playhall.protocol.limits import MAX_NODES
from playhall.protocol.requests import Hello
from playhall.remote.connection import RETRYABLE, Connection
from playhall.remote.dial import Dial, dial_node

HEAD_START_SECONDS = 1.0
"""A node has this long to answer before the next is dialled as well."""


def is_retryable(error: PlayhallError) -> bool:
    """Return whether a later attempt, or one at another node, may succeed."""
    return isinstance(error, Unreachable) or (
        isinstance(error, Refused) and error.code in RETRYABLE
    )


class Connector:
    """The known nodes of a hall, and the hello to send them.

    Its coroutines raise `Unreachable`, `Untrusted` or `Refused`.
    """

    def __init__(
        self, hall: Address | Dial, hello: Hello, other_passwords: Sequence[str] = ()
    ) -> None:
        self._other_passwords = list(other_passwords)
        self._hall, self._hello = hall, hello
        self._address_nodes = list(map(str, hall.nodes)) if isinstance(hall, Address) else []
        self.advertised: list[str] = []
        """The nodes that the hall last said it has."""
        self.entry: Node | None = None
        """The node of the address that first accepted the client, directly or by a redirect."""

    def set_advertised(self, nodes: Iterable[str]) -> None:
        """Replace the list of advertised nodes, skipping any address that is invalid."""
        self.advertised = []
        for node in list(nodes)[:MAX_NODES]:
            with suppress(Invalid):
                self.advertised.append(str(parse_node(node)))

    async def connect(self, node: str | None) -> Connection:
        """Connect to this node. `None` stands for the only node of a custom `Dial`."""
        return self._accept(await self._open(node))

    async def _open(self, node: str | None) -> Connection:
        hall = self._hall
        dial = (
            partial(dial_node, hall, parse_node(node or "")) if isinstance(hall, Address) else hall
        )
        while True:
            try:
                return await Connection.open(dial, self._hello, node)
            except Refused as refusal:
                if refusal.code != ErrorCode.WRONG_PASSWORD or not self._other_passwords:
                    raise
                password = self._other_passwords.pop(0)
                self._hello = self._hello.model_copy(update={"password": password})

    def _set_entry(self, node: str) -> None:
        self.entry = parse_node(node)
        if isinstance(self._hall, Address) and not self._hall.tls and not self._hello.token:
            # Over plain TCP nothing shows that the other nodes of the address are this hall. The
            # token that it has just issued goes only to this node and those that it advertises.
            self._address_nodes = [node]

    def _accept(self, connection: Connection) -> Connection:
        """Keep the token and the node list from the connection's welcome."""
        self._hello = self._hello.model_copy(update={"token": connection.welcome.token})
        self.set_advertised(connection.welcome.nodes)
        return connection

    async def connect_any(self, last: Connection | None = None) -> Connection:
        """Connect to whichever known node answers first.

        Nodes are tried in a random order, which spreads clients over them. The node of `last`, the
        connection that has just dropped, is tried last.
        """
        unique = dict.fromkeys([*self._address_nodes, *self.advertised])
        known: list[str | None] = [*unique] or [None]
        order = random.sample(known, len(known))
        if last:
            order.sort(key=lambda node: node in (last.node, *last.welcome.nodes[:1]))
        opened: list[Connection] = []
        entries: list[str | None] = []
        failures: dict[str | None, PlayhallError] = {}

        async def attempt(node: str | None, entry: str | None, failed: trio.Event) -> None:
            try:
                opened.append(await self._open(node))
                entries.append(entry)
                nursery.cancel_scope.cancel()
            except PlayhallError as error:
                if not is_retryable(error):
                    raise
                failures[node] = error
                other = error.node if isinstance(error, Redirect) else None
                if other and other not in known and len(known) < MAX_NODES:
                    known.append(other)
                    await attempt(other, entry, failed)
                failed.set()

        try:
            with ungrouped():
                async with trio.open_nursery() as nursery:
                    for node in order:
                        nursery.start_soon(attempt, node, node, failed := trio.Event())
                        with trio.move_on_after(HEAD_START_SECONDS):
                            await failed.wait()
            if opened:
                if self.entry is None and entries[0]:
                    self._set_entry(entries[0])
                return self._accept(opened.pop(0))
        finally:
            for unused in opened:
                with trio.CancelScope(shield=True):
                    await unused.aclose()
        # Prefer a refusal, which says more than a failure to connect.
        raise min((failures[node] for node in known), key=lambda each: type(each) is not Refused)
