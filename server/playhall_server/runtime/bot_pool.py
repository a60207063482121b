"""Runs slow bots in worker processes, so that no bot can hold the server up."""

import os
import traceback
from weakref import WeakSet

import trio

from playhall.i18n import gettext
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import Program
from playhall_server.bots.protocol import MoveResult, Position
from playhall_server.hall.hall import Hall
from playhall_server.runtime.worker_process import WorkerProcess

MOST_WORKERS = 4
GRACE_SECONDS = 20.0
"""The time allowed on top of a bot's CPU limit, to start its process on a busy machine."""


class BotPool:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._idle: list[trio.Event] = []
        """An event for each idle worker. The one that worked last is woken first."""
        self._programs = WeakSet[Program]()

    def notify(self) -> None:
        """Wake a worker, if the hall has a request for one."""
        if self._hall.move_requests and self._idle:
            self._idle.pop().set()

    async def run(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                for _ in range(min(max((os.cpu_count() or 1) - 1, 1), MOST_WORKERS)):
                    nursery.start_soon(self._work)
        finally:
            for program in list(self._programs):
                program.stop()

    async def _work(self) -> None:
        hall = self._hall
        worker = WorkerProcess(
            "playhall_server.bots.worker",
            str(hall.settings.bot_timeout),
            most_bytes=MAX_MESSAGE_BYTES,
        )
        try:
            while True:
                if not hall.move_requests:
                    self._idle.append(needed := trio.Event())
                    await worker.rest(needed)
                    continue
                request = hall.move_requests.popleft()
                self.notify()
                try:
                    if request.program:
                        request.answer = await self._ask_program(request.program, request.position)
                    else:
                        request.answer = await self._ask(worker, request.position)
                    hall.bot_answered(request, trio.current_time())
                except Exception:
                    hall.log_error(f"moving a bot in room {request.room}")
        finally:
            await worker.stop()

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
