"""Plays tournaments' unwatched matches in worker processes."""

import logging
import os
from typing import Any

import trio

from playhall.replay import MAX_BYTES
from playhall_server.hall.hall import Hall
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.worker_pool import MOST_WORKERS, WorkerPool
from playhall_server.runtime.worker_process import WorkerProcess
from playhall_server.tournament import background
from playhall_server.tournament.background import CPU_SECONDS, MatchJob, PlayedMatch
from playhall_server.tournament.model import MatchTerms

log = logging.getLogger(__name__)

SHARE = 0.1
"""The share of the server's own time that it spends on the workers' results, at most."""
LONGEST_SECONDS = 3 * CPU_SECONDS
ATTEMPTS = 2
"""A match whose worker dies is tried once more, in case the match was not the cause."""
RESTART_SECONDS = 5.0
NICENESS, OFFLINE_NICENESS = 19, 3
"""On a server, every room comes before a worker. Offline, the one player is waiting for it, and
at the lowest priority a window that is drawn in software would leave it no CPU."""


class MatchPool(WorkerPool[MatchJob]):
    """Plays the matches that tournaments have queued, and gives the hall their results."""

    def __init__(self, hall: Hall, *, offline: bool) -> None:
        niceness = OFFLINE_NICENESS if offline else NICENESS
        command = background.__name__, str(niceness), str(hall.settings.bot_timeout)
        count = min(os.cpu_count() or 1, MOST_WORKERS)
        workers = [WorkerProcess(*command, most_bytes=MAX_BYTES) for _ in range(count)]
        super().__init__(hall.lifecycle.match_jobs, workers)
        self._hall, self._throttle = hall, Throttle(SHARE)

    async def _do(self, job: MatchJob, worker: WorkerProcess) -> None:
        if not self._hall.awaits(job):
            return
        try:
            await self._play(job, worker)
        except Exception:
            self._hall.log_error(f"playing a match of tournament {job.tournament}")
        async with self._throttle:
            self._hall.match_played(job, trio.current_time())

    async def _play(self, job: MatchJob, worker: WorkerProcess) -> None:
        hall, started = self._hall, trio.current_time()
        if hall.bot_registry.injected:  # A worker could not find these bots.
            await trio.lowlevel.checkpoint()
            seconds = hall.settings.bot_timeout
            job.played = background.play(self._terms(job), hall.games, hall.bot_registry, seconds)
            return
        for _ in range(ATTEMPTS):
            if answer := await self._ask(worker, job):
                played, job.cpu_seconds = answer[0], job.cpu_seconds + answer[1]
                if isinstance(played, str):
                    log.warning("A match of %s failed.", job.tournament, extra={"trace": played})
                else:
                    job.played = PlayedMatch(*played)
                return
            job.cpu_seconds = min(trio.current_time() - started, ATTEMPTS * CPU_SECONDS)
        log.warning("A match of tournament %s crashed, or took too long.", job.tournament)

    def _terms(self, job: MatchJob) -> MatchTerms:
        """A worker trusts any reference, so it gets only those that this process allows."""
        reference = self._hall.bot_registry.reference
        return job.terms._replace(levels=[each and reference(each) for each in job.terms.levels])

    async def _ask(self, worker: WorkerProcess, job: MatchJob) -> list[Any] | None:
        while True:
            try:
                return await worker.ask(self._terms(job), LONGEST_SECONDS)
            except OSError as error:
                log.warning("A worker process cannot be started: %s", error.strerror)
                await trio.sleep(RESTART_SECONDS)
