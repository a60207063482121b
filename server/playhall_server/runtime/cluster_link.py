"""What the runtime asks of a cluster. `cluster/node.py` implements it for PostgreSQL."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import NamedTuple, Protocol

import trio

from playhall.errors import Refused


class AdminOrder(NamedTuple):
    """An admin's request that was left in the database for this node, packed as msgpack."""

    request: bytes
    reply: Callable[[bytes], Awaitable[None]]


class Cluster(Protocol):
    def start(self, nursery: trio.Nursery) -> None:
        """Start syncing with the other nodes. Call it once the hall knows what is stored."""

    async def sync(self) -> None:
        """Publish this node's changes, and learn all that the others did before this call.

        It raises `Refused` while the database cannot be reached.
        """

    def sync_soon(self) -> None:
        """Start a sync without waiting for it."""

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        """Return a lock across all nodes. Its holder sees the rooms that earlier holders made."""

    async def drain(self) -> int:
        """Hand every room over, accept no more connections, and return the number of rooms."""

    async def next_admin_order(self) -> AdminOrder:
        """Wait for an admin's next request."""


class NoCluster:
    """The `Cluster` of a lone server, which has no other nodes to wait for."""

    def start(self, nursery: trio.Nursery) -> None:
        pass

    async def sync(self) -> None:
        pass

    def sync_soon(self) -> None:
        pass

    @asynccontextmanager
    async def lock(self, name: str) -> AsyncIterator[None]:
        yield

    async def drain(self) -> int:
        raise Refused(
            "alone",
            "Only a hall on PostgreSQL has other nodes. A plain stop loses no match either.",
        )

    async def next_admin_order(self) -> AdminOrder:
        await trio.sleep_forever()
