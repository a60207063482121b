"""The servers that a session can connect to, and the choice of which token to send them.

The two servers that run inside the client are in `embedded`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace

import trio
from trio.to_thread import run_sync

from playhall.errors import PlayhallError, Refused, Unreachable
from playhall.files import home
from playhall.i18n import gettext
from playhall.protocol.address import Address, Node
from playhall.protocol.people import Identity
from playhall.remote import Hall, connect, trust
from playhall.remote.diagnosis import explained
from playhall.remote.dial import dial
from playhall_client.profile import tokens


class ServerTarget(ABC):
    """A server that the client can connect to."""

    title: str
    offline = False
    hosting = False
    invite: Address | None = None
    """The address that others can join by, if there is one. It is set by `enter`."""

    @abstractmethod
    def enter(self, name: str) -> AbstractAsyncContextManager[Hall]:
        """Return a context manager that connects under this name and yields the hall."""


class RemoteServer(ServerTarget):
    """A server on the network. A stored token makes each name the same player every time."""

    def __init__(self, address: Address, *, bot: bool = False) -> None:
        self.address, self._bot = address, bot
        self.title = address.server

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[Hall]:
        # The prefix keeps a bot's token apart from that of a person with the same name.
        who = f"\0{name}" if self._bot else name
        address, token = await self._find_token(who)
        async with connect(
            address, name=name, token=token, bot=self._bot, patience=math.inf
        ) as hall:
            pin = await run_sync(_store_token, address, who, hall, hall.token)
            self.invite = replace(self.address, code=None, fingerprint=pin)
            yield hall

    async def would_lose_player(self, hall: Hall, identity: Identity) -> bool:
        """Return whether adopting an identity would overwrite the token of another player.

        The connected player is no loss if they have never played, or are that identity already.
        """
        _, token = await self._find_token(identity.name)
        if token != hall.token:
            return token is not None
        with suppress(Refused):
            if (await hall.profile(identity.name)).player == hall.player:
                return False
        return bool((await hall.profile()).record or (await hall.browse(limit=0)).own)

    async def adopt(self, hall: Hall, identity: Identity) -> None:
        """Store a redeemed identity's token under its name, in place of any that is there."""
        if old := (await self._find_token(identity.name))[1]:
            await run_sync(tokens.discard, identity.name, old)
        await run_sync(_store_token, self.address, identity.name, hall, identity.token)
        if (await self._find_token(identity.name))[1] != identity.token:
            message = gettext("Your identity cannot be saved in {folder}.", folder=home())
            raise PlayhallError("cannot_save", message)

    async def _find_token(self, who: str) -> tuple[Address, str | None]:
        return await (_find_tls_token if self.address.tls else _find_tcp_token)(self.address, who)


class LinkedServer(RemoteServer):
    """A server that a clicked link names. The window asks the player before it connects."""


def _single_node(address: Address, node: Node) -> Address:
    return replace(address, nodes=(node,))


def _tokens_by_node(address: Address, who: str) -> dict[Node, str]:
    found = {node: tokens.recall(_single_node(address, node), who) for node in address.nodes}
    return {node: token for node, token in found.items() if token}


async def _find_tcp_token(address: Address, who: str) -> tuple[Address, str | None]:
    """Return the part of the address that the player's token may be sent to, and the token.

    Plain TCP does not authenticate the server, so the token may go only to the node that issued it
    and to the nodes that the issuer listed.
    """
    for issuer, token in (await run_sync(_tokens_by_node, address, who)).items():
        listed = await run_sync(tokens.recall_nodes, _single_node(address, issuer), who)
        nodes = tuple(node for node in address.nodes if node == issuer or str(node) in listed)
        return replace(address, nodes=nodes), token
    return address, None


async def _find_tls_token(address: Address, who: str) -> tuple[Address, str | None]:
    """Return the address, and a token that only its issuer can receive at that address.

    A peer must satisfy the trust record of each node of the address. A token is therefore safe to
    send if it is stored under a node that has a record, or under the key that the peer must show.
    """
    by_node = await run_sync(_tokens_by_node, address, who)
    records = await run_sync(trust.recall_all, address)
    for node, token in by_node.items():
        if node in records or len(address.nodes) == 1:
            return address, token
    if await run_sync(tokens.any_by_key, who):
        if not (address.fingerprint or records):  # Dialling the hall records its key.
            await trio.aclose_forcefully(await dial(address))
        key = address.fingerprint or await run_sync(trust.recall_hall, address)
        if key and (by_key := await run_sync(tokens.recall, key, who)):
            return address, by_key
    # The first release stored a token under the first node even if another had answered.
    for node, token in by_node.items():
        with suppress(Unreachable):
            await trio.aclose_forcefully(await dial(_single_node(address, node)))
            return address, token
    return address, None


def _store_token(address: Address, who: str, hall: Hall, token: str) -> str | None:
    """Store the player's token. Return the fingerprint for invites, or None if they need none."""
    assert hall.entry_node
    listed = [] if address.tls else hall.welcome.nodes
    tokens.remember(_single_node(address, hall.entry_node), who, token, listed)
    pin = trust.recall(hall.entry_node) if address.tls else None
    if pin is None or pin == trust.SYSTEM:
        return None
    if hall.welcome.nodes:
        tokens.remember(pin, who, token)
    return pin


@asynccontextmanager
async def join(target: ServerTarget, name: str) -> AsyncIterator[Hall]:
    """Enter a hall for a command. An error says which step failed, and who can fix it."""
    async with AsyncExitStack() as stack:
        try:
            hall = await stack.enter_async_context(target.enter(name))
        except PlayhallError as error:
            raise explained(error) from None
        yield hall
