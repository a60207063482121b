"""Answers the requests that read the store: past matches, replays, ratings and profiles."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import trio

from playhall.catalog import find_game
from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.messages import (
    Answer,
    Chunk,
    History,
    Leaderboard,
    RatingChange,
    RatingChanges,
)
from playhall.protocol.people import Profile
from playhall_server.effects.outbox import Client
from playhall_server.hall.hall import Hall
from playhall_server.hall.people.leaderboard import leaderboard
from playhall_server.hall.people.profiles import find_player, past_matches, profile
from playhall_server.match.recorder import read_header
from playhall_server.net.throttle import Throttle
from playhall_server.room.model import Showing
from playhall_server.runtime.cluster_link import Cluster
from playhall_server.runtime.storage.replays import ReplayCache, ReplayKey, build_replay
from playhall_server.runtime.storage.store_writer import StoreWriter
from playhall_server.store import MatchRow, Queries, StoreError

log = logging.getLogger(__name__)

CHUNK_BYTES = 64 * 1024
SHARE = 0.25
"""The share of the server's time that queries may take."""

T = TypeVar("T")
R = TypeVar("R", bound=requests.StoreQuery | requests.WatchTogether)
StoreQuery = Callable[["StoreReader", Client, R], Awaitable[Answer]]


class StoreReader:
    """Runs queries on a database connection of its own, so that no commit ever waits for one."""

    def __init__(self, hall: Hall, store_writer: StoreWriter, cluster: Cluster) -> None:
        self.replays = ReplayCache()
        self._hall, self._cluster = hall, cluster
        self._run, self._queries = store_writer.run, store_writer.store.reader
        self._database = self._queries.database
        self._lock, self._throttle = trio.Lock(), Throttle(SHARE)
        self._downloads: dict[Client, ReplayKey] = {}
        """The replay that each client is downloading, since a running match has many."""

    async def call(self, method: Callable[..., T], *arguments: object) -> T:
        """Wait for the reading connection, and run a function that uses it, off the loop."""
        async with self._lock:
            return await self._run(method, *arguments)

    async def answer(
        self, query: Callable[["StoreReader", Client, R], Awaitable[T]], client: Client, request: R
    ) -> T:
        """Run one of the queries below, and turn any failure into `Refused`."""
        try:
            async with self._throttle:
                with suppress(StoreError):
                    return await query(self, client, request)
                await self._cluster.sync()  # This raises its own refusal if the database is down.
                return await query(self, client, request)  # A lost connection is made again.
        except Refused:
            raise
        except StoreError as error:
            log.error("%s", error)
        except Exception:
            self._hall.log_error(f"answering {request.type} from the store")
        raise Refused(ErrorCode.STORAGE, gettext("The server cannot read that from its store."))

    def forget(self, client: Client) -> None:
        self._downloads.pop(client, None)

    async def history(self, client: Client, request: requests.GetHistory) -> History:
        before = await self._visible_match(client, request.before) if request.before else None
        if player := request.player:
            online = self._hall.players.find(player)
            player = await self.call(find_player, self._database, player, online)
        game = request.game and find_game(request.game, self._hall.games).key
        matches = await self.call(past_matches, self._queries, client.player, player, game, before)
        return History(id=request.id, matches=matches)

    async def profile(self, client: Client, request: requests.GetProfile) -> Profile:
        hall, who = self._hall, request.player or client.player
        online = client.person if who == client.player else hall.players.find(who)
        levels = {key: hall.bot_registry.levels(game) for key, game in hall.games.items()}
        found = await self.call(profile, self._database, who, online, client.player, levels)
        return replace(found, id=request.id)

    async def leaderboard(self, client: Client, request: requests.GetLeaderboard) -> Leaderboard:
        game = self._hall.describe_game(request.game)
        if not game.rated:
            raise Refused(
                ErrorCode.NOT_RATED, gettext("{game} is not rated here.", game=game.title)
            )
        rungs = await self.call(leaderboard, self._database, game.key, game.bots, client.player)
        return Leaderboard(id=request.id, rungs=rungs)

    async def rating_changes(
        self, client: Client, request: requests.GetRatingChanges
    ) -> RatingChanges:
        await self._visible_match(client, request.match)
        changes = await self.call(self._queries.rating_changes, request.match)
        return RatingChanges(
            id=request.id, changes=[RatingChange(before=b, after=a) for b, a in changes]
        )

    async def download(self, client: Client, request: requests.Download) -> Chunk:
        begun = self._downloads.get(client) if request.offset else None
        replay = None
        if begun and begun.match == request.match:
            replay = self.replays.get(begun, trio.current_time())
        replay = replay or await self._latest_replay(client, request.match)
        end = request.offset + CHUNK_BYTES
        return Chunk(id=request.id, size=len(replay), data=replay[request.offset : end])

    async def match_to_show(self, client: Client, request: requests.WatchTogether) -> Showing:
        """Return a finished match that this client may share, or raise `Refused`."""
        row = await self._visible_match(client, request.match)
        if row.ended is None:
            raise Refused(
                ErrorCode.IN_PROGRESS, gettext("That match is not over. Watch it in its room.")
            )
        if private := row.audience is not None:
            if row.unattended:  # With no players, it belongs to all who were let into its room.
                own = client.player in (row.audience or "")
            else:
                own = await self.call(self._queries.played_in, request.match, client.player)
            if not own:
                why = gettext("That match is private, so only one of its players can share it.")
                raise Refused(ErrorCode.PRIVATE_MATCH, why)
        return Showing(read_header(row), private, request.step, paused=request.paused)

    async def _latest_replay(self, client: Client, match: str) -> bytes:
        row = await self._visible_match(client, match)
        running = row.ended is None
        key = ReplayKey(match, await self.call(self._queries.extent, match) if running else None)
        if not (replay := self.replays.get(key, trio.current_time())):
            replay = await self.call(read_replay, self._queries, match, self._hall.games)
            self.replays.add(key, replay, trio.current_time())
        self._downloads[client] = key
        return replay

    async def _visible_match(self, client: Client, match: str) -> MatchRow:
        row = await self.call(self._queries.match_row, match)
        if not row or not self._may_see(client, match, row):
            raise _no_match()
        return row

    def _may_see(self, client: Client, match: str, row: MatchRow) -> bool:
        if row.audience is None or client.player in row.audience:
            return True
        if row.tournament in client.rooms:
            return True
        shown = (self._hall.rooms[code].settings.showing for code in client.rooms)
        if any(each and each.header.id == match for each in shown):
            return True
        # Room codes are reused, so being in a room gives access to its current match alone.
        room = self._hall.rooms.get(row.room)
        runner = room.runner if room and client in room.members else None
        return runner is not None and runner.info.id == match


def read_replay(queries: Queries, match: str, games: Mapping[str, AnyGame]) -> bytes:
    """Return a match's replay file, or raise `Refused`."""
    if found := queries.recording(match):
        return build_replay(*found, games.get(read_header(found[0]).game))
    raise _no_match()


def _no_match() -> Refused:
    return Refused(ErrorCode.NO_MATCH, gettext("There is no such match here, or it is private."))
