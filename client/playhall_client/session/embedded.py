"""The real server, run inside the client for offline play and for "Host a game".

Offline matches are stored in the folder `offline/1`. If another window is using that folder, this
one takes `offline/2`, and so on.
"""

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import trio

from playhall import remote
from playhall.errors import PlayhallError
from playhall.files import home
from playhall.i18n import gettext
from playhall.protocol.address import Address
from playhall_client.profile import tokens
from playhall_client.session.servers import ServerTarget
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.config.sources import load_settings
from playhall_server.hall.hall import Hall
from playhall_server.hosting import RunningServer, host
from playhall_server.net.open_port import RouterStatus
from playhall_server.runtime.server import open_server
from playhall_server.store import SqliteStore, Store, StoreError

OFFLINE_ROOMS = 100
OFFLINE_TOURNAMENTS = 30
"""Beyond this many, a new tournament replaces the oldest finished one. A world cup takes 10 MB."""
OFFLINE_RATE = 10_000
OFFLINE_REST_SECONDS = 100 * 365 * 86400
"""An unfinished offline match never expires."""
MAX_FOLDERS = 16
OFFLINE_TOKEN = "offline".ljust(43, "-")
"""The offline player's token. It need not be secret, because the offline server opens no port."""
_HOSTED_ADDRESS = Address.parse("hosted.invalid")
"""The placeholder address under which the host's token for their own hall is stored."""
folder_lock = trio.Lock()
"""Held while this process uses a data folder.

Without it, a session that is still closing would look like another window that has the folder.
"""


def offline_home() -> Path:
    """Return the folder that holds the numbered folders of offline matches."""
    return home() / "offline"


class _UnsavedStore(SqliteStore):
    """A store in memory, which does not grow however long bots are watched."""

    UNATTENDED_KEPT = 2
    """A viewer can only replay the match that has just ended, unless it is a tournament's."""


class OfflineServer(ServerTarget):
    """An in-process server for offline play. It opens no port."""

    title = gettext("Offline")
    offline = True

    def __init__(
        self,
        bot_delay: float | None = None,
        *,
        saved: bool = True,
        folder: Path | None = None,
        own_bots: Sequence[str] = (),
    ) -> None:
        """Choose where matches are stored: in `folder`, or else in the first free offline folder.

        With `saved=False` and no folder, nothing is written to disk. `own_bots` are the seats that
        the command line named: no other file or program can play.
        """
        self._own_bots = own_bots
        self._bot_delay, self._saved, self._folder = bot_delay, saved, folder

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[remote.Hall]:
        settings = _settings(
            port=0,
            exhibitions=False,
            clocks=False,
            ratings=False,
            rooms_per_player=OFFLINE_ROOMS,
            max_tournaments=OFFLINE_TOURNAMENTS,
            messages_per_second=OFFLINE_RATE,
            rest_for=OFFLINE_REST_SECONDS,
            bot_delay=self._bot_delay,
        )
        async with folder_lock:
            with closing(await trio.to_thread.run_sync(self._open_store)) as store:
                offline = Hall(settings, bot_registry=BotRegistry(own=self._own_bots), offline=True)
                async with (
                    open_server(offline, store) as server,
                    remote.connect(server.dial, name=name, token=OFFLINE_TOKEN) as hall,
                ):
                    yield hall

    def _open_store(self) -> Store:
        if self._folder:
            return SqliteStore(self._folder)
        if not self._saved:
            return _UnsavedStore(None)
        _require_writable(offline_home())
        for number in range(1, MAX_FOLDERS):
            with suppress(StoreError):  # It is in use, or faulty (the home screen reports that).
                return SqliteStore(offline_home() / str(number))
        return SqliteStore(offline_home() / str(MAX_FOLDERS))


class HostedServer(ServerTarget):
    """An in-process server that others can join for as long as the host stays connected.

    Its rooms are stored, and are there again the next time that the player hosts.
    """

    title = gettext("Your hall")
    hosting = True

    def __init__(
        self,
        port: int,
        advertise: str | None = None,
        *,
        announce: bool = False,
        open_port: bool = False,
    ) -> None:
        self.port = port
        """The port to listen on, or 0 for any. `enter` replaces it with the bound port."""
        self._advertise, self._announce, self._open_port = advertise, announce, open_port
        self.router: RouterStatus | None = None
        """With `open_port`, the router's answer. `enter` and `router_change` update it."""
        self.addresses: list[str] = []
        """The hall's addresses, updated with `router`. Those in its welcome may be out of date."""
        self._running: RunningServer | None = None

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[remote.Hall]:
        settings = _settings(
            port=self.port,
            data=home() / "hall",
            tls=True,
            advertise=self._advertise,
            announce=self._announce,
            open_port=self._open_port,
            name=f"{name}’s hall",
        )
        await trio.to_thread.run_sync(_require_writable, home() / "hall")
        token = await trio.to_thread.run_sync(tokens.recall, _HOSTED_ADDRESS, name)
        async with (
            folder_lock,
            host(Hall(settings)) as running,
            remote.connect(running.server.dial, name=name, token=token) as hall,
        ):
            await trio.to_thread.run_sync(tokens.remember, _HOSTED_ADDRESS, name, hall.token)
            self._running = running
            self._copy_state(running)
            try:
                yield hall
            finally:
                self._running = None

    async def router_change(self) -> bool:
        """Wait until `router` and the addresses have changed. Return False if they never will."""
        running = self._running
        if (
            running
            and running.open_port
            and self.router
            and await running.open_port.status_after(self.router)
        ):
            self._copy_state(running)
            return True
        return False

    def _copy_state(self, running: RunningServer) -> None:
        self.invite, self.port = running.invites[0], running.bound.port
        self.addresses = running.server.addresses.told_to(None)
        self.router = running.open_port.status if running.open_port else None


def _require_writable(folder: Path) -> None:
    """Make a folder in the player's home if need be, and check that files can be made in it."""
    # `tempfile` is avoided, since on Windows it retries for hours where access is denied.
    probe = folder / f".probe-{os.getpid()}"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        probe.touch()
        probe.unlink(missing_ok=True)
    except OSError as error:
        raise PlayhallError(
            "cannot_save",
            gettext(
                "Playhall cannot write in {folder}: {reason}. "
                "Set PLAYHALL_HOME to a folder that you can write in.",
                folder=folder,
                reason=error.strerror,
            ),
        ) from None


def _settings(**fixed: Any) -> Settings:
    """Return the settings for an embedded server.

    `PLAYHALL_` environment variables apply here too, except those that would lock the host out.
    """
    return load_settings(fixed).model_copy(update={"password": None, "creators": None})
