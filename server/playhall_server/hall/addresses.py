"""The addresses at which others can reach this server, and the address that a client counts as."""

import ipaddress
import socket
from dataclasses import dataclass
from typing import Self

from playhall.protocol.address import Node, parse_node

_DOCUMENTATION_ADDRESSES = {socket.AF_INET: "198.51.100.1", socket.AF_INET6: "2001:db8::1"}


@dataclass
class PublicAddresses:
    advertised: Node | None = None
    """The address that the host has advertised."""
    local: Node | None = None
    """This machine's address on its network. It is never a loopback address."""
    forwarded: Node | None = None
    """The router's public address and port, for as long as it forwards them to this server."""

    @property
    def public(self) -> Node | None:
        """The address for friends elsewhere. An advertised host wins, but on the router's port."""
        advertised, forwarded = self.advertised, self.forwarded
        if advertised and forwarded:
            return Node(advertised.host, forwarded.port)
        return advertised or forwarded

    @classmethod
    def of(cls, listener: socket.socket, advertise: str | None) -> Self:
        bound = Node(*listener.getsockname()[:2])
        host = _own_address(listener.family) if bound.unspecified else bound.host
        local = Node(host, bound.port) if host and not bound.loopback else None
        return cls(parse_node(advertise, bound.port) if advertise else None, local)

    def told_to(self, ip: str | None) -> list[str]:
        """Return the addresses to tell a client. Only nearby clients learn a private one."""
        local = self.local if self.local and (is_near(ip) or not self.local.private) else None
        return list(dict.fromkeys(str(node) for node in (self.public, local) if node))


def _own_address(listening: socket.AddressFamily) -> str | None:
    """Return the source address of the default route, or with no route any but loopback."""
    for family in dict.fromkeys((socket.AF_INET, listening)):
        try:
            with socket.socket(family, socket.SOCK_DGRAM) as probe:
                # Connecting a UDP socket only looks up the route. Nothing is sent.
                probe.connect((_DOCUMENTATION_ADDRESSES[family], 9))
                return str(probe.getsockname()[0])
        except OSError:
            continue
    import ifaddr  # This is imported late, because most machines have a route.

    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    usable = [ipaddress.ip_address(ip) for ip in found if isinstance(ip, str)]
    ranked = sorted((ip for ip in usable if not ip.is_loopback), key=lambda ip: ip.is_link_local)
    return str(ranked[0]) if ranked else None


def client_ip_of(host: str) -> str:
    """Return an IPv4 address as it is, and an IPv6 address as its /64 network.

    A home is given a whole /64, and may use any address in it. Other text raises `ValueError`.
    """
    address = ipaddress.ip_address(host.strip("[]").removesuffix("/64").partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address) and not address.is_loopback:
        return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
    return str(address)


def is_near(ip: str | None) -> bool:
    """Return whether a client is in this process, on this machine or on a private network."""
    return ip is None or not ipaddress.ip_network(ip).is_global
