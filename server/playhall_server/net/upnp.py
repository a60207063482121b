"""Finds a home router by UPnP, and calls its actions. This runs under asyncio, as its library does.

Any device on the network can answer, with anything. So it is spoken to only at the address that
answered, and its replies are limited in number, size and time.
"""

import asyncio
import ipaddress
import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

import aiohttp
from async_upnp_client.client import UpnpRequester, UpnpService
from async_upnp_client.client_factory import UpnpFactory
from async_upnp_client.const import HttpRequest, HttpResponse
from async_upnp_client.exceptions import UpnpActionError
from async_upnp_client.search import SsdpSearchListener

from playhall.errors import quote
from playhall.i18n import pgettext
from playhall.protocol.address import Node

log = logging.getLogger(__name__)
# The library would log a device's words as they come.
logging.getLogger("async_upnp_client").setLevel(logging.CRITICAL)

SEARCHES = 4
SEARCH_INTERVAL_SECONDS = 0.5
REQUEST_SECONDS = 5.0
DESCRIPTION_SECONDS = 15.0
MAX_DEVICES = 8
MAX_REPLY_BYTES = 256 * 1024
_GATEWAY = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
"""Routers of later versions answer a search for the first."""
_NO_SUCH_ENTRY = (713, 714)
_CONNECTIONS = (":WANIPConnection:", ":WANPPPConnection:")


class NoRouter(Exception):
    """No router answered the search."""


class RouterFault(Exception):
    """The router was silent, or its reply could not be read."""


class RouterRefusal(Exception):
    """The router answered with a UPnP error. The message is short, and safe to show."""

    def __init__(self, code: int | None, description: str | None) -> None:
        self.translatable = pgettext(
            "router",
            "error {code}, {description}",
            code=quote(code),
            description=quote(description or ""),
        )
        super().__init__(str(self.translatable))
        self.code = code


class Entry(NamedTuple):
    """Where a router sends one of its outside ports."""

    target: Node | None
    """None if the entry is switched off."""
    description: str


class Router:
    """A router's connection to the internet. Its methods raise `RouterFault` or `RouterRefusal`."""

    def __init__(self, service: UpnpService) -> None:
        self._service = service

    @classmethod
    async def find(cls, local: str) -> Self:
        """Return the first router that answers on the network of this address of ours.

        Raise `NoRouter` if none does, or `RouterFault` if what answered could not be read.
        """
        devices: dict[str, asyncio.Task[Self | None]] = {}
        has_found = asyncio.Event()

        def on_answer(headers: Mapping[str, Any]) -> None:
            host, url = headers.get("_host", ""), headers.get("location", "")
            wanted = "InternetGatewayDevice" in headers.get("st", "") and url not in devices
            if wanted and len(devices) < MAX_DEVICES and ipaddress.ip_address(host).is_private:
                devices[url] = asyncio.create_task(cls._read(_Requester(local, host), url))
                devices[url].add_done_callback(lambda _: wake_if_found())

        def wake_if_found() -> None:
            if found():
                has_found.set()

        def found() -> Self | None:
            done = (task for task in devices.values() if task.done() and not task.cancelled())
            return next(
                filter(None, (task.result() for task in done if not task.exception())), None
            )

        search = SsdpSearchListener(
            callback=on_answer, source=(local, 0), timeout=1, search_target=_GATEWAY
        )
        try:
            await search.async_start()
            searches = 0
            while searches < SEARCHES or not all(task.done() for task in devices.values()):
                if searches < SEARCHES:  # A multicast packet is easily lost, above all on Wi-Fi.
                    search.async_search()
                searches += 1
                with suppress(TimeoutError):
                    await asyncio.wait_for(has_found.wait(), SEARCH_INTERVAL_SECONDS)
                if router := found():
                    return router
        except OSError:
            raise NoRouter from None
        finally:
            search.async_stop()
            for task in devices.values():
                task.cancel()
        raise RouterFault if any(task.exception() for task in devices.values()) else NoRouter

    @classmethod
    async def _read(cls, requester: UpnpRequester, url: str) -> Self | None:
        """Return the device's connection that is in use, or None if it is not a router."""
        async with asyncio.timeout(DESCRIPTION_SECONDS):
            device = await UpnpFactory(requester, non_strict=True).async_create_device(url)
            routers = [
                cls(service)
                for service in device.all_services
                if any(kind in service.service_type for kind in _CONNECTIONS)
            ]
            # A DSL router lists both kinds of connection, and only one of them has an address.
            for router in routers[:-1]:
                if await router.outside_address():
                    return router
        return routers[-1] if routers else None

    async def outside_address(self) -> ipaddress.IPv4Address | None:
        """Return the router's address on the provider's side, or None if it gives none."""
        try:
            reply = await self._call("GetExternalIPAddress")
            address = ipaddress.IPv4Address(str(reply.get("NewExternalIPAddress")).strip())
        except (RouterRefusal, ValueError):
            return None
        return None if address.is_unspecified else address

    async def entry(self, outside_port: int) -> Entry | None:
        """Return where an outside port leads, or None if it is free."""
        try:
            reply = await self._call("GetSpecificPortMappingEntry", **_key(outside_port))
        except RouterRefusal as refusal:
            if refusal.code in _NO_SUCH_ENTRY:
                return None
            raise
        target = Node(str(reply.get("NewInternalClient")), reply.get("NewInternalPort") or 0)
        enabled = reply.get("NewEnabled") is not False
        return Entry(target if enabled else None, str(reply.get("NewPortMappingDescription")))

    async def add(self, outside_port: int, target: Node, description: str, lease: int) -> None:
        """Make or renew a mapping for `lease` seconds, or with 0 until it is deleted."""
        await self._call(
            "AddPortMapping",
            **_key(outside_port),
            NewInternalClient=target.host,
            NewInternalPort=target.port,
            NewPortMappingDescription=description,
            NewEnabled=True,
            NewLeaseDuration=lease,
        )

    async def delete(self, outside_port: int) -> None:
        await self._call("DeletePortMapping", **_key(outside_port))

    async def _call(self, action: str, **arguments: Any) -> Mapping[str, Any]:
        try:
            return await self._service.action(action).async_call(**arguments)
        except UpnpActionError as error:
            raise RouterRefusal(error.error_code, error.error_desc) from None
        except Exception as error:  # A malformed reply makes the library raise almost anything.
            log.debug("The router's %s failed: %s", action, quote(error))
            raise RouterFault from None


def _key(outside_port: int) -> dict[str, Any]:
    return {"NewRemoteHost": "", "NewExternalPort": outside_port, "NewProtocol": "TCP"}


class _Requester(UpnpRequester):
    """HTTP to one device. The library's own follows redirects, and reads a body of any size."""

    def __init__(self, local: str, device: str) -> None:
        self._local, self._device = local, device

    async def async_http_request(self, http_request: HttpRequest) -> HttpResponse:
        url = urlsplit(http_request.url)
        if (url.scheme, url.hostname) != ("http", self._device):
            raise RouterFault
        async with (
            asyncio.timeout(REQUEST_SECONDS),
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(local_addr=(self._local, 0)),
                auto_decompress=False,
                skip_auto_headers=["Accept-Encoding"],
            ) as session,
            session.request(
                http_request.method,
                url._replace(netloc=f"{self._device}:{url.port or 80}").geturl(),
                headers=http_request.headers,
                data=http_request.body,
                allow_redirects=False,
            ) as response,
        ):
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise RouterFault
            return HttpResponse(response.status, response.headers, body.decode(errors="replace"))
