"""The search for servers that announce themselves on the local network (mDNS).

Nothing is sent until `search` is called.
"""

import time
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import trio

from playhall.errors import Invalid, PlayhallError
from playhall.i18n import gettext
from playhall.protocol.address import Address, Node
from playhall.protocol.limits import DISCOVERY_SERVICE
from playhall.text import printable

if TYPE_CHECKING:
    from zeroconf import ServiceInfo

SEARCH_SECONDS = 2.0
MAX_RESULTS = 12


class LanServer(NamedTuple):
    """A server that the search found. `locked` means that it has a password."""

    name: str
    address: Address
    locked: bool


async def search() -> list[LanServer]:
    return await trio.to_thread.run_sync(_search)


def _search() -> list[LanServer]:
    import zeroconf  # Imported here because it is large, and most runs never search.

    names: set[str] = set()
    try:
        # Each of the two has a thread, and closing the first does not end the browser's.
        with (
            closing(zeroconf.Zeroconf()) as mdns,
            zeroconf.ServiceBrowser(mdns, DISCOVERY_SERVICE, [lambda name, **_: names.add(name)]),
        ):
            time.sleep(SEARCH_SECONDS)
            answers = [
                mdns.get_service_info(DISCOVERY_SERVICE, name, timeout=300)
                for name in sorted(names.copy())[:MAX_RESULTS]
            ]
    except (OSError, RuntimeError, zeroconf.Error) as error:
        message = gettext("Cannot search the network: {reason}.", reason=str(error))
        raise PlayhallError("cannot_search", message) from None
    return sorted(filter(None, map(_read, filter(None, answers))), key=lambda found: found.name)


def _read(info: "ServiceInfo") -> LanServer | None:
    """Return the server that an announcement describes, or None if the announcement is invalid.

    Anyone on the network can announce anything, so the address is validated like a typed one.
    """
    properties, hosts = info.decoded_properties, info.parsed_addresses()
    if not (hosts and info.port):
        return None
    claimed = Address(
        (Node(hosts[0], info.port),),
        properties.get("tls") != "0",
        fingerprint=properties.get("fingerprint"),
    )
    try:
        address = Address.parse(claimed.invite)
    except Invalid:
        return None
    return LanServer(
        printable(properties.get("name") or "Playhall"), address, properties.get("password") == "1"
    )
