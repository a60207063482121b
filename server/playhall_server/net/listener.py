"""Opens a listening socket, and accepts connections from it."""

import errno
import logging
import socket

import trio

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.protocol.address import Node

log = logging.getLogger(__name__)

ACCEPT_RETRY_SECONDS = 0.1
_BACKLOG = 1024


def listen(host: str | None, port: int) -> socket.socket:
    """Return a listening socket, or raise `PlayhallError`.

    With no host, the socket accepts both IPv6 and IPv4, or only IPv4 where IPv6 is disabled.
    """
    try:
        if host is None and socket.has_dualstack_ipv6():
            try:
                return _create_listener(("::", port), socket.AF_INET6, dualstack=True)
            except OSError as error:
                if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    raise
        host = (host or "0.0.0.0").strip("[] ")
        return _create_listener((host, port), socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError) as error:
        raise PlayhallError("cannot_listen", _explain(error, host, port)) from None


def bound_node(listener: socket.socket) -> Node:
    return Node(*listener.getsockname()[:2])


async def accept(listener: socket.socket) -> tuple[socket.socket, str]:
    """Return the next connection and its peer's host. Retry if file descriptors have run out."""
    failing = False
    while True:
        await trio.lowlevel.wait_readable(listener)
        try:
            sock, (host, *_) = listener.accept()
        except (BlockingIOError, ConnectionError):
            continue
        except OSError as error:
            if not failing:
                log.warning("Cannot accept connections for now: %s", error.strerror)
            failing = True
            await trio.sleep(ACCEPT_RETRY_SECONDS)
        else:
            return sock, host


def _create_listener(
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
        return gettext(
            "Port {port} is in use. Stop what is using it, or choose another port.", port=port
        )
    if number == errno.EACCES:
        return gettext(
            "This user may not listen on port {port}. Choose a port above 1023.", port=port
        )
    return gettext("Cannot listen on {host}: it is not an address of this machine.", host=host)
