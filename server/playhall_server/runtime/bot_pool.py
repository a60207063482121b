"""Runs slow bots in worker processes, so that no bot can hold the server up."""

import os
import traceback
from weakref import WeakSet

import trio

from playhall.i18n import gettext
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import Program
from playhall_server.bots.protocol import MoveRequest, MoveResult, Position
from playhall_server.hall.hall import Hall
from playhall_server.runtime.worker_pool import MOST_WORKERS, WorkerPool
from playhall_server.runtime.worker_process import WorkerProcess

GRACE_SECONDS = 20.0
"""The time allowed on top of a bot's CPU limit, to start its process on a busy machine."""


class BotPool(WorkerPool[MoveRequest]):
    """Answers the hall's requests for bots' moves. It leaves one core to the server."""

    def __init__(self, hall: Hall) -> None:
        command = "playhall_server.bots.worker", str(hall.settings.bot_timeout)
        count = min(max((os.cpu_count() or 1) - 1, 1), MOST_WORKERS)
        workers = [WorkerProcess(*command, most_bytes=MAX_MESSAGE_BYTES) for _ in range(count)]
        super().__init__(hall.move_requests, workers)
        self._hall = hall
        self._programs = WeakSet[Program]()

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            for program in list(self._programs):
                program.stop()

    async def _do(self, job: MoveRequest, worker: WorkerProcess) -> None:
        try:
            if job.program:
                job.answer = await self._ask_program(job.program, job.position)
            else:
                job.answer = await self._ask(worker, job.position)
            self._hall.bot_answered(job, trio.current_time())
        except Exception:
            self._hall.log_error(f"moving a bot in room {job.room}")

    async def _ask_program(self, program: Program, position: Position) -> MoveResult:
        self._programs.add(program)
        asked = position.seat, position.view, position.legal, self._hall.settings.bot_timeout
        try:
            return MoveResult(
                await trio.to_thread.run_sync(program.choose, *asked, abandon_on_cancel=True)
            )
        except BotFailure as failure:
            return MoveResult(fault=str(failure), stalled=True)

    async def _ask(self, worker: WorkerProcess, position: Position) -> MoveResult:
        """Return the bot's move, or else why there is none."""
        cpu_limit = self._hall.settings.bot_timeout
        try:
            if answer := await worker.ask(position, GRACE_SECONDS + cpu_limit):
                return MoveResult(*answer)
        except OSError as error:
            why = gettext("Its process cannot be started: {reason}.", reason=error.strerror)
            return MoveResult(fault=why)
        except Exception:  # The position cannot be packed, or the answer makes no sense.
            trace = traceback.format_exc()
            await worker.stop()
            return MoveResult(trace=trace, stalled=True)
        why = gettext("It crashed, or gave no move in {seconds} s.", seconds=f"{cpu_limit:g}")
        return MoveResult(fault=why, stalled=True)
