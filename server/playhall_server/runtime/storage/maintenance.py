"""Keeps the store small: it compacts finished matches, deletes old ones, and frees their space."""

import logging
import math
import time
from contextlib import suppress

import trio
from msgpack import unpackb

from playhall.protocol.framing import pack
from playhall_server.hall.hall import Hall
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.storage.store_reader import StoreReader
from playhall_server.runtime.storage.store_writer import StoreWriter
from playhall_server.runtime.storage.trusted_clock import TrustedClock
from playhall_server.store import StoreDamaged, StoreError, players, reports
from playhall_server.store.recording import UNREADABLE, pack_record

log = logging.getLogger(__name__)

ROUND_SECONDS = 60.0
"""A round runs this often, and also when a match has ended."""
PAUSE_SECONDS = 0.5
"""The least time between two rounds."""
SHARE = 0.25
"""The share of the time that the store spends on all this, at most."""
CLOCK_KEY = "clock"
CLOCK_STORED_EVERY = 3600.0
_COMPACTED_IN_A_ROUND = 500


class Maintenance:
    """The task that tidies the store, in small transactions so that no commit waits long."""

    def __init__(self, hall: Hall, writer: StoreWriter, reader: StoreReader) -> None:
        self._hall, self._writer, self._store = hall, writer, writer.store
        self._read, self._throttle = reader.call, Throttle(SHARE)
        self._pruning = trio.Lock()

    async def run(self) -> None:
        jobs = (
            ("compacting finished matches", self._compact),
            ("deleting old matches", self.prune),
        )
        while True:
            for doing, job in jobs:
                try:
                    await job()
                except StoreError as error:
                    log.warning("The store failed while %s: %s", doing, error)
                except Exception:
                    self._hall.log_error(doing)
            await trio.sleep(PAUSE_SECONDS)
            with trio.move_on_after(ROUND_SECONDS):
                await self._writer.wait_for_ended_match()
            await self.measure()  # Pruning measures too, but on a full disk it may fail first.

    async def prune(
        self, keep_for: float | None = None, max_mb: float | None = None, until: float = math.inf
    ) -> int:
        """Delete what the limits do not keep, free its space, and return the number of matches.

        A limit that is not given is the hall's. Work stops at the time `until`, done or not.
        """
        settings = self._hall.settings
        async with self._pruning:
            if keep_for is None:
                ended_before = await self._trusted_time() - settings.keep_for
            else:
                ended_before = time.time() - keep_for
            deleted = await self._delete_old(ended_before, until)
            for table in (players, reports):
                if await self._read(table.has_old, self._store.reader.database, ended_before):
                    await self._writer.call(self._store.change, table.forget_old, ended_before)
            if (limit := settings.max_store_mb if max_mb is None else max_mb) is not None:
                deleted += await self._delete_down_to(limit, until)
            while trio.current_time() < until:
                async with self._throttle:
                    if not await self._writer.call(self._store.shrink):
                        break
            await self.measure()
        return deleted

    async def measure(self) -> None:
        """Read the store's size, for the status and the metrics. On failure the last one stands."""
        with suppress(StoreError):
            self._hall.counters.store_size = await self._read(self._store.reader.database.size)

    async def _compact(self) -> None:
        reader = self._store.reader
        for match in await self._read(reader.uncompacted, _COMPACTED_IN_A_ROUND):
            async with self._throttle:
                try:
                    record = await self._read(self._pack_record, match)
                except (StoreDamaged, *UNREADABLE):
                    log.warning("Match %s is damaged, and is kept as it is", match)
                    await self._writer.call(self._store.leave_uncompacted, match)
                else:
                    await self._writer.call(self._store.compact, match, record)

    def _pack_record(self, match: str) -> bytes:
        if not (found := self._store.reader.recording(match)):
            raise LookupError("another node has deleted it")
        _, recording = found
        return pack_record(recording.steps(), recording.poses(), recording.state())

    async def _delete_old(self, ended_before: float, until: float) -> int:
        deleted = 0
        while trio.current_time() < until:
            async with self._throttle:
                if not (count := await self._writer.call(self._store.prune, ended_before)):
                    break
            deleted += count
        return self._report(deleted, "that were too old, or that no person played")

    async def _delete_down_to(self, megabytes: float, until: float) -> int:
        async with self._throttle:
            used = await self._read(self._store.reader.database.used_bytes)
        deleted, excess = 0, used - round(megabytes * 1e6)
        while excess > 0 and trio.current_time() < until:
            async with self._throttle:
                count, freed = await self._writer.call(self._store.prune_oldest, excess)
            if not count:
                log.warning("The store is over %g MB, with no finished match to delete", megabytes)
                break
            deleted, excess = deleted + count, excess - freed
        return self._report(deleted, f"to keep the store within {megabytes:g} MB")

    def _report(self, deleted: int, why: str) -> int:
        if deleted:
            self._hall.counters.pruned += deleted
            log.info("Deleted finished matches %s: %d", why, deleted)
        return deleted

    async def _trusted_time(self) -> float:
        reader, now = self._store.reader, time.time()
        if stored := await self._read(reader.get_value, CLOCK_KEY):
            before = TrustedClock(*unpackb(stored))
        else:
            last_ended = await self._read(reader.last_ended)
            before = TrustedClock(last_ended or now)
        clock = before.after_reading(now)
        if clock.jumped_to and clock.jumped_to != before.jumped_to:
            log.warning(
                "The clock is %.0f days ahead of when this hall last ran. In case it is wrong, "
                "matches that have expired since then are kept for one more day.",
                (now - clock.time) / 86400,
            )
        moved = abs(clock.time - before.time) > CLOCK_STORED_EVERY
        if not stored or moved or clock.jumped_to != before.jumped_to:
            await self._writer.call(self._store.set_value, CLOCK_KEY, pack(clock))
        return clock.time
