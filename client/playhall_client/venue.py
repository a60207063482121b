"""Where a hall is, and the way into it. `local` has the two that run inside this program."""

import math
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace

import trio

from playhall.protocol.address import Address
from playhall.remote import Hall, connect, trust
from playhall.remote.dial import dial
from playhall_client import tokens


class Venue(ABC):
    title: str
    offline = False
    hosting = False
    invite: Address | None = None
    """What brings someone else here. It is known once the venue has been entered."""

    @abstractmethod
    def enter(self, name: str) -> AbstractAsyncContextManager[Hall]: ...


class Remote(Venue):
    """Someone's server. The player is the same one on each visit under the same name."""

    def __init__(self, address: Address, *, bot: bool = False) -> None:
        self.address, self._bot = address, bot
        self.title = address.server

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[Hall]:
        who = f"\0{name}" if self._bot else name  # A bot is never the person of the same name.
        token = await self._token(who)
        async with connect(
            self.address, name=name, token=token, bot=self._bot, patience=math.inf
        ) as hall:
            pin = await trio.to_thread.run_sync(self._remember, who, hall)
            self.invite = replace(self.address, code=None, fingerprint=pin)
            yield hall

    async def _token(self, who: str) -> str | None:
        """A node that is new to the player may be of a hall that is not. Its key tells."""
        run, address = trio.to_thread.run_sync, self.address
        token = await run(tokens.recall, address, who)
        if token or not (address.tls and await run(tokens.any_by_key, who)):
            return token
        if not address.fingerprint:  # To dial it is to come to know its key.
            await trio.aclose_forcefully(await dial(address))
        pin = address.fingerprint or await run(self._pin)
        return await run(tokens.recall, pin, who) if pin else None

    def _remember(self, who: str, hall: Hall) -> str | None:
        """Returns the hall's fingerprint, unless an authority vouches for it."""
        pin = self._pin()
        keys: list[Address | str] = [pin] if pin and hall.welcome.nodes else []
        for known_by in (self.address, *keys):
            if tokens.recall(known_by, who) != hall.token:
                tokens.remember(known_by, who, hall.token)
        return pin

    def _pin(self) -> str | None:
        known = trust.recall_hall(self.address) if self.address.tls else None
        return None if known == trust.SYSTEM else known
