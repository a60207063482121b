"""Keeps one port forwarded on a home router, from a thread of its own that runs asyncio."""

import asyncio
import ipaddress
import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from playhall.errors import PlayhallError, quote
from playhall.i18n import gettext
from playhall.protocol.address import Node
from playhall.protocol.limits import DEFAULT_PORT
from playhall_server.net.upnp import NoRouter, Router, RouterFault, RouterRefusal

log = logging.getLogger(__name__)

LEASE_SECONDS = 1200
"""A server that is killed leaves its mapping for this long at most."""
CHECK_SECONDS = 30.0
"""How soon a router's restart or a new public address is noticed."""
REMOVE_SECONDS = 1.5
PORTS_TRIED = 10
_DESCRIPTION = "Playhall"
_ONLY_PERMANENT_LEASES = 725
_SHARED_ADDRESSES = ipaddress.IPv4Network("100.64.0.0/10")


class PortMapping:
    """One mapping to `local`, from the outside port `wanted` if that is free.

    After each check, `report` is called on the mapping's thread with the public address, or with
    an error that says why there is none and what to do.
    """

    def __init__(
        self, local: Node, wanted: int, report: Callable[[Node | PlayhallError], None]
    ) -> None:
        self._local, self._wanted, self._report = local, wanted, report
        self._router: Router | None = None
        self._port: int | None = None
        """The outside port that was last asked for, and so may have to be removed."""
        self._renew_at = 0.0
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(_log_bad_packet)
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="router", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Remove the mapping. This blocks, but little longer than `REMOVE_SECONDS`."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(REMOVE_SECONDS + 0.25)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._keep_until_closed())

    async def _keep_until_closed(self) -> None:
        keeping = asyncio.create_task(self._keep())
        await self._stopping.wait()
        keeping.cancel()
        try:
            async with asyncio.timeout(REMOVE_SECONDS):
                await self._remove()
        except (RouterFault, RouterRefusal, TimeoutError):
            log.warning("The router did not confirm that port %s is closed again", self._port)

    async def _keep(self) -> None:
        while True:
            try:
                self._report(await self._check())
            except PlayhallError as problem:
                self._report(problem)
            except Exception:
                log.exception("Could not ask the router")
            await asyncio.sleep(CHECK_SECONDS)

    async def _check(self) -> Node:
        try:
            if self._router:
                with suppress(RouterFault):  # After a restart, it may listen on another port.
                    return await self._forward(self._router)
            self._router = await Router.find(self._local.host)
            return await self._forward(self._router)
        except NoRouter:
            raise PlayhallError(
                "no_router",
                gettext(
                    "No router answered. Turn on UPnP in the router's settings, or forward TCP "
                    "port {port} to {host} there by hand, and host with the router's public "
                    "address.",
                    port=self._local.port,
                    host=self._local.host,
                ),
            ) from None
        except RouterFault:
            raise PlayhallError(
                "router_fault",
                gettext(
                    "The router was found, but gave no usable answer. Restart it, or forward TCP "
                    "port {port} to {host} there by hand, and host with the router's public "
                    "address.",
                    port=self._local.port,
                    host=self._local.host,
                ),
            ) from None
        except RouterRefusal as refusal:
            raise PlayhallError(
                "router_refused",
                gettext(
                    "The router refused to open a port ({refusal}). Allow UPnP for this computer "
                    "in its settings, or forward TCP port {port} to {host} there by hand, and "
                    "host with the router's public address.",
                    refusal=refusal.translatable,
                    port=self._local.port,
                    host=self._local.host,
                ),
            ) from None

    async def _forward(self, router: Router) -> Node:
        address = await router.outside_address()
        if not (address and address.is_global and not address.is_multicast):
            with suppress(RouterRefusal):
                await self._remove()
            raise _not_public(address)
        refusal = RouterRefusal(718, "every port that was tried is taken")
        for port in self._candidates():
            try:
                if await self._claim(router, port):
                    return Node(str(address), port)
            except RouterRefusal as error:
                refusal = error
        raise refusal

    def _candidates(self) -> list[int]:
        """Return the outside ports to try. Their order is fixed, so that invites stay good."""
        usable = 1024 <= self._wanted <= (1 << 16) - PORTS_TRIED
        first = self._wanted if usable else DEFAULT_PORT
        ports = (self._port, self._wanted, *range(first, first + PORTS_TRIED))
        return list(dict.fromkeys(filter(None, ports)))

    async def _claim(self, router: Router, port: int) -> bool:
        """Make or renew the mapping from this outside port, unless it leads somewhere else."""
        # Some routers let a new mapping replace another machine's, so it is not left to them.
        entry = await router.entry(port)
        if entry and entry.target != self._local:
            return False
        if entry and port != self._port and entry.description != _DESCRIPTION:
            return True  # The host made this one by hand, so it is used and left as it is.
        now = self._loop.time()
        if not entry or port != self._port or now >= self._renew_at:
            before, self._port = self._port, port
            try:
                await self._add(router, port)
            except RouterRefusal:
                if not entry:
                    self._port = None if before == port else before
                    raise
                # Some routers refuse to renew. The mapping is then made anew once it has expired.
            self._renew_at = now + LEASE_SECONDS / 2
        return True

    async def _add(self, router: Router, port: int) -> None:
        try:
            await router.add(port, self._local, _DESCRIPTION, LEASE_SECONDS)
        except RouterRefusal as refusal:
            if refusal.code != _ONLY_PERMANENT_LEASES:
                raise
            await router.add(port, self._local, _DESCRIPTION, 0)

    async def _remove(self) -> None:
        if self._router and self._port:
            entry = await self._router.entry(self._port)
            if entry and entry.target == self._local:
                await self._router.delete(self._port)
            self._port = None


def _not_public(address: ipaddress.IPv4Address | None) -> PlayhallError:
    if address is None:
        return PlayhallError(
            "no_public_address",
            gettext(
                "The router has no public address. It is offline, or behind a second router, or "
                "your provider shares one address between customers. If it is online, ask the "
                "provider for a public IPv4 address, let a friend host, use a VPN such as "
                "Tailscale, or rent a server."
            ),
        )
    if address in _SHARED_ADDRESSES:
        return PlayhallError(
            "shared_address",
            gettext(
                "Your provider shares one address between customers (the router has {address}), "
                "so no port can be opened. Ask the provider for a public IPv4 address, let a "
                "friend host, use a VPN such as Tailscale, or rent a server.",
                address=address,
            ),
        )
    return PlayhallError(
        "private_address",
        gettext(
            "The router's own address, {address}, is private: it is behind a second router, or "
            "your provider shares one address between customers. Forward the port on both routers "
            "by hand, let a friend host, use a VPN such as Tailscale, or rent a server.",
            address=address,
        ),
    )


def _log_bad_packet(_: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
    log.debug("A device's answer was ignored: %s", quote(context.get("exception")))
