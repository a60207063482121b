"""Writes the hall's batches to the store, in a thread, and gives other callers their turn at it."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import trio

from playhall.errors import ErrorCode
from playhall.i18n import gettext
from playhall_server.hall.hall import Hall
from playhall_server.net.threads import run_in_thread
from playhall_server.net.timer import Timer
from playhall_server.store import Batch, Store, StoreDamaged, StoreError

T = TypeVar("T")

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
CHECKPOINT_DELAY_SECONDS = 0.5
"""Checkpoints are delayed by up to this long, so that several share one commit."""
BUSY_MATCHES = 4
"""After a commit with steps of this many matches, the next one waits twice as long as usual.
A commit costs as much as five steps."""
_READ_MARGIN_SECONDS = 0.001
"""The poller reads at `next_commit`, and the actions that it finds should be in that commit."""


class StoreWriter:
    """Commits the batches, and has the lock of the connection that writes.

    No exception from the store ends its task. After a failed write, play stops until one succeeds.
    """

    def __init__(self, hall: Hall, store: Store) -> None:
        self.store = store
        self._pause_ends = -math.inf
        """No commit is made before this time."""
        self.lock = trio.Lock()
        """The store takes one call at a time. Whoever holds this lock may use `run`."""
        self._hall, self._timer = hall, Timer()
        self._recovered, self._match_ended = trio.Event(), trio.Event()

    async def call(self, method: Callable[..., T], *arguments: object) -> T:
        """Wait for the lock, and run a function that uses the store."""
        async with self.lock:
            return await self.run(method, *arguments)

    async def run(self, method: Callable[..., T], *arguments: object) -> T:
        """Run a function that uses the store, off the loop. The caller holds its connection."""
        try:
            if self.store.instant:
                return method(*arguments)
            await trio.lowlevel.checkpoint_if_cancelled()
            return await run_in_thread(partial(method, *arguments))
        except StoreDamaged as error:
            log.error("The store is damaged. Run `playhall admin check`. %s", error)
            self._hall.counters.store_damage = error.cause
            raise

    def notify(self) -> None:
        """Schedule a commit, if the hall has anything to write."""
        writes = self._hall.writes
        if writes.urgent:
            self._timer.wake()
        elif writes.open:
            self._timer.bring_forward(trio.current_time() + CHECKPOINT_DELAY_SECONDS)

    def next_commit(self) -> float:
        """Return the earliest time of a commit that could hold an action which arrives now."""
        writes, now = self._hall.writes, trio.current_time()
        if writes.urgent and self._pause_ends <= now:  # The open batch is about to be taken.
            return now + self._pause_after(writes.open)
        return self._pause_ends

    def fail(self, error: StoreError, batch: Batch | None = None) -> None:
        """Hold play until a write succeeds. The caller holds the lock."""
        hall = self._hall
        if not hall.writes.failure:
            log.error("Play is held until this mends: %s", error)
        batch = hall.writes.take() if batch is None else batch
        hall.batch_failed(batch, error.cause, trio.current_time())
        self._timer.wake()

    async def wait_until_recovered(self) -> None:
        """Wait for the end of an outage, unless one has ended since the last call."""
        await self._recovered.wait()
        self._recovered = trio.Event()

    async def wait_for_ended_match(self) -> None:
        """Wait until the end of a match is stored, unless one has been since the last call."""
        await self._match_ended.wait()
        self._match_ended = trio.Event()

    async def keep_writing(self) -> None:
        writes = self._hall.writes
        while True:
            if not (writes.failure or writes.urgent):
                delay = CHECKPOINT_DELAY_SECONDS if writes.open else math.inf
                await self._timer.sleep_until(trio.current_time() + delay)
            if self._pause_ends > trio.current_time():
                await trio.sleep_until(self._pause_ends + _READ_MARGIN_SECONDS)
            try:
                await self.write()
            except Exception:
                self._hall.log_error("finishing a commit")
            if writes.failure:
                await trio.sleep(RETRY_SECONDS)
            await trio.lowlevel.checkpoint_if_cancelled()

    async def write(self) -> None:
        """Commit the open batch now, and tell the hall how that went."""
        with trio.CancelScope(shield=True):  # A batch that has been taken must not be lost.
            try:
                self.lock.acquire_nowait()  # This saves a turn of the event loop.
            except trio.WouldBlock:
                await self.lock.acquire()
            try:
                batch = self._hall.writes.take()
                self._pause_ends = trio.current_time() + self._pause_after(batch)
                await self._write(batch)
            finally:
                self.lock.release()

    def _pause_after(self, batch: Batch) -> float:
        busy = len(batch.played_in) >= BUSY_MATCHES and len(batch.steps) >= BUSY_MATCHES
        return (2 if busy else 1) * self._hall.settings.commit_every

    async def _write(self, batch: Batch) -> None:
        hall, started = self._hall, trio.current_time()
        try:
            await self._store_batch(batch)
        except StoreError as error:
            self.fail(error, batch)
        except Exception:
            hall.log_error("writing to the store")
            self.fail(StoreError(ErrorCode.STORAGE, gettext("a bug, which has been logged")), batch)
        else:
            hall.counters.commits.add(trio.current_time() - started)
            if hall.writes.failure:
                log.info("The store works again")
                self._recovered.set()
            if any(row.ended for row in batch.matches.values()):
                self._match_ended.set()
            hall.batch_stored(batch, trio.current_time())

    async def _store_batch(self, batch: Batch) -> None:
        """Damaged ratings cost a match its rating, and do not stop play."""
        try:
            await self.run(self.store.write, batch)
        except StoreDamaged:
            if not (batch.counted_results or batch.trophies):
                raise
            await self.run(self.store.write, replace(batch, counted_results=[], trophies=[]))
            unrated = ", ".join(result.match for result in batch.counted_results)
            log.error("The ratings are damaged, so these matches are left unrated: %s", unrated)
