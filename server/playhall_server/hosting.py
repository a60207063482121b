"""Puts a hall on the network, for `playhall serve` and for the client's Host a game."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass

import trio

from playhall.errors import Invalid, ungrouped
from playhall.protocol.address import Address, Node
from playhall_server.announce import announced
from playhall_server.certificate import Identity
from playhall_server.hall import Hall
from playhall_server.listen import bound_node, listen
from playhall_server.server import Server, open_server
from playhall_server.store import SqliteStore
from playhall_server.whereabouts import Whereabouts


@dataclass(frozen=True)
class Hosted:
    server: Server
    bound: Node
    identity: Identity | None

    @property
    def invites(self) -> list[Address]:
        """The most widely usable first. Each has the fingerprint, but not the hall's password. Only
        where nobody else can connect at all is it to this machine's loopback address."""
        where, pin = (
            self.server.hall.whereabouts,
            self.identity.fingerprint if self.identity else None,
        )
        alone = Node("localhost", self.bound.port) if self.bound.unspecified else self.bound
        nodes = dict.fromkeys(node for node in (where.public, where.local) if node) or [alone]
        return [Address((node,), bool(self.identity), fingerprint=pin) for node in nodes]


@asynccontextmanager
async def host(hall: Hall) -> AsyncIterator[Hosted]:
    """Raises `PlayhallError` if the port, the data folder or the certificate cannot be used."""
    settings = hall.settings
    if settings.certificate and not settings.tls:
        raise Invalid("bad_setting", "A certificate is of no use with --no-tls. Leave one out.")
    with ungrouped():
        async with AsyncExitStack() as stack:
            listener = stack.enter_context(listen(settings.host, settings.port))
            store = stack.enter_context(closing(SqliteStore(settings.data)))
            identity = await trio.to_thread.run_sync(Identity, settings) if settings.tls else None
            hall.whereabouts = where = Whereabouts.of(listener, settings.advertise)
            server = await stack.enter_async_context(open_server(hall, store))
            server.accept_from(listener, identity)
            if settings.announce:
                pin = identity.fingerprint if identity else None
                await stack.enter_async_context(announced(settings, where.local, pin))
            yield Hosted(server, bound_node(listener), identity)
