"""A server's life as one node of a hall: it keeps its lease, and trades news with the others."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import trio

from playhall.errors import ErrorCode, Refused
from playhall.game import Data
from playhall.protocol.framing import pack
from playhall_server.cluster.sync_queries import SyncQueries
from playhall_server.cluster.sync_state import StateSync
from playhall_server.effects.write_buffer import unpack
from playhall_server.hall.hall import Hall
from playhall_server.net.timer import Timer
from playhall_server.runtime.cluster_link import NoCluster
from playhall_server.runtime.store_writer import StoreWriter
from playhall_server.store import StoreError
from playhall_server.store.postgres.connection import FROZEN_SECONDS, LeaseLost
from playhall_server.store.postgres.store import PostgresStore

log = logging.getLogger(__name__)

ROUND_SECONDS = 0.2
"""News that nobody is waiting for is at most this old."""
REST_SECONDS = 0.005
"""Between two rounds, however many are waiting."""
STUCK_SECONDS = FROZEN_SECONDS + 1
"""A statement that takes so long has lost its database. It is not just behind a frozen node."""
TURN_SECONDS = 2.0
"""A node that cannot get its turn in this time goes ahead without."""
_TRY_AGAIN_SECONDS = 0.01


@dataclass
class _Round:
    awaited: bool = False
    succeeded: bool = False
    over: trio.Event = field(default_factory=trio.Event)


class ClusterNode(NoCluster):
    def __init__(
        self, store: PostgresStore, hall: Hall, store_writer: StoreWriter, flush: Callable[[], None]
    ) -> None:
        """The store's lease has been taken."""
        super().__init__()
        self._hall, self._store_writer, self._flush = hall, store_writer, flush
        self._database, self._lease = store.database, store.lease
        self._board, self._liaison = SyncQueries(store), StateSync(hall)
        self._next, self._hurried, self._timer = _Round(), False, Timer()
        self._turns = WeakValueDictionary[str, trio.Lock]()
        self._lost, self._in_touch_at = False, trio.current_time()
        hall.cluster_state.node, hall.cluster_state.address = self._lease.node, self._lease.address

    def start(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery
        nursery.start_soon(self._keep_in_touch)
        nursery.start_soon(self._cut_stuck_calls)

    async def catch_up(self) -> None:
        self._hall.writes.require_working()
        ours = self._next
        ours.awaited = True
        self.hurry()
        await ours.over.wait()
        if not ours.succeeded:
            raise Refused(
                ErrorCode.STORAGE, self._hall.writes.failure or "The database did not answer."
            )

    def hurry(self) -> None:
        self._hurried = True
        self._timer.ring()

    @asynccontextmanager
    async def taking_turns(self, matter: str) -> AsyncIterator[None]:
        call, board, taken = self._store_writer.call, self._board, False
        give_up_at = trio.current_time() + TURN_SECONDS
        async with self._turns.setdefault(matter, trio.Lock()):
            try:
                with suppress(StoreError):  # To catch up will then fail too, and say so.
                    while not (taken := await call(board.take_turn, matter)):
                        if trio.current_time() >= give_up_at:
                            break
                        await trio.sleep(_TRY_AGAIN_SECONDS)
                await self.catch_up()
                yield
            finally:
                with trio.CancelScope(shield=True), suppress(StoreError):
                    if self._hall.writes.open.rooms:
                        await self._store_writer.write()
                    if taken:
                        await call(board.end_turn, matter)

    async def drain(self) -> int:
        hall, cluster_state = self._hall, self._hall.cluster_state
        await self.catch_up()
        with trio.CancelScope(shield=True):
            any_ready = any(map(cluster_state.ready, cluster_state.peers))
            if not (any_ready and await self._store_writer.call(self._lease.drain)):
                raise Refused("alone", "No other node is ready to take its rooms. Start one first.")
            cluster_state.draining = True
            await self._store_writer.write()  # So that few answers are still being held.
            rooms = len(hall.rooms)
            hall.checkpoint()
            hall.vacate(cluster_state.redirect_anywhere(), trio.current_time())
            await self._store_writer.write()
        await self.catch_up()
        log.info("Handed %d rooms over, and takes no more guests", rooms)
        return rooms

    async def _keep_in_touch(self) -> None:
        while True:
            async with self._store_writer.turn:
                this, self._next, self._hurried = self._next, _Round(), False
                try:
                    await self._trade(prompt=this.awaited)
                    this.succeeded = True
                except StoreError as error:
                    self._suffer(error)
                except Exception:
                    self._hall.caught("trading news with the other nodes")
            self._flush()
            this.over.set()
            await trio.sleep(REST_SECONDS if this.succeeded else ROUND_SECONDS)
            if not self._hurried:
                await self._timer.sleep_until(trio.current_time() + ROUND_SECONDS)

    async def _trade(self, *, prompt: bool) -> None:
        hall, board = self._hall, self._board
        if self._lost:
            await self._store_writer.run(self._lease.take)
            self._lost, hall.cluster_state.node = False, self._lease.node
            log.info("Joined the hall again, as node %d", self._lease.node)
        whole = board.out_of_touch or not self._database.connected
        posting = self._liaison.posting(whole=whole, prompt=prompt)
        news = await self._store_writer.run(board.exchange, posting)
        self._in_touch_at = now = trio.current_time()
        self._liaison.hear(news, now, whole=whole)
        # What was heard of a room that is about to be deleted counts if that does not happen.
        board.postponed |= news.rooms.keys() & hall.writes.open.rooms.keys()
        for order, request in news.orders:
            self._nursery.start_soon(self._obey, order, request)

    def _suffer(self, error: StoreError) -> None:
        """Once its lease may have run out, its players must look for their rooms elsewhere."""
        hall, now = self._hall, trio.current_time()
        self._board.out_of_touch = True
        self._store_writer.fail(error)
        if isinstance(error, LeaseLost):
            self._lost = True
            hall.writes.discard()
            hall.vacate(hall.cluster_state.redirect_anywhere(), now)
        elif hall.clients and now > self._in_touch_at + self._lease.seconds:
            hall.vacate(Refused(ErrorCode.STORAGE, hall.writes.failure or error.message), now)

    async def _obey(self, order: int, request: bytes) -> None:
        async def reply(answer: Data) -> None:
            with suppress(StoreError):  # The admin is then told that no answer came.
                await self._store_writer.call(self._board.answer, order, pack(answer))

        try:
            await self.obey(unpack(request), reply)
        except Exception:
            self._hall.caught("carrying out an admin's command")

    async def _cut_stuck_calls(self) -> None:
        """Time is counted in waits, so that a node that was frozen does not blame the database."""
        call, waited = None, 0
        while True:
            await trio.sleep(1)
            waited = waited + 1 if call is not None and call == self._database.call else 0
            call = self._database.call
            if waited >= STUCK_SECONDS:
                self._database.interrupt()
