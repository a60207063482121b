"""Where a connection comes from, as limits and bans count it."""

import ipaddress


def origin_of(host: str) -> str:
    """An IPv4 address, or the /64 network of an IPv6 one: a home is given a whole such network,
    and may use any address in it. Raises `ValueError` for anything else."""
    address = ipaddress.ip_address(host.strip("[]").removesuffix("/64").partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address) and not address.is_loopback:
        return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
    return str(address)


def is_near(origin: str | None) -> bool:
    """Whether it is this process, this machine, or a private network."""
    return origin is None or not ipaddress.ip_network(origin).is_global
