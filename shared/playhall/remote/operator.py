"""Opens links to a hall: to whichever of its nodes answers, or to a given one."""

import random
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import trio

from playhall.errors import Invalid, PlayhallError, Redirect, Refused, Unreachable, ungrouped
from playhall.protocol.address import Address, parse_node
from playhall.protocol.limits import MAX_NODES
from playhall.protocol.requests import Hello
from playhall.remote.dial import Dial, dial_node
from playhall.remote.link import PASSING, Link

HEAD_START_SECONDS = 1.0
"""A node has this long to answer before the next is dialled as well."""


def passing(error: PlayhallError) -> bool:
    """Whether it may go better at another time, or with another node."""
    return isinstance(error, Unreachable) or (isinstance(error, Refused) and error.code in PASSING)


class Operator:
    """Its coroutines raise `Unreachable`, `Untrusted` or `Refused`."""

    def __init__(self, hall: Address | Dial, hello: Hello) -> None:
        self._hall, self._hello = hall, hello
        self._named = list(map(str, hall.nodes)) if isinstance(hall, Address) else []
        self.told: list[str] = []
        """The nodes that the hall last said that it has."""

    def learn(self, nodes: Iterable[str]) -> None:
        self.told = []
        for node in list(nodes)[:MAX_NODES]:
            with suppress(Invalid):
                self.told.append(str(parse_node(node)))

    async def call(self, node: str | None) -> Link:
        hall = self._hall
        dial = (
            partial(dial_node, hall, parse_node(node or "")) if isinstance(hall, Address) else hall
        )
        link = await Link.open(dial, self._hello, node)
        self._hello = self._hello.model_copy(update={"token": link.welcome.token})
        self.learn(link.welcome.nodes)
        return link

    async def call_any(self, last: Link | None = None) -> Link:
        """In a random order, which spreads people over the nodes, but with that of `last` last."""
        known: list[str | None] = [*dict.fromkeys([*self._named, *self.told])] or [None]
        order = random.sample(known, len(known))
        if last:
            order.sort(key=lambda node: node in (last.node, *last.welcome.nodes[:1]))
        links: list[Link] = []
        failures: dict[str | None, PlayhallError] = {}

        async def attempt(node: str | None, failed: trio.Event) -> None:
            try:
                links.append(await self.call(node))
                nursery.cancel_scope.cancel()
            except PlayhallError as error:
                if not passing(error):
                    raise
                failures[node] = error
                other = error.node if isinstance(error, Redirect) else None
                if other and other not in known and len(known) < MAX_NODES:
                    known.append(other)
                    await attempt(other, failed)
                failed.set()

        try:
            with ungrouped():
                async with trio.open_nursery() as nursery:
                    for node in order:
                        nursery.start_soon(attempt, node, failed := trio.Event())
                        with trio.move_on_after(HEAD_START_SECONDS):
                            await failed.wait()
            if links:
                return links.pop(0)
        finally:
            for spare in links:
                with trio.CancelScope(shield=True):
                    await spare.aclose()
        # A node that said why not knows more than one that could not be reached.
        raise min((failures[node] for node in known), key=lambda each: type(each) is not Refused)
