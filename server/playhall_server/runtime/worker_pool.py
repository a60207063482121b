"""Shares out a queue of jobs among a few worker processes."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import Generic, TypeVar

import trio

from playhall_server.runtime.worker_process import WorkerProcess

MOST_WORKERS = 4
IDLE_SECONDS = 300.0
"""A worker with nothing to do for this long ends, and gives its memory back."""

Job = TypeVar("Job")


class WorkerPool(ABC, Generic[Job]):
    """Each worker takes one job at a time from a queue that the hall fills."""

    def __init__(self, jobs: deque[Job], workers: Sequence[WorkerProcess]) -> None:
        self._jobs, self._workers = jobs, workers
        self._idle: list[trio.Event] = []
        """An event for each idle worker. The one that worked last is woken first."""

    def notify(self) -> None:
        """Wake a worker, if there is a job for one."""
        if self._jobs and self._idle:
            self._idle.pop().set()

    async def run(self) -> None:
        """Do jobs until cancelled, and then stop every worker."""
        async with trio.open_nursery() as nursery:
            for worker in self._workers:
                nursery.start_soon(self._work, worker)

    @abstractmethod
    async def _do(self, job: Job, worker: WorkerProcess) -> None:
        """Do a job, and tell the hall. An exception that escapes stops the server."""

    async def _work(self, worker: WorkerProcess) -> None:
        try:
            while True:
                if self._jobs:
                    job = self._jobs.popleft()
                    self.notify()
                    await self._do(job, worker)
                else:
                    await self._wait_until_needed(worker)
        finally:
            await worker.stop()

    async def _wait_until_needed(self, worker: WorkerProcess) -> None:
        self._idle.append(needed := trio.Event())
        if worker.running:
            with trio.move_on_after(IDLE_SECONDS):
                await needed.wait()
        if not needed.is_set():
            await worker.stop()
            await needed.wait()
