"""Carries the journal to the store in groups, and reads from it, off the loop."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

import trio

from playhall_server.hall import Hall
from playhall_server.store import Batch, Store, StoreError

T = TypeVar("T")

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
PRUNE_SECONDS = 600.0


class Scribe:
    def __init__(self, hall: Hall, store: Store, flush: Callable[[], None]) -> None:
        """`flush` is called after the hall has been told how a write went."""
        self.store = store
        self._hall, self._flush = hall, flush
        self._turn, self._writing = trio.Lock(), trio.Lock()
        self._work = trio.Event()

    async def call(self, method: Callable[..., T], *arguments: object) -> T:
        """Run a method of the store, when its turn comes."""
        async with self._turn:
            if self.store.instant:
                return method(*arguments)
            return await trio.to_thread.run_sync(method, *arguments)

    def nudge(self) -> None:
        if self._hall.journal.open:
            self._work.set()

    async def keep_writing(self) -> None:
        journal = self._hall.journal
        while True:
            if not journal.failure:
                await self._work.wait()
            self._work, started = trio.Event(), trio.current_time()
            await self.write()
            rest = RETRY_SECONDS if journal.failure else self._hall.settings.commit_every
            await trio.sleep_until(started + rest)

    async def write(self) -> None:
        with trio.CancelScope(shield=True):  # A batch that has been taken must not be lost.
            async with self._writing:
                await self._write(self._hall.journal.take())

    async def _write(self, batch: Batch) -> None:
        started = trio.current_time()
        try:
            await self.call(self.store.write, batch)
        except StoreError as error:
            if not self._hall.journal.failure:
                log.error("Play is held until this mends: %s", error)
            self._hall.directory.store_failed(
                batch, str(error.__cause__ or error), trio.current_time()
            )
        else:
            self._hall.figures.commits.add(trio.current_time() - started)
            mended = self._hall.journal.failure is not None
            self._hall.directory.stored(batch, trio.current_time())
            if mended:
                log.info("The store works again")
                self._hall.open_exhibitions(trio.current_time())
        self._flush()

    async def keep_pruning(self) -> None:
        while True:
            try:
                while await self.call(self.store.prune, time.time() - self._hall.settings.keep_for):
                    log.debug("Deleted some old matches")
            except StoreError as error:
                log.warning("Old matches cannot be deleted for now: %s", error)
            await trio.sleep(PRUNE_SECONDS)
