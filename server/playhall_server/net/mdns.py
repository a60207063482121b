"""Announces a running server on its local network, by multicast DNS."""

import hashlib
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.protocol.address import Node
from playhall.protocol.limits import DISCOVERY_SERVICE, PROTOCOL
from playhall_server.config.settings import Settings


@asynccontextmanager
async def announced(
    settings: Settings, local: Node | None, fingerprint: str | None
) -> AsyncIterator[None]:
    """Announce the server inside this context. Raises `PlayhallError` if there is no network."""
    if local is None:
        raise _announce_error("this server can only be reached from its own machine")
    import zeroconf  # Imported late: it is large, and few servers need it.

    label = f"playhall-{hashlib.sha256(str(local).encode()).hexdigest()[:12]}"
    info = zeroconf.ServiceInfo(
        DISCOVERY_SERVICE,
        f"{label}.{DISCOVERY_SERVICE}",
        port=local.port,
        server=f"{label}.local.",
        parsed_addresses=[local.host],
        properties={
            "name": settings.name or socket.gethostname()[:40],
            "protocol": str(PROTOCOL),
            "tls": str(int(settings.tls)),
            "password": str(int(bool(settings.password))),
            "fingerprint": fingerprint or "",
        },
    )

    def register() -> zeroconf.Zeroconf:
        # The name is derived from the address, so there is no need to probe for a conflict.
        responder = zeroconf.Zeroconf(interfaces=[local.host])
        try:
            responder.register_service(info, cooperating_responders=True)
        except BaseException:
            responder.close()
            raise
        return responder

    try:
        responder = await trio.to_thread.run_sync(register)
    except (OSError, RuntimeError, zeroconf.Error) as error:
        raise _announce_error(getattr(error, "strerror", None) or str(error)) from None
    try:
        yield
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(responder.close)


def _announce_error(reason: str) -> PlayhallError:
    return PlayhallError(
        "cannot_announce",
        gettext("Cannot announce it on the local network: {reason}.", reason=reason),
    )
