"""The real server, run inside this program: for offline play, and for Host a game.

Offline matches are stored in `offline/1`. A window that finds that in use takes `offline/2`.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import trio

from playhall import remote
from playhall.errors import ErrorCode, Refused
from playhall.files import home
from playhall.protocol.address import Address
from playhall.protocol.messages import Listing, PastMatch
from playhall.replay import Replay
from playhall_client.profile import tokens
from playhall_client.session.servers import ServerTarget
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.config.sources import load_settings
from playhall_server.hall.hall import Hall
from playhall_server.hall.players import player_id
from playhall_server.hosting import host
from playhall_server.room.storage import Summary
from playhall_server.runtime.server import open_server
from playhall_server.runtime.store_reader import past_matches, to_replay
from playhall_server.store import SqliteStore, Store, StoreError

T = TypeVar("T")

OFFLINE_ROOMS = 100
OFFLINE_RATE = 10_000
MOST_FOLDERS = 16
_OFFLINE_TOKEN = "offline".ljust(43, "-")
"""It need not be secret: there is no port to show it at."""
_OWN_HALL = Address.parse("hosted.invalid")
"""What the host's own token is remembered under."""
_folders_in_use = trio.Lock()
"""A visit that is still closing must not look like another window."""


class OfflineServer(ServerTarget):
    """It opens no port."""

    title = "Offline"
    offline = True

    def __init__(
        self, bot_delay: float | None = None, *, saved: bool = True, folder: Path | None = None
    ) -> None:
        """If it is not `saved`, nothing is written to disk."""
        self._bot_delay, self._saved, self._folder = bot_delay, saved, folder

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[remote.Hall]:
        settings = _settings(
            port=0,
            exhibitions=False,
            clocks=False,
            ratings=False,
            rooms_per_player=OFFLINE_ROOMS,
            messages_per_second=OFFLINE_RATE,
            bot_delay=self._bot_delay,
        )
        async with _folders_in_use:
            with closing(await trio.to_thread.run_sync(self._open_store)) as store:
                async with (
                    open_server(
                        Hall(settings, bot_registry=BotRegistry(files=True)), store
                    ) as server,
                    remote.connect(server.dial, name=name, token=_OFFLINE_TOKEN) as hall,
                ):
                    yield hall

    def _open_store(self) -> Store:
        if self._folder or not self._saved:
            return SqliteStore(self._folder)
        for number in range(1, MOST_FOLDERS):
            with suppress(StoreError):  # In use; or faulty, which the home screen reports.
                return SqliteStore(home() / "offline" / str(number))
        return SqliteStore(home() / "offline" / str(MOST_FOLDERS))


class HostedServer(ServerTarget):
    """Open to others for as long as the host stays in it. Its rooms are there again next time."""

    title = "Your hall"
    hosting = True

    def __init__(self, port: int, advertise: str | None = None, *, announce: bool = False) -> None:
        self.port = port
        """Once it has been entered, never 0."""
        self._advertise, self._announce = advertise, announce

    @asynccontextmanager
    async def enter(self, name: str) -> AsyncIterator[remote.Hall]:
        settings = _settings(
            port=self.port,
            data=home() / "hall",
            tls=True,
            advertise=self._advertise,
            announce=self._announce,
            name=f"{name}’s hall",
        )
        token = await trio.to_thread.run_sync(tokens.recall, _OWN_HALL, name)
        async with (
            _folders_in_use,
            host(Hall(settings)) as hosted,
            remote.connect(hosted.server.dial, name=name, token=token) as hall,
        ):
            await trio.to_thread.run_sync(tokens.remember, _OWN_HALL, name, hall.token)
            self.invite, self.port = hosted.invites[0], hosted.bound.port
            yield hall


class SavedMatches(NamedTuple):
    """The offline matches of every folder that no other window is using, the latest first."""

    unfinished: list[tuple[Path, Listing]]
    finished: list[tuple[Path, PastMatch]]
    faults: list[str]


async def read_shelf() -> SavedMatches:
    shelf = SavedMatches([], [], [])

    def read(folder: Path, store: Store) -> None:
        for blob in store.summaries().values():
            try:
                summary = Summary.read(blob)
            except (ValueError, TypeError):  # The server sets it aside when it next starts.
                continue
            if summary.at_stake or (
                summary.listing.phase == "playing" and not summary.listing.players
            ):
                shelf.unfinished.append((folder, summary.listing))
        shelf.finished.extend(
            (folder, past) for past in past_matches(store, player_id(_OFFLINE_TOKEN))
        )

    for folder in sorted((home() / "offline").glob("[0-9]*")):
        try:
            await _with_store(folder, read)
        except StoreError as error:
            if error.code != ErrorCode.STORE_IN_USE:
                shelf.faults.append(str(error))
    shelf.finished.sort(key=lambda entry: -entry[1].ended)
    return shelf


async def read_replay(folder: Path, match: str) -> Replay:
    def read(_: Path, store: Store) -> Replay:
        if recorded := store.match(match):
            return to_replay(recorded)
        raise Refused(ErrorCode.NO_MATCH, "That match is no longer kept.")

    return await _with_store(folder, read)


async def _with_store(folder: Path, use: Callable[[Path, Store], T]) -> T:
    def run() -> T:
        with closing(SqliteStore(folder)) as store:
            return use(folder, store)

    async with _folders_in_use:
        return await trio.to_thread.run_sync(run)


def _settings(**fixed: Any) -> Settings:
    """`PLAYHALL_` variables apply here too, except those that would shut the host out."""
    return load_settings(fixed).model_copy(update={"password": None, "creators": None})
