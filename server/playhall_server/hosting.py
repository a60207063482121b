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
from playhall_server.net.open_port import OpenPort, opened_port
from playhall_server.net.tls import ServerCertificate
from playhall_server.runtime.server import Server, open_server
from playhall_server.store import SqliteStore, Store


@dataclass(frozen=True)
class RunningServer:
    server: Server
    bound: Node
    certificate: ServerCertificate | None
    open_port: OpenPort | None = None
    """The port on the router, if the settings ask for one."""

    @property
    def invites(self) -> list[Address]:
        """The invites to this hall, with the most widely usable first.

        Each has the fingerprint, but the hall's password only if the settings ask for that. An
        invite names a loopback address only if no other machine can connect at all.
        """
        hall, where = self.server.hall, self.server.addresses
        pin = self.certificate.fingerprint if self.certificate else None
        secret = hall.settings.password if hall.settings.password_in_invite else None
        password = secret.get_secret_value() if secret else None
        invite = partial(Address, tls=bool(self.certificate), fingerprint=pin, password=password)
        if every := hall.cluster.addresses:
            return [invite(tuple(map(parse_node, every)))]
        nodes = dict.fromkeys(node for node in (where.public, where.local) if node) or [
            _own_machine(self.bound)
        ]
        return [invite((node,)) for node in nodes]


def _own_machine(bound: Node) -> Node:
    return Node("localhost", bound.port) if bound.unspecified else bound


@asynccontextmanager
async def host(hall: Hall) -> AsyncIterator[RunningServer]:
    """Serve a hall. Raises `PlayhallError` if its port, store or certificate cannot be used."""
    settings = hall.settings
    if settings.certificate and not settings.tls:
        raise Invalid("bad_setting", "A certificate is of no use with --no-tls. Leave one out.")
    with ungrouped():
        async with AsyncExitStack() as stack:
            listener = stack.enter_context(listen(settings.host, settings.port))
            where = PublicAddresses.of(listener, settings.advertise)
            open_port = None
            if settings.open_port:  # It is closed last, after the players have been told.
                open_port = await stack.enter_async_context(opened_port(listener, where))
            if isinstance(settings.data, Path):
                store: Store = stack.enter_context(closing(SqliteStore(settings.data)))
                load_certificate = partial(ServerCertificate, settings, settings.data)
                make_cluster = None
            else:
                from playhall_server.cluster import join, node  # These need the `postgres` extra.

                address = str(where.public or where.local or _own_machine(bound_node(listener)))
                shared = join.join(settings.data, join.node_info(hall, address))
                store = stack.enter_context(closing(shared))
                load_certificate = partial(join.load_certificate, settings, shared)
                make_cluster = partial(node.ClusterNode, shared)
            certificate = await trio.to_thread.run_sync(load_certificate) if settings.tls else None
            server = await stack.enter_async_context(open_server(hall, store, make_cluster, where))
            server.accept_from(listener, certificate)
            if settings.announce:
                pin = certificate.fingerprint if certificate else None
                await stack.enter_async_context(announced(settings, where.local, pin))
            yield RunningServer(server, bound_node(listener), certificate, open_port)
