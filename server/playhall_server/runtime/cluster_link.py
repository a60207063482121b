"""What the shell asks of a hall's other nodes. `cluster.node` does it where there are any."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import trio

from playhall.errors import Refused
from playhall.game import Data

Reply = Callable[[Data], Awaitable[None]]


async def _nobody_obeys(_: object, reply: Reply) -> None:
    await reply({"code": "not_running", "message": "It is still starting."})


class NoCluster:
    """A lone server has none, and never waits for them."""

    def __init__(self) -> None:
        self.obey: Callable[[object, Reply], Awaitable[None]] = _nobody_obeys
        """Carries out a command that an admin has left in the database."""

    def start(self, nursery: trio.Nursery) -> None:
        """Once the hall knows what is stored."""

    async def catch_up(self) -> None:
        """Tell them what is new here, and learn all that they had done before this call. Raises
        `Refused` while the database is away."""

    def hurry(self) -> None:
        """The same, without waiting for it."""

    @asynccontextmanager
    async def taking_turns(self, matter: str) -> AsyncIterator[None]:
        """For one node at a time, which sees the rooms that those before it made in their turn."""
        yield

    async def drain(self) -> int:
        """Hand every room over, and take no more guests. Returns how many rooms there were."""
        raise Refused(
            "alone",
            "Only a hall on PostgreSQL has other nodes. A plain stop loses no match either.",
        )
