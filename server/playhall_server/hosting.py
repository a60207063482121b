"""Puts a hall on the network, for `playhall serve` and for the client's Host a game."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import trio

from playhall.errors import Invalid, ungrouped
from playhall.protocol.address import Address, Node, parse_node
from playhall_server.hall.addresses import PublicAddresses
from playhall_server.hall.hall import Hall
from playhall_server.net.listener import bound_node, listen
from playhall_server.net.mdns import announced
from playhall_server.net.tls import ServerCertificate
from playhall_server.runtime.server import Server, open_server
from playhall_server.store import SqliteStore, Store


@dataclass(frozen=True)
class RunningServer:
    server: Server
    bound: Node
    identity: ServerCertificate | None

    @property
    def invites(self) -> list[Address]:
        """The most widely usable first. Each has the fingerprint, but not the hall's password. Only
        where nobody else can connect at all is it to this machine's loopback address."""
        hall, where = self.server.hall, self.server.hall.addresses
        pin = self.identity.fingerprint if self.identity else None
        if every := hall.cluster_state.addresses:
            return [Address(tuple(map(parse_node, every)), bool(self.identity), fingerprint=pin)]
        nodes = dict.fromkeys(node for node in (where.public, where.local) if node) or [
            _alone(self.bound)
        ]
        return [Address((node,), bool(self.identity), fingerprint=pin) for node in nodes]


def _alone(bound: Node) -> Node:
    return Node("localhost", bound.port) if bound.unspecified else bound


@asynccontextmanager
async def host(hall: Hall) -> AsyncIterator[RunningServer]:
    """Raises `PlayhallError` if the port, the data folder or the certificate cannot be used."""
    settings = hall.settings
    if settings.certificate and not settings.tls:
        raise Invalid("bad_setting", "A certificate is of no use with --no-tls. Leave one out.")
    with ungrouped():
        async with AsyncExitStack() as stack:
            listener = stack.enter_context(listen(settings.host, settings.port))
            hall.addresses = where = PublicAddresses.of(listener, settings.advertise)
            if isinstance(settings.data, Path):
                store: Store = stack.enter_context(closing(SqliteStore(settings.data)))
                identify, meet = partial(ServerCertificate, settings, settings.data), None
            else:
                from playhall_server.cluster import (
                    join,  # Late: it needs an extra.
                    node,  # Late: it needs an extra.
                )

                address = str(where.public or where.local or _alone(bound_node(listener)))
                shared = join.join(settings.data, join.offer(hall, address))
                store = stack.enter_context(closing(shared))
                identify = partial(join.identify, settings, shared)
                meet = partial(node.ClusterNode, shared)
            identity = await trio.to_thread.run_sync(identify) if settings.tls else None
            server = await stack.enter_async_context(open_server(hall, store, meet))
            server.accept_from(listener, identity)
            if settings.announce:
                pin = identity.fingerprint if identity else None
                await stack.enter_async_context(announced(settings, where.local, pin))
            yield RunningServer(server, bound_node(listener), identity)
