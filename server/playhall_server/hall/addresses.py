"""The addresses at which others can reach a server."""

import ipaddress
import socket
from dataclasses import dataclass
from typing import Self

from playhall.protocol.address import Node, parse_node

_DOCUMENTATION_ADDRESSES = {socket.AF_INET: "198.51.100.1", socket.AF_INET6: "2001:db8::1"}


@dataclass(frozen=True)
class PublicAddresses:
    public: Node | None = None
    """What its host says that it is."""
    local: Node | None = None
    """This machine's own, on its network. Never loopback."""

    @classmethod
    def of(cls, listener: socket.socket, advertise: str | None) -> Self:
        bound = Node(*listener.getsockname()[:2])
        host = _own_address(listener.family) if bound.unspecified else bound.host
        local = Node(host, bound.port) if host and not bound.loopback else None
        return cls(parse_node(advertise, bound.port) if advertise else None, local)

    def told_to(self, origin: str | None) -> list[str]:
        """An address on a private network is of no use, and no business, of anyone outside it."""
        local = self.local if self.local and (is_near(origin) or not self.local.private) else None
        return list(dict.fromkeys(str(node) for node in (self.public, local) if node))


def _own_address(listening: socket.AddressFamily) -> str | None:
    """The one that the default route leaves from; on a network with no router, any but loopback."""
    for family in dict.fromkeys((socket.AF_INET, listening)):
        try:
            with socket.socket(family, socket.SOCK_DGRAM) as probe:
                # Connecting a UDP socket only looks up the route. Nothing is sent.
                probe.connect((_DOCUMENTATION_ADDRESSES[family], 9))
                return str(probe.getsockname()[0])
        except OSError:
            continue
    import ifaddr  # Late: most machines have a route.

    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    usable = [ipaddress.ip_address(ip) for ip in found if isinstance(ip, str)]
    ranked = sorted((ip for ip in usable if not ip.is_loopback), key=lambda ip: ip.is_link_local)
    return str(ranked[0]) if ranked else None


def client_ip_of(host: str) -> str:
    """An IPv4 address, or the /64 network of an IPv6 one: a home is given a whole such network,
    and may use any address in it. Raises `ValueError` for anything else."""
    address = ipaddress.ip_address(host.strip("[]").removesuffix("/64").partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address) and not address.is_loopback:
        return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
    return str(address)


def is_near(origin: str | None) -> bool:
    """Whether it is this process, this machine, or a private network."""
    return origin is None or not ipaddress.ip_network(origin).is_global
