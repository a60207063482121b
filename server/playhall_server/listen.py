"""Opens the listening socket, and works out the address that others can reach it at."""

import errno
import ipaddress
import socket

from playhall.errors import PlayhallError
from playhall.protocol.address import Node

_BACKLOG = 1024
_DOCUMENTATION_ADDRESS = ("192.0.2.1", 9)


def listen(host: str | None, port: int) -> socket.socket:
    """With no host, one socket takes both IPv6 and IPv4, or IPv4 alone where IPv6 is off."""
    try:
        if host is None and socket.has_dualstack_ipv6():
            try:
                return _server(("::", port), socket.AF_INET6, dualstack=True)
            except OSError as error:
                if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    raise
        host = (host or "0.0.0.0").strip("[] ")
        return _server((host, port), socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError) as error:
        raise PlayhallError("cannot_listen", _explain(error, host, port)) from None


def bound_node(listener: socket.socket) -> Node:
    return Node(*listener.getsockname()[:2])


def reachable_node(listener: socket.socket) -> Node:
    """The bound address, or for "all addresses" this machine's own on its local network."""
    node = bound_node(listener)
    if not ipaddress.ip_address(node.host).is_unspecified:
        return node
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            # Connecting a UDP socket only looks up the route. Nothing is sent.
            probe.connect(_DOCUMENTATION_ADDRESS)
            return Node(probe.getsockname()[0], node.port)
    except OSError:
        return Node("localhost", node.port)


def _server(
    address: tuple[str, int], family: socket.AddressFamily, *, dualstack: bool = False
) -> socket.socket:
    listener = socket.create_server(
        address, family=family, backlog=_BACKLOG, dualstack_ipv6=dualstack
    )
    listener.setblocking(False)
    return listener


def _explain(error: OSError | UnicodeError, host: str | None, port: int) -> str:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return f"Port {port} is in use. Stop what is using it, or choose another port."
    if number == errno.EACCES:
        return f"This user may not listen on port {port}. Choose a port above 1023."
    return f"Cannot listen on {host}: it is not an address of this machine."
