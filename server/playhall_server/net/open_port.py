"""The setting `open_port`: has the router forward the server's port, and follows what it says.

Nothing is sent, and no UPnP library is loaded, until `opened_port` is entered.
"""

import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

import trio

from playhall.errors import Invalid, PlayhallError
from playhall.i18n import gettext
from playhall.protocol.address import Node
from playhall_server.hall.addresses import PublicAddresses
from playhall_server.net.listener import bound_node

if TYPE_CHECKING:
    from playhall_server.net.port_mapping import PortMapping

log = logging.getLogger(__name__)

START_SECONDS = 3.0
"""How long the server's start waits for the router. A later answer still counts."""


class RouterStatus(NamedTuple):
    """What came of asking the router, in sentences for the host."""

    message: str
    failed: bool = False

    @property
    def open(self) -> bool:
        return not self.failed and self != ASKING


ASKING = RouterStatus(
    gettext("The router has not answered yet. Until it does, the port is closed.")
)
_PUBLIC_ALREADY = RouterStatus(
    gettext("This computer has a public address, so no router was asked.")
)
_NO_IPV4 = RouterStatus(
    gettext(
        "No router was asked, because the server is on no IPv4 network. Connect to one, and start "
        "the server again."
    ),
    failed=True,
)


class OpenPort:
    """The state of the port on the router. It keeps the server's public address up to date."""

    def __init__(self, addresses: PublicAddresses) -> None:
        self.status = ASKING
        self._addresses = addresses
        self._changed, self._closed = trio.Event(), False

    async def status_after(self, known: RouterStatus) -> RouterStatus | None:
        """Return the status as soon as it differs from `known`, or None once the server stops."""
        while self.status == known and not self._closed:
            await self._changed.wait()
        return None if self._closed else self.status

    def close(self) -> None:
        self._closed = True
        self._changed.set()

    def update(self, outcome: Node | PlayhallError) -> None:
        if isinstance(outcome, Node):
            self._addresses.forwarded = outcome
            self.set(
                RouterStatus(
                    gettext("The router forwards {address} to this computer.", address=outcome)
                )
            )
        else:
            self._addresses.forwarded = None
            self.set(RouterStatus(outcome.translatable, failed=True))

    def set(self, status: RouterStatus) -> None:
        if status != self.status:
            log.log(logging.WARNING if status.failed else logging.INFO, "%s", status.message)
            self.status = status
            self._changed.set()
            self._changed = trio.Event()


@asynccontextmanager
async def opened_port(
    listener: socket.socket, addresses: PublicAddresses
) -> AsyncIterator[OpenPort]:
    """Keep the listener's port forwarded inside this context.

    A listener on loopback raises `Invalid`. Whatever else goes wrong is only told in the status.
    """
    if (bound := bound_node(listener)).loopback:
        raise Invalid(
            "bad_setting",
            gettext(
                "A router cannot forward to {host}, which only this machine can reach. Leave out "
                "host or open_port.",
                host=bound.host,
            ),
        )
    local, mapping = addresses.local, None
    port = OpenPort(addresses)
    try:
        if not local or ":" in local.host or _only_ipv6(listener):
            port.set(_NO_IPV4)
        elif not local.private:
            port.set(_PUBLIC_ALREADY)
        else:
            wanted, report = (addresses.advertised or local).port, _reporter(port)
            mapping = await trio.to_thread.run_sync(_start_mapping, local, wanted, report)
            with trio.move_on_after(START_SECONDS) as waiting:
                await port.status_after(ASKING)
            if waiting.cancelled_caught:
                log.warning("%s", ASKING.message)
        yield port
    finally:
        port.close()
        if mapping:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(mapping.close)


def _only_ipv6(listener: socket.socket) -> bool:
    return listener.family == socket.AF_INET6 and bool(
        listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
    )


def _reporter(port: OpenPort) -> Callable[[Node | PlayhallError], None]:
    """Return a function with which another thread can update the port."""
    token = trio.lowlevel.current_trio_token()

    def report(outcome: Node | PlayhallError) -> None:
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(port.update, outcome)

    return report


def _start_mapping(
    local: Node, wanted: int, report: Callable[[Node | PlayhallError], None]
) -> "PortMapping":
    # Imported late: it brings asyncio and aiohttp, and few servers need it.
    from playhall_server.net.port_mapping import PortMapping

    return PortMapping(local, wanted, report)
