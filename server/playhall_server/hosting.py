"""Puts a hall on the network, for `playhall serve` and for the client's Host a game."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

import trio

from playhall.protocol.address import Address, Node, parse_node
from playhall_server.certificate import load_identity
from playhall_server.hall import Hall
from playhall_server.listen import bound_node, listen, reachable_node
from playhall_server.server import Server, open_server
from playhall_server.store import SqliteStore


@dataclass(frozen=True)
class Hosted:
    server: Server
    bound: Node
    address: Address
    """What to give to others. It carries the fingerprint, but not the hall's password."""


@asynccontextmanager
async def host(hall: Hall) -> AsyncIterator[Hosted]:
    """Raises `PlayhallError` if the port, the data folder or the certificate cannot be used."""
    settings = hall.settings
    advertised = parse_node(settings.advertise) if settings.advertise else None
    with (
        listen(settings.host, settings.port) as listener,
        closing(SqliteStore(settings.data.expanduser())) as store,
    ):
        identity = None
        if settings.tls:
            identity = await trio.to_thread.run_sync(load_identity, settings.data.expanduser())
        address = Address(
            nodes=(advertised or reachable_node(listener),),
            tls=settings.tls,
            fingerprint=identity.fingerprint if identity else None,
        )
        async with open_server(hall, store) as server:
            server.accept_from(listener, identity.context if identity else None)
            yield Hosted(server, bound_node(listener), address)
