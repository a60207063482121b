"""Where a hall is, and the way into it. `local` has the two that run inside this program."""

import math
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace

import trio

from playhall.protocol.address import Address
from playhall.remote import Hall, connect, trust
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
        token = await trio.to_thread.run_sync(tokens.recall, self.address, who)
        async with connect(
            self.address, name=name, token=token, bot=self._bot, patience=math.inf
        ) as hall:
            if hall.token != token:
                await trio.to_thread.run_sync(tokens.remember, self.address, who, hall.token)
            pin = await trio.to_thread.run_sync(self._pin)
            self.invite = replace(self.address, code=None, fingerprint=pin)
            yield hall

    def _pin(self) -> str | None:
        known = trust.recall(self.address.nodes[0]) if self.address.tls else None
        return None if known == trust.SYSTEM else known
