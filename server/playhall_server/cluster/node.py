"""A server's life as one node of a hall: it keeps its lease, and trades news with the others."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import trio

from playhall.errors import Refused
from playhall.game import Data
from playhall.protocol.framing import pack
from playhall_server.cluster.board import Board
from playhall_server.cluster.liaison import Liaison
from playhall_server.core.hall import Hall
from playhall_server.outboxes.journal import unpack
from playhall_server.shell.alarm import Alarm
from playhall_server.shell.neighbours import Neighbours
from playhall_server.shell.scribe import Scribe
from playhall_server.store import StoreError
from playhall_server.store.database import FROZEN_SECONDS, LeaseLost
from playhall_server.store.postgres import PostgresStore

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


class Node(Neighbours):
    def __init__(
        self, store: PostgresStore, hall: Hall, scribe: Scribe, flush: Callable[[], None]
    ) -> None:
        """The store's lease has been taken."""
        super().__init__()
        self._hall, self._scribe, self._flush = hall, scribe, flush
        self._database, self._lease = store.database, store.lease
        self._board, self._liaison = Board(store), Liaison(hall)
        self._next, self._hurried, self._alarm = _Round(), False, Alarm()
        self._turns = WeakValueDictionary[str, trio.Lock]()
        self._lost, self._in_touch_at = False, trio.current_time()
        hall.elsewhere.node, hall.elsewhere.address = self._lease.node, self._lease.address

    def start(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery
        nursery.start_soon(self._keep_in_touch)
        nursery.start_soon(self._cut_stuck_calls)

    async def catch_up(self) -> None:
        self._hall.journal.require_working()
        ours = self._next
        ours.awaited = True
        self.hurry()
        await ours.over.wait()
        if not ours.succeeded:
            raise Refused("storage", self._hall.journal.failure or "The database did not answer.")

    def hurry(self) -> None:
        self._hurried = True
        self._alarm.ring()

    @asynccontextmanager
    async def taking_turns(self, matter: str) -> AsyncIterator[None]:
        call, board, taken = self._scribe.call, self._board, False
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
                    if self._hall.journal.open.rooms:
                        await self._scribe.write()
                    if taken:
                        await call(board.end_turn, matter)

    async def drain(self) -> int:
        hall, elsewhere = self._hall, self._hall.elsewhere
        await self.catch_up()
        with trio.CancelScope(shield=True):
            any_ready = any(map(elsewhere.ready, elsewhere.siblings))
            if not (any_ready and await self._scribe.call(self._lease.drain)):
                raise Refused("alone", "No other node is ready to take its rooms. Start one first.")
            elsewhere.draining = True
            await self._scribe.write()  # So that few answers are still being held.
            rooms = len(hall.rooms)
            hall.checkpoint()
            hall.vacate(elsewhere.redirect_anywhere(), trio.current_time())
            await self._scribe.write()
        await self.catch_up()
        log.info("Handed %d rooms over, and takes no more guests", rooms)
        return rooms

    async def _keep_in_touch(self) -> None:
        while True:
            async with self._scribe.turn:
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
                await self._alarm.sleep_until(trio.current_time() + ROUND_SECONDS)

    async def _trade(self, *, prompt: bool) -> None:
        hall, board = self._hall, self._board
        if self._lost:
            await self._scribe.run(self._lease.take)
            self._lost, hall.elsewhere.node = False, self._lease.node
            log.info("Joined the hall again, as node %d", self._lease.node)
        whole = board.out_of_touch or not self._database.connected
        posting = self._liaison.posting(whole=whole, prompt=prompt)
        news = await self._scribe.run(board.exchange, posting)
        self._in_touch_at = now = trio.current_time()
        self._liaison.hear(news, now, whole=whole)
        # What was heard of a room that is about to be deleted counts if that does not happen.
        board.postponed |= news.rooms.keys() & hall.journal.open.rooms.keys()
        for order, request in news.orders:
            self._nursery.start_soon(self._obey, order, request)

    def _suffer(self, error: StoreError) -> None:
        """Once its lease may have run out, its players must look for their rooms elsewhere."""
        hall, now = self._hall, trio.current_time()
        self._board.out_of_touch = True
        self._scribe.fail(error)
        if isinstance(error, LeaseLost):
            self._lost = True
            hall.journal.discard()
            hall.vacate(hall.elsewhere.redirect_anywhere(), now)
        elif hall.peers and now > self._in_touch_at + self._lease.seconds:
            hall.vacate(Refused("storage", hall.journal.failure or error.message), now)

    async def _obey(self, order: int, request: bytes) -> None:
        async def reply(answer: Data) -> None:
            with suppress(StoreError):  # The admin is then told that no answer came.
                await self._scribe.call(self._board.answer, order, pack(answer))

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
