"""Plays tournaments' unwatched matches in worker processes."""

import logging
import os
from typing import Any

import trio

from playhall.replay import MAX_BYTES
from playhall_server.hall.hall import Hall
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.worker_process import WorkerProcess
from playhall_server.tournament import background
from playhall_server.tournament.background import CPU_SECONDS, MatchJob, PlayedMatch
from playhall_server.tournament.model import MatchTerms

log = logging.getLogger(__name__)

MOST_WORKERS = 4
SHARE = 0.1
"""The share of the server's own time that it spends on the workers' results, at most."""
LONGEST_SECONDS = 3 * CPU_SECONDS
ATTEMPTS = 2
"""A match whose worker dies is tried once more, in case the match was not the cause."""
RESTART_SECONDS = 5.0
NICENESS, OFFLINE_NICENESS = 19, 3
"""On a server, every room comes before a worker. Offline, the one player is waiting for it, and
at the lowest priority a window that is drawn in software would leave it no CPU."""


class MatchPool:
    def __init__(self, hall: Hall, *, offline: bool) -> None:
        self._hall, self._jobs = hall, hall.lifecycle.match_jobs
        self._niceness = OFFLINE_NICENESS if offline else NICENESS
        self._throttle = Throttle(SHARE)
        self._idle: list[trio.Event] = []

    def notify(self) -> None:
        """Wake a worker, if the hall has a match for one."""
        if self._jobs and self._idle:
            self._idle.pop().set()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for _ in range(min(os.cpu_count() or 1, MOST_WORKERS)):
                nursery.start_soon(self._work)

    async def _work(self) -> None:
        hall = self._hall
        arguments = str(self._niceness), str(hall.settings.bot_timeout)
        worker = WorkerProcess(background.__name__, *arguments, most_bytes=MAX_BYTES)
        try:
            while True:
                if not self._jobs:
                    self._idle.append(needed := trio.Event())
                    await worker.rest(needed)
                    continue
                job = self._jobs.popleft()
                self.notify()
                if not hall.awaits(job):
                    continue
                try:
                    await self._play(job, worker)
                except Exception:
                    hall.log_error(f"playing a match of tournament {job.tournament}")
                async with self._throttle:
                    hall.match_played(job, trio.current_time())
        finally:
            await worker.stop()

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
