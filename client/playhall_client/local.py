"""The real server, run inside this program: for offline play, and for Host a game."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from playhall import remote
from playhall.files import home
from playhall_client.venue import Venue
from playhall_server.config import Settings, load_settings
from playhall_server.hall import Hall
from playhall_server.hosting import host
from playhall_server.roster import Roster
from playhall_server.server import open_server


class Offline(Venue):
    """It opens no port."""

    title = "Offline"
    offline = True

    def __init__(self, bot_delay: float | None = None) -> None:
        self._bot_delay = bot_delay

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[remote.Hall]:
        settings = _settings(port=0, exhibitions=False, bot_delay=self._bot_delay)
        async with (
            open_server(Hall(settings, roster=Roster(files=True))) as server,
            remote.connect(server.dial, name=name) as hall,
        ):
            yield hall


class Hosted(Venue):
    """Open to others for as long as the host stays in it."""

    title = "Your hall"
    hosting = True

    def __init__(self, port: int) -> None:
        self._port = port

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[remote.Hall]:
        settings = _settings(port=self._port, data=home() / "hall", tls=True)
        async with (
            host(Hall(settings)) as hosted,
            remote.connect(hosted.server.dial, name=name) as hall,
        ):
            self.invite = hosted.address
            yield hall


def _settings(**fixed: Any) -> Settings:
    """`PLAYHALL_` variables apply here too, except for a dedicated server's password."""
    return load_settings(fixed).model_copy(update={"password": None})
