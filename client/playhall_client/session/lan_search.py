"""Finds the servers that announce themselves on the local network. Nothing is sent until asked."""

import time
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import trio

from playhall.errors import Invalid, PlayhallError
from playhall.protocol.address import Address, Node
from playhall.protocol.limits import DISCOVERY_SERVICE
from playhall.text import printable

if TYPE_CHECKING:
    from zeroconf import ServiceInfo

SEARCH_SECONDS = 2.0
MOST_FOUND = 12


class Nearby(NamedTuple):
    name: str
    address: Address
    locked: bool


async def search() -> list[Nearby]:
    return await trio.to_thread.run_sync(_search)


def _search() -> list[Nearby]:
    import zeroconf  # Late: it is large, and most runs never search.

    names: set[str] = set()
    try:
        with closing(zeroconf.Zeroconf()) as trio_thread:
            zeroconf.ServiceBrowser(
                trio_thread, DISCOVERY_SERVICE, [lambda name, **_: names.add(name)]
            )
            time.sleep(SEARCH_SECONDS)
            answers = [
                trio_thread.get_service_info(DISCOVERY_SERVICE, name, timeout=300)
                for name in sorted(names.copy())[:MOST_FOUND]
            ]
    except (OSError, RuntimeError, zeroconf.Error) as error:
        raise PlayhallError("cannot_search", f"Cannot search the network: {error}.") from None
    return sorted(filter(None, map(_read, filter(None, answers))), key=lambda found: found.name)


def _read(info: "ServiceInfo") -> Nearby | None:
    """Anyone on the network can announce anything, so it is read as a typed address is."""
    said, hosts = info.decoded_properties, info.parsed_addresses()
    if not (hosts and info.port):
        return None
    claimed = Address(
        (Node(hosts[0], info.port),), said.get("tls") != "0", fingerprint=said.get("fingerprint")
    )
    try:
        address = Address.parse(claimed.invite)
    except Invalid:
        return None
    return Nearby(printable(said.get("name") or "Playhall"), address, said.get("password") == "1")
