"""Answers the requests that read the store: past matches, replays and ratings."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import trio

from playhall.errors import ErrorCode, Refused
from playhall.protocol import requests
from playhall.protocol.messages import (
    Answer,
    Chunk,
    History,
    Leaderboard,
    PastMatch,
    RatingChange,
    RatingChanges,
)
from playhall.replay import PoseRecord, Replay, StepRecord
from playhall_server.effects.outbox import Client
from playhall_server.effects.write_buffer import unpack
from playhall_server.hall.hall import Hall
from playhall_server.hall.leaderboard import leaderboard
from playhall_server.match.recorder import StoredState, read_header
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.cluster_link import Cluster
from playhall_server.runtime.store_writer import StoreWriter
from playhall_server.store import MatchRow, Store, StoredMatch, StoreError

log = logging.getLogger(__name__)

CHUNK_BYTES = 64 * 1024
HISTORY_LENGTH = 50

R = TypeVar("R", bound=requests.StoreQuery)
StoreQuery = Callable[["StoreReader", Client, R], Awaitable[Answer]]


class StoreReader:
    def __init__(self, hall: Hall, store_writer: StoreWriter, cluster: Cluster) -> None:
        self._hall, self._cluster = hall, cluster
        self._call, self._store = store_writer.call, store_writer.store
        self._cached_replay: tuple[str, bytes] = ("", b"")
        """The replay that was asked for last, since its other chunks will be asked for next."""
        self._throttle = Throttle(0.25)
        """Queries run one at a time, so that a write never waits for more than one of them."""

    async def answer(self, query: StoreQuery[R], client: Client, request: R) -> Answer:
        """Run one of the queries below, and turn any failure into `Refused`."""
        try:
            async with self._throttle:
                with suppress(StoreError):
                    return await query(self, client, request)
                await self._cluster.sync()  # This reconnects, if the connection was lost.
                return await query(self, client, request)
        except Refused:
            raise
        except StoreError as error:
            log.error("%s", error)
        except Exception:
            self._hall.log_error(f"answering {request.type} from the store")
        raise Refused(ErrorCode.STORAGE, "The server cannot read that from its store.")

    async def history(self, client: Client, request: requests.GetHistory) -> History:
        matches = await self._call(past_matches, self._store, client.player)
        return History(id=request.id, matches=matches)

    async def leaderboard(self, client: Client, request: requests.GetLeaderboard) -> Leaderboard:
        game = self._hall.describe_game(request.game)
        if not game.rated:
            raise Refused(ErrorCode.NOT_RATED, f"{game.title} is not rated here.")
        rungs = await self._call(leaderboard, self._store, game.key, game.bots, client.player)
        return Leaderboard(id=request.id, rungs=rungs)

    async def rating_changes(
        self, client: Client, request: requests.GetRatingChanges
    ) -> RatingChanges:
        await self._require_visible(client, request.match)
        changes = await self._call(self._store.rating_changes, request.match)
        return RatingChanges(
            id=request.id, changes=[RatingChange(before=b, after=a) for b, a in changes]
        )

    async def download(self, client: Client, request: requests.Download) -> Chunk:
        await self._require_visible(client, request.match)
        match, data = self._cached_replay
        if match != request.match or not request.offset:
            stored = await self._call(self._store.match, request.match)
            assert stored is not None
            data = await self._build_replay(stored)
            self._cached_replay = (request.match, data)
        return Chunk(id=request.id, size=len(data), data=data[request.offset :][:CHUNK_BYTES])

    async def _require_visible(self, client: Client, match: str) -> None:
        stored = await self._call(self._store.match, match, 0)
        if not stored or not self._may_see(client, match, stored.match):
            raise Refused(ErrorCode.NO_MATCH, "There is no such match here, or it is private.")

    def _may_see(self, client: Client, match: str, row: MatchRow) -> bool:
        if row.audience is None or client.player in row.audience:
            return True
        # Room codes are reused, so being in a room gives access to its current match alone.
        room = self._hall.rooms.get(row.room)
        runner = room.runner if room and client in room.members else None
        return runner is not None and runner.info.id == match

    async def _build_replay(self, stored: StoredMatch) -> bytes:
        def build() -> bytes:
            return to_replay(stored).to_bytes()

        return build() if self._store.instant else await trio.to_thread.run_sync(build)


def to_replay(stored: StoredMatch) -> Replay:
    """Build a replay. An unfinished one lacks the actions, which could reveal a seat's secrets."""
    steps = [StepRecord(*unpack(step)) for step in stored.steps]
    poses = [PoseRecord(*pose) for blob in stored.poses for pose in unpack(blob)]
    replay = Replay(header=read_header(stored.match), steps=steps, poses=poses, secret=None)
    if replay.result is None:
        return replace(replay, steps=[step._replace(action=None) for step in steps])
    return replace(replay, secret=StoredState.read(stored.match).secret)


def past_matches(store: Store, player: str) -> list[PastMatch]:
    """Return the latest finished matches that this player may see."""
    found = []
    for row in store.finished(player, HISTORY_LENGTH):
        try:
            header, result = read_header(row), unpack(row.result or b"")
        except (ValueError, TypeError):
            log.warning("A match of room %s is damaged, and is left out of the list", row.room)
        else:
            found.append(
                PastMatch(
                    match=header.id,
                    game=header.game,
                    names=header.names,
                    result=result,
                    ended=row.ended or 0,
                )
            )
    return found
