"""`connect`, which opens a session with a hall."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from playhall import catalog
from playhall.errors import ErrorCode, Unreachable, ungrouped
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.address import Address
from playhall.protocol.limits import CLIENT_FEATURES, PROTOCOL
from playhall.remote.dial import Dial
from playhall.remote.hall import Hall
from playhall.remote.node_selection import Connector
from playhall.variants import features_of


@asynccontextmanager
async def connect(
    address: str | Address | Dial,
    *,
    name: str,
    token: str | None = None,
    password: str | None = None,
    bot: bool = False,
    patience: float = 120.0,
) -> AsyncIterator[Hall]:
    """Connect to a hall for the duration of an `async with` block.

    Raises `Unreachable`, `Untrusted` or `Refused` if that fails. If the connection drops later, the
    client reconnects and takes back your rooms and seats. After `patience` seconds without success,
    whatever is waiting on the hall raises `Unreachable`.
    """
    if isinstance(address, str):
        address = Address.parse(address)
    others: tuple[str, ...] = ()
    if isinstance(address, Address) and not password:
        password, others = address.password, address.other_passwords
    hello = requests.Hello.checked(
        protocol=PROTOCOL, name=name, token=token, password=password, bot=bot, draws=True,
        features=[*CLIENT_FEATURES, *features_of(catalog.games().values())],
    )  # fmt: skip
    hall = Hall(Connector(address, hello, others), patience)
    try:
        with ungrouped():
            async with trio.open_nursery() as nursery:
                await nursery.start(hall._run)
                yield hall
                nursery.cancel_scope.cancel()
    finally:
        hall._close(
            Unreachable(ErrorCode.CLOSED, gettext("The connection to the hall has been closed."))
        )
