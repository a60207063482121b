"""The real server, run inside the client for offline play and for "Host a game".

Offline matches are stored in the folder `offline/1`. If another window is using that folder, this
one takes `offline/2`, and so on.
"""

import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import trio

from playhall import remote
from playhall.catalog import games
from playhall.errors import ErrorCode, PlayhallError, Refused
from playhall.files import home
from playhall.i18n import gettext
from playhall.protocol.address import Address
from playhall.protocol.messages import Listing, PastMatch, Person
from playhall.protocol.people import Tally
from playhall.replay import Replay
from playhall_client.look import looks
from playhall_client.profile import tokens
from playhall_client.session.servers import ServerTarget
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.config.sources import load_settings
from playhall_server.hall.hall import Hall
from playhall_server.hall.people import profiles
from playhall_server.hall.people.players import player_id
from playhall_server.hosting import RunningServer, host
from playhall_server.net.open_port import RouterStatus
from playhall_server.room.storage import Summary
from playhall_server.runtime.server import open_server
from playhall_server.runtime.storage import store_reader
from playhall_server.store import MatchRow, SqliteStore, Store, StoreError

T = TypeVar("T")

OFFLINE_ROOMS = 100
OFFLINE_TOURNAMENTS = 30
"""A new one then replaces the oldest that is finished. A world cup's replays take 10 MB."""
OFFLINE_RATE = 10_000
OFFLINE_REST_SECONDS = 100 * 365 * 86400
"""An unfinished offline match never expires."""
MAX_FOLDERS = 16
_OFFLINE_TOKEN = "offline".ljust(43, "-")
"""The offline player's token. It need not be secret, because the offline server opens no port."""
_HOSTED_ADDRESS = Address.parse("hosted.invalid")
"""The placeholder address under which the host's token for their own hall is stored."""
_folder_lock = trio.Lock()
"""Held while this process uses a data folder.

Without it, a session that is still closing would look like another window that has the folder.
"""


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
        async with _folder_lock:
            with closing(await trio.to_thread.run_sync(self._open_store)) as store:
                offline = Hall(settings, bot_registry=BotRegistry(own=self._own_bots), offline=True)
                async with (
                    open_server(offline, store) as server,
                    remote.connect(server.dial, name=name, token=_OFFLINE_TOKEN) as hall,
                ):
                    yield hall

    def _open_store(self) -> Store:
        if self._folder or not self._saved:
            return SqliteStore(self._folder)
        _require_writable(home() / "offline")
        for number in range(1, MAX_FOLDERS):
            with suppress(StoreError):  # It is in use, or faulty (the home screen reports that).
                return SqliteStore(home() / "offline" / str(number))
        return SqliteStore(home() / "offline" / str(MAX_FOLDERS))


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
        """With `open_port`, what came of asking the router, as of the last `router_change`."""
        self.addresses: list[str] = []
        """The hall's addresses at that time. Those in its welcome may be out of date."""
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
            _folder_lock,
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


class SavedMatches(NamedTuple):
    """The offline matches in every folder that no other window is using.

    `finished` is sorted with the latest first. `faults` has a message for each unreadable folder.
    """

    unfinished: list[tuple[Path, Listing]]
    finished: list[tuple[Path, PastMatch]]
    faults: list[str]
    tournaments: list[tuple[Path, Listing]]
    """The finished tournaments. An unfinished one is in `unfinished`."""


async def read_saved_matches() -> SavedMatches:
    matches = SavedMatches([], [], [], [])

    def read(folder: Path, store: Store) -> None:
        for blob in store.summaries().values():
            try:
                summary = Summary.read(blob)
            except (ValueError, TypeError):  # The server quarantines it when it next starts.
                continue
            if tournament := summary.tournament:
                state = tournament.stage
                if tournament.winner:
                    look = looks().get(summary.listing.game)
                    winner = look.side_name(tournament.winner) if look else tournament.winner
                    state = gettext("won by {name}", name=winner)
                names = list(filter(None, [tournament.title, state]))
                among = matches.tournaments if tournament.winner else matches.unfinished
                among.append((folder, replace(summary.listing, names=names)))
            elif not summary.parent and (
                summary.at_stake
                or (summary.listing.phase == "playing" and not summary.listing.players)
            ):
                matches.unfinished.append((folder, summary.listing))
        matches.finished.extend(
            (folder, past) for past in profiles.past_matches(store, player_id(_OFFLINE_TOKEN))
        )

    matches.faults.extend(await _with_each_store(read))
    matches.finished.sort(key=lambda entry: -entry[1].ended)
    return matches


async def read_past_matches(
    game: str | None, before: tuple[Path, str] | None
) -> list[tuple[Path, PastMatch]]:
    """Return a page of finished matches. `before` is the folder and id of the last page's last."""
    found: list[tuple[Path, PastMatch]] = []
    row = None
    if before:
        row = await _with_store(before[0], lambda _, store: _match_row(store, before[1]))

    def read(folder: Path, store: Store) -> None:
        page = profiles.past_matches(store, player_id(_OFFLINE_TOKEN), None, game, row)
        found.extend((folder, past) for past in page)

    await _with_each_store(read)
    found.sort(key=lambda entry: (entry[1].ended, entry[1].match), reverse=True)
    return found[: profiles.HISTORY_LENGTH]


async def read_bot_records() -> dict[str, dict[str, Tally]]:
    """Return the offline player's record by game, and then by the level of the bot."""
    you, registry = Person(player=player_id(_OFFLINE_TOKEN), name="", bot=False), BotRegistry()
    found: list[dict[str, dict[str, Tally]]] = []
    levels = await trio.to_thread.run_sync(
        lambda: {key: registry.levels(game) for key, game in games().items()}
    )

    def read(_: Path, store: Store) -> None:
        profile = profiles.profile(store.database, you.player, you, you.player, levels)
        found.append(profile.against_bots)

    await _with_each_store(read)
    records: dict[str, dict[str, Tally]] = {}
    for game, offered in levels.items():
        for level in offered:
            tally = sum((each.get(game, {}).get(level, Tally()) for each in found), Tally())
            if tally.played:
                records.setdefault(game, {})[level] = tally
    return records


async def read_replay(folder: Path, match: str) -> Replay:
    def read(_: Path, store: Store) -> Replay:
        _match_row(store, match)
        return Replay.from_bytes(store_reader.read_replay(store, match, games()))

    return await _with_store(folder, read)


def _match_row(store: Store, match: str) -> MatchRow:
    if not (row := store.match_row(match)):
        raise Refused(ErrorCode.NO_MATCH, gettext("That match is no longer kept."))
    return row


async def _with_each_store(use: Callable[[Path, Store], None]) -> list[str]:
    """Call `use` for each folder that no other window has. Return the faults of unreadable ones."""
    faults = []
    for folder in sorted((home() / "offline").glob("[0-9]*")):
        try:
            await _with_store(folder, use)
        except StoreError as error:
            if error.code != ErrorCode.STORE_IN_USE:
                faults.append(error.translatable)
    return faults


async def _with_store(folder: Path, use: Callable[[Path, Store], T]) -> T:
    """Open a folder's store in a worker thread, and return what `use` returns for it."""

    def run() -> T:
        with closing(SqliteStore(folder)) as store:
            return use(folder, store)

    async with _folder_lock:
        return await trio.to_thread.run_sync(run)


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
