"""Reads from the store: rooms that are resting, past matches, replays and ratings."""

import logging
from contextlib import suppress
from dataclasses import replace

import trio
from pydantic import TypeAdapter

from playhall.errors import ErrorCode, PlayhallError, Redirect, Refused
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
from playhall.replay import Header, PoseRecord, Replay, StepRecord
from playhall_server.effects.outbox import Client
from playhall_server.effects.write_buffer import unpack
from playhall_server.hall.hall import LOBBY, Hall
from playhall_server.hall.leaderboard import leaderboard
from playhall_server.match.dedup import ANSWERS_KEPT
from playhall_server.net.throttle import Throttle
from playhall_server.room.storage import Summary
from playhall_server.runtime.cluster_link import NoCluster
from playhall_server.runtime.store_writer import StoreWriter
from playhall_server.store import MatchRow, RoomRow, Store, StoredMatch, StoreError

log = logging.getLogger(__name__)

CHUNK_BYTES = 64 * 1024
HISTORY_LENGTH = 50

_HEADERS = TypeAdapter(Header)


class StoreReader:
    def __init__(self, hall: Hall, store_writer: StoreWriter, neighbours: NoCluster) -> None:
        self._neighbours = neighbours
        self._hall, self._store_writer, self._store = hall, store_writer, store_writer.store
        self._latest: tuple[str, bytes] = ("", b"")
        """The replay that was asked for last, since its other chunks will be next."""
        self._fetching = trio.Lock()
        self._exports = Throttle(0.25)
        """However many are asking, a write waits for one of them at most."""

    async def recover(self) -> None:
        """Tell a hall that has just been made what the store holds."""
        for code, blob in (await self._store_writer.call(self._store.summaries)).items():
            try:
                self._hall.registry.let_rest(code, Summary.read(blob), trio.current_time())
            except Exception:
                await self._set_aside(code)
        for summary in self._hall.resting:
            for player in summary.listing.players:
                self._hall.access.recognise(player)
        self._hall.set_bans(await self._store_writer.call(self._store.bans), trio.current_time())
        self._hall.hear_lobby(await self._store_writer.call(self._store.note, LOBBY))

    async def fetch(self, code: str) -> None:
        """Bring a room into memory if it rests, or else learn where it is. Raises `Refused`."""
        if code not in self._hall.rooms and code not in self._hall.resting:
            await self._neighbours.catch_up()
        if code in self._hall.resting:
            await self._wake(code)
            if code not in self._hall.rooms:  # Another node may have been quicker.
                await self._neighbours.catch_up()

    def _read(self, code: str) -> tuple[RoomRow | None, StoredMatch | None]:
        """In one call, since a node gives up any room that is not in memory between calls."""
        row = self._store.room(code)
        return row, self._store.match(row.match, ANSWERS_KEPT) if row and row.match else None

    async def _wake(self, code: str) -> None:
        async with self._fetching:
            if code not in self._hall.resting:
                return
            game = self._hall.resting[code].listing.game
            try:
                row, match = await self._store_writer.call(self._read, code)
                self._hall.registry.wake_from_rest(code, row, match, trio.current_time())
                if code in self._hall.rooms and self._hall.rooms[code].recovering:
                    await self._set_aside(code)
            except StoreError as error:
                log.error("Room %s cannot be read: %s", code, error)
                await self._neighbours.catch_up()  # It says so if the database is away.
                raise Refused(
                    ErrorCode.STORAGE, "The server cannot read that room for now."
                ) from None
            except Refused as why:  # It needs a game, or a version of one, that is not installed.
                await self._neighbours.catch_up()  # That lets go of the room.
                ours = self._hall.games.get(game)
                if node := self._hall.cluster_state.newer_node(game, ours.version if ours else 0):
                    raise Redirect(node, why.message) from None
                raise
            except Exception:
                self._hall.registry.wake_from_rest(code, None, None, trio.current_time())
                await self._set_aside(code)
                raise Refused(
                    ErrorCode.DAMAGED,
                    f"Room {code} is damaged, and has been set aside for the host.",
                ) from None

    async def answer(self, client: Client, request: requests.StoreQuery) -> Answer:
        """Raises `Refused`."""
        try:
            async with self._exports:
                with suppress(StoreError):
                    return await self._look_up(client, request)
                await self._neighbours.catch_up()  # A connection that was lost is made again.
                return await self._look_up(client, request)
        except Refused:
            raise
        except StoreError as error:
            log.error("%s", error)
        except Exception:
            self._hall.caught(f"answering {request.type} from the store")
        raise Refused(ErrorCode.STORAGE, "The server cannot read that from its store.")

    async def _look_up(self, client: Client, request: requests.StoreQuery) -> Answer:
        call, store = self._store_writer.call, self._store
        if isinstance(request, requests.GetHistory):
            return History(id=request.id, matches=await call(past_matches, store, client.player))
        if isinstance(request, requests.GetLeaderboard):
            game = self._hall.describe(request.game)
            if not game.rated:
                raise Refused(ErrorCode.NOT_RATED, f"{game.title} is not rated here.")
            rungs = await call(leaderboard, store, game.key, game.bots, client.player)
            return Leaderboard(id=request.id, rungs=rungs)
        found = await call(store.match, request.match, 0)
        if not found or not self._may_see(client, request.match, found.match):
            raise Refused(ErrorCode.NO_MATCH, "There is no such match here, or it is private.")
        if isinstance(request, requests.Download):
            return await self._chunk(request)
        changes = await call(store.rating_changes, request.match)
        return RatingChanges(
            id=request.id, changes=[RatingChange(before=b, after=a) for b, a in changes]
        )

    async def _chunk(self, request: requests.Download) -> Chunk:
        match, data = self._latest
        if match != request.match or not request.offset:
            recorded = await self._store_writer.call(self._store.match, request.match)
            assert recorded is not None
            data = await self._off_loop(recorded)
            self._latest = (request.match, data)
        return Chunk(id=request.id, size=len(data), data=data[request.offset :][:CHUNK_BYTES])

    def _may_see(self, client: Client, match: str, row: MatchRow) -> bool:
        """A room's code may have been another's before, so to be in it opens only its own match."""
        if row.audience is None or client.player in row.audience:
            return True
        room = self._hall.rooms.get(row.room)
        return bool(room and client in room.members and room.play and room.play.info.id == match)

    async def _off_loop(self, recorded: StoredMatch) -> bytes:
        def build() -> bytes:
            return to_replay(recorded).to_bytes()

        return build() if self._store.instant else await trio.to_thread.run_sync(build)

    async def _set_aside(self, code: str) -> None:
        log.warning("Room %s is damaged. It is kept in the store's table `damaged`.", code)
        try:
            await self._store_writer.call(self._store.set_aside, code)
        except PlayhallError as error:
            log.error("%s", error)


def to_replay(recorded: StoredMatch) -> Replay:
    steps = [StepRecord(*unpack(step)) for step in recorded.steps]
    poses = [PoseRecord(*still) for stills in recorded.poses for still in unpack(stills)]
    replay = Replay(header=_header(recorded.match), steps=steps, poses=poses, secret=None)
    if replay.result is None:  # An input might give away what a seat holds.
        return replace(replay, steps=[step._replace(action=None) for step in steps])
    return replace(replay, secret=unpack(recorded.match.state)["secret"])


def past_matches(store: Store, player: str) -> list[PastMatch]:
    found = []
    for row in store.finished(player, HISTORY_LENGTH):
        try:
            header, result = _header(row), unpack(row.result or b"")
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


def _header(row: MatchRow) -> Header:
    return _HEADERS.validate_python(unpack(row.header))
