"""Takes the hall's questions to worker processes, so that no bot can hold the server up."""

import math
import os
import subprocess
import sys
from collections.abc import Callable

import trio

from playhall.errors import Invalid
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall_server.bots.protocol import MoveResult, Position
from playhall_server.hall.hall import Hall

MOST_WORKERS = 4
GRACE_SECONDS = 20.0
"""Beyond a bot's CPU time: for starting its process, and for a busy machine."""
IDLE_SECONDS = 300.0
"""A worker with nothing to do for this long ends, and gives its memory back."""
_COMMAND = (sys.executable, "-P", "-m", "playhall_server.bots.worker")


class BotPool:
    def __init__(self, hall: Hall, flush: Callable[[], None]) -> None:
        self._hall, self._flush = hall, flush
        self._idle: list[trio.Event] = []
        """One for each worker that is waiting. The one that worked last is woken first."""

    def nudge(self) -> None:
        if self._hall.move_requests and self._idle:
            self._idle.pop().set()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for _ in range(min(max((os.cpu_count() or 1) - 1, 1), MOST_WORKERS)):
                nursery.start_soon(self._work)

    async def _work(self) -> None:
        hall = self._hall
        worker = _Worker(hall.settings.bot_timeout)
        try:
            while True:
                if not hall.move_requests:
                    await self._wait(worker)
                    continue
                question = hall.move_requests.popleft()
                self.nudge()
                question.answer = await worker.ask(question.position)
                hall.answered(question, trio.current_time())
                self._flush()
        finally:
            await worker.stop()

    async def _wait(self, worker: "_Worker") -> None:
        self._idle.append(needed := trio.Event())
        with trio.move_on_after(IDLE_SECONDS if worker.running else math.inf):
            await needed.wait()
        if not needed.is_set():
            await worker.stop()
            await needed.wait()


class _Worker:
    """Its process starts when it is first asked, and again after it has ended."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._process: trio.Process | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    async def ask(self, position: Position) -> MoveResult:
        try:
            with trio.move_on_after(GRACE_SECONDS + self._patience):
                if answer := await self._exchange(position):
                    return answer
        except OSError as error:
            return MoveResult(fault=f"Its process cannot be started: {error.strerror}.")
        except (trio.BrokenResourceError, Invalid):
            pass
        await self.stop()
        return MoveResult(
            fault=f"It crashed, or gave no move in {self._patience:g} s.", stalled=True
        )

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdio:
            with trio.CancelScope(shield=True):
                process.kill()
                await process.wait()
                await process.stdio.aclose()

    async def _exchange(self, position: Position) -> MoveResult | None:
        if not self.running:
            await self.stop()
            self._process = await trio.lowlevel.open_process(
                [*_COMMAND, str(self._patience)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        assert self._process and self._process.stdio
        pipe, decoder = self._process.stdio, Decoder(MAX_MESSAGE_BYTES)
        await pipe.send_all(encode(position))
        while data := await pipe.receive_some():
            for fields in decoder.feed(data):
                assert isinstance(fields, list)
                return MoveResult(*fields)
        return None
