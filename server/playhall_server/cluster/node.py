"""Makes a server one node of a cluster: it keeps its lease, and syncs with the other nodes."""

import logging
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import trio

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall_server.cluster.sync_queries import SyncQueries
from playhall_server.cluster.sync_state import StateSync
from playhall_server.hall.hall import Hall
from playhall_server.net.timer import Timer
from playhall_server.runtime.cluster_link import AdminOrder
from playhall_server.runtime.storage.store_writer import StoreWriter
from playhall_server.store import StoreError
from playhall_server.store.postgres.connection import FROZEN_SECONDS, Connection, LeaseLost
from playhall_server.store.postgres.store import PostgresStore

log = logging.getLogger(__name__)

SYNC_SECONDS = 0.2
"""How often a node syncs while nobody is waiting for it."""
PAUSE_SECONDS = 0.005
"""The least time between two syncs, however many callers are waiting."""
STUCK_SECONDS = FROZEN_SECONDS + 1
"""A statement that takes this long has lost its database, and is not just behind a frozen node."""
LOCK_SECONDS = 2.0
"""A node that cannot get a lock in this time goes ahead without it."""
_LOCK_RETRY_SECONDS = 0.01


@dataclass
class _Sync:
    awaited: bool = False
    succeeded: bool = False
    done: trio.Event = field(default_factory=trio.Event)


class ClusterNode:
    """The `Cluster` of a server on PostgreSQL, whose store has taken its lease already."""

    def __init__(self, store: PostgresStore, hall: Hall, store_writer: StoreWriter) -> None:
        self._hall, self._store_writer = hall, store_writer
        self._connections, self._lease = (store.connection, store.reading), store.lease
        self._queries, self._state_sync = SyncQueries(store), StateSync(hall)
        self._next_sync, self._sync_wanted, self._timer = _Sync(), False, Timer()
        self._locks = WeakValueDictionary[str, trio.Lock]()
        self._lease_lost, self._synced_at = False, trio.current_time()
        self._new_orders, self._orders = trio.open_memory_channel[AdminOrder](math.inf)
        hall.cluster.node, hall.cluster.address = self._lease.node, self._lease.address

    def start(self, nursery: trio.Nursery) -> None:
        nursery.start_soon(self._keep_syncing)
        for connection in self._connections:
            nursery.start_soon(_interrupt_stuck_calls, connection)

    async def sync(self) -> None:
        self._hall.writes.require_working()
        sync = self._next_sync
        sync.awaited = True
        self.sync_soon()
        await sync.done.wait()
        if not sync.succeeded:
            raise Refused(
                ErrorCode.STORAGE,
                self._hall.writes.failure or gettext("The database did not answer."),
            )

    def sync_soon(self) -> None:
        self._sync_wanted = True
        self._timer.wake()

    @asynccontextmanager
    async def lock(self, name: str) -> AsyncIterator[None]:
        call, queries, locked = self._store_writer.call, self._queries, False
        give_up_at = trio.current_time() + LOCK_SECONDS
        async with self._locks.setdefault(name, trio.Lock()):
            try:
                with suppress(StoreError):  # The sync then fails too, and says why.
                    while not (locked := await call(queries.try_lock, name)):
                        if trio.current_time() >= give_up_at:
                            break
                        await trio.sleep(_LOCK_RETRY_SECONDS)
                await self.sync()
                yield
            finally:
                with trio.CancelScope(shield=True), suppress(StoreError):
                    if self._hall.writes.open.rooms:
                        await self._store_writer.write()
                    if locked:
                        await call(queries.unlock, name)

    async def drain(self) -> int:
        hall, cluster = self._hall, self._hall.cluster
        await self.sync()
        with trio.CancelScope(shield=True):
            any_ready = any(map(cluster.ready, cluster.peers))
            if not (any_ready and await self._store_writer.call(self._lease.drain)):
                raise Refused("alone", "No other node is ready to take its rooms. Start one first.")
            cluster.draining = True
            await self._store_writer.write()  # This sends most of the answers that are being held.
            rooms = len(hall.rooms)
            hall.checkpoint(trio.current_time())
            hall.release_all(cluster.redirect_anywhere(), trio.current_time())
            await self._store_writer.write()
        await self.sync()
        log.info("Handed %d rooms over, and takes no more connections", rooms)
        return rooms

    async def next_admin_order(self) -> AdminOrder:
        return await self._orders.receive()

    async def _keep_syncing(self) -> None:
        while True:
            async with self._store_writer.lock:
                sync, self._next_sync, self._sync_wanted = self._next_sync, _Sync(), False
                try:
                    await self._sync(prompt=sync.awaited)
                    sync.succeeded = True
                except StoreError as error:
                    self._on_store_error(error)
                except Exception:
                    self._hall.log_error("syncing with the other nodes")
            sync.done.set()
            await trio.sleep(PAUSE_SECONDS if sync.succeeded else SYNC_SECONDS)
            if not self._sync_wanted:
                await self._timer.sleep_until(trio.current_time() + SYNC_SECONDS)

    async def _sync(self, *, prompt: bool) -> None:
        hall, queries = self._hall, self._queries
        if self._lease_lost:
            await self._store_writer.run(self._lease.take)
            self._lease_lost, hall.cluster.node = False, self._lease.node
            log.info("Joined the hall again, as node %d", self._lease.node)
        full = queries.needs_full_sync
        local = self._state_sync.collect(full=full, prompt=prompt)
        remote = await self._store_writer.run(queries.exchange, local)
        self._synced_at = now = trio.current_time()
        self._state_sync.apply(remote, now, full=full)
        # A change to a room that this node is about to delete still counts if the deletion fails.
        queries.postponed |= remote.rooms.keys() & hall.writes.open.rooms.keys()
        for order, request in remote.orders:
            self._new_orders.send_nowait(AdminOrder(request, partial(self._reply, order)))

    def _on_store_error(self, error: StoreError) -> None:
        """Hold play. Once the lease may have run out, send the players to other nodes."""
        hall, now = self._hall, trio.current_time()
        self._queries.require_full_sync()
        self._store_writer.fail(error)
        if isinstance(error, LeaseLost):
            self._lease_lost = True
            hall.writes.discard()
            hall.release_all(hall.cluster.redirect_anywhere(), now)
        elif hall.clients and now > self._synced_at + self._lease.seconds:
            hall.release_all(
                Refused(ErrorCode.STORAGE, hall.writes.failure or error.translatable), now
            )

    async def _reply(self, order: int, answer: bytes) -> None:
        with suppress(StoreError):  # The admin is then told that no answer came.
            await self._store_writer.call(self._queries.answer, order, answer)


async def _interrupt_stuck_calls(connection: Connection) -> None:
    """Count sleeps and not time, so that a node that was frozen does not blame the database."""
    call, waited = None, 0
    while True:
        await trio.sleep(1)
        waited = waited + 1 if call is not None and call == connection.statement_number else 0
        call = connection.statement_number
        if waited >= STUCK_SECONDS:
            connection.interrupt()
