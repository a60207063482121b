"""Opens links to a hall: to whichever of its nodes answers, or to a given one."""

import random
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import trio

from playhall.errors import Invalid, PlayhallError, Redirect, Refused, Unreachable, ungrouped
from playhall.protocol.address import Address, Node, parse_node
from playhall.protocol.limits import MAX_NODES
from playhall.protocol.requests import Hello
from playhall.remote.connection import RETRYABLE, Connection
from playhall.remote.dial import Dial, dial_node

HEAD_START_SECONDS = 1.0
"""A node has this long to answer before the next is dialled as well."""


def is_retryable(error: PlayhallError) -> bool:
    """Whether it may go better at another time, or with another node."""
    return isinstance(error, Unreachable) or (
        isinstance(error, Refused) and error.code in RETRYABLE
    )


class Connector:
    """Its coroutines raise `Unreachable`, `Untrusted` or `Refused`."""

    def __init__(self, hall: Address | Dial, hello: Hello) -> None:
        self._hall, self._hello = hall, hello
        self._named = list(map(str, hall.nodes)) if isinstance(hall, Address) else []
        self.told: list[str] = []
        """The nodes that the hall last said that it has."""
        self.entry: Node | None = None
        """The node of the address that first let the client in, or sent it on to one that did."""

    def learn(self, nodes: Iterable[str]) -> None:
        self.told = []
        for node in list(nodes)[:MAX_NODES]:
            with suppress(Invalid):
                self.told.append(str(parse_node(node)))

    async def call(self, node: str | None) -> Connection:
        return self._accept(await self._greet(node))

    async def _greet(self, node: str | None) -> Connection:
        hall = self._hall
        dial = (
            partial(dial_node, hall, parse_node(node or "")) if isinstance(hall, Address) else hall
        )
        return await Connection.open(dial, self._hello, node)

    def _enter_by(self, node: str) -> None:
        self.entry = parse_node(node)
        if isinstance(self._hall, Address) and not self._hall.tls and not self._hello.token:
            # Over plain TCP nothing shows that the other nodes of the address are this hall. The
            # token that it has just issued goes only to this node and to those that it tells of.
            self._named = [node]

    def _accept(self, link: Connection) -> Connection:
        self._hello = self._hello.model_copy(update={"token": link.welcome.token})
        self.learn(link.welcome.nodes)
        return link

    async def call_any(self, last: Connection | None = None) -> Connection:
        """In a random order, which spreads people over the nodes, but with that of `last` last."""
        known: list[str | None] = [*dict.fromkeys([*self._named, *self.told])] or [None]
        order = random.sample(known, len(known))
        if last:
            order.sort(key=lambda node: node in (last.node, *last.welcome.nodes[:1]))
        links: list[Connection] = []
        entries: list[str | None] = []
        failures: dict[str | None, PlayhallError] = {}

        async def attempt(node: str | None, entry: str | None, failed: trio.Event) -> None:
            try:
                links.append(await self._greet(node))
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
            if links:
                if self.entry is None and entries[0]:
                    self._enter_by(entries[0])
                return self._accept(links.pop(0))
        finally:
            for spare in links:
                with trio.CancelScope(shield=True):
                    await spare.aclose()
        # A node that said why not knows more than one that could not be reached.
        raise min((failures[node] for node in known), key=lambda each: type(each) is not Refused)
