"""Carries the journal to the store in groups, and reads from it, off the loop."""

import logging
import math
import time
from collections.abc import Callable
from typing import TypeVar

import trio

from playhall_server.hall.hall import Hall
from playhall_server.net.timer import Timer
from playhall_server.store import Batch, Store, StoreError

T = TypeVar("T")

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
CHECKPOINTS_WAIT_SECONDS = 0.5
"""For others to share their commit."""
BUSY_MATCHES = 4
"""After a commit for so many, the next waits twice as long. One costs as much as five steps."""
PRUNE_SECONDS = 600.0
_AFTER_THE_ROUND = 0.001
"""The switchboard reads at `next_commit`, and what it finds should not miss the commit."""


class StoreWriter:
    def __init__(self, hall: Hall, store: Store, flush: Callable[[], None]) -> None:
        """`flush` is called after the hall has been told how a write went."""
        self.store = store
        self._hall, self._flush = hall, flush
        self.next_commit = -math.inf
        """None is made before this time."""
        self.turn = trio.Lock()
        """Whoever holds it has the store, and may call `run`."""
        self.on_recovered: Callable[[], None] = lambda: None
        self._timer = Timer()

    async def call(self, method: Callable[..., T], *arguments: object) -> T:
        """Run a method of the store, when its turn comes."""
        async with self.turn:
            return await self.run(method, *arguments)

    def fail(self, error: StoreError, batch: Batch | None = None) -> None:
        """Hold play until a write succeeds. Call it with the turn."""
        hall = self._hall
        if not hall.writes.failure:
            log.error("Play is held until this mends: %s", error)
        batch = hall.writes.take() if batch is None else batch
        hall.registry.store_failed(batch, error.cause, trio.current_time())
        self._timer.ring()

    def nudge(self) -> None:
        writes = self._hall.writes
        if writes.urgent:
            self._timer.ring()
        elif writes.open:
            self._timer.bring_forward(trio.current_time() + CHECKPOINTS_WAIT_SECONDS)

    async def keep_writing(self) -> None:
        writes = self._hall.writes
        while True:
            if not (writes.failure or writes.urgent):
                patience = CHECKPOINTS_WAIT_SECONDS if writes.open else math.inf
                await self._timer.sleep_until(trio.current_time() + patience)
            if self.next_commit > trio.current_time():
                await trio.sleep_until(self.next_commit + _AFTER_THE_ROUND)
            await self.write()
            if writes.failure:
                await trio.sleep(RETRY_SECONDS)
            await trio.lowlevel.checkpoint_if_cancelled()

    async def write(self) -> None:
        with trio.CancelScope(shield=True):  # A batch that has been taken must not be lost.
            async with self.turn:
                batch, rest = self._hall.writes.take(), self._hall.settings.commit_every
                busy = len(batch.matches) >= BUSY_MATCHES and len(batch.steps) >= BUSY_MATCHES
                self.next_commit = trio.current_time() + (2 * rest if busy else rest)
                await self._write(batch)

    async def run(self, method: Callable[..., T], *arguments: object) -> T:
        if self.store.instant:
            return method(*arguments)
        return await trio.to_thread.run_sync(method, *arguments)

    async def _write(self, batch: Batch) -> None:
        started = trio.current_time()
        try:
            await self.run(self.store.write, batch)
        except StoreError as error:
            self.fail(error, batch)
        else:
            self._hall.counters.commits.add(trio.current_time() - started)
            mended = self._hall.writes.failure is not None
            self._hall.registry.stored(batch, trio.current_time())
            if mended:
                log.info("The store works again")
                self.on_recovered()
        self._flush()

    async def keep_pruning(self) -> None:
        while True:
            try:
                while await self.call(self.store.prune, time.time() - self._hall.settings.keep_for):
                    log.debug("Deleted some old matches")
            except StoreError as error:
                log.warning("Old matches cannot be deleted for now: %s", error)
            await trio.sleep(PRUNE_SECONDS)
