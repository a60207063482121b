"""Runs slow bots in worker processes, so that no bot can hold the server up."""

import math
import os
import subprocess
import sys
import traceback

import trio

from playhall.errors import Invalid
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall_server.bots.protocol import MoveResult, Position
from playhall_server.hall.hall import Hall

MOST_WORKERS = 4
GRACE_SECONDS = 20.0
"""The time allowed on top of a bot's CPU limit, to start its process on a busy machine."""
IDLE_SECONDS = 300.0
"""A worker with nothing to do for this long ends, and gives its memory back."""
_COMMAND = (sys.executable, "-P", "-m", "playhall_server.bots.worker")


class BotPool:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._idle: list[trio.Event] = []
        """An event for each idle worker. The one that worked last is woken first."""

    def notify(self) -> None:
        """Wake a worker, if the hall has a request for one."""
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
                request = hall.move_requests.popleft()
                self.notify()
                try:
                    request.answer = await worker.ask(request.position)
                    hall.bot_answered(request, trio.current_time())
                except Exception:
                    hall.log_error(f"moving a bot in room {request.room}")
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
    """One worker process. It is started when it is first needed, and again after it has ended."""

    def __init__(self, cpu_limit: float) -> None:
        self._cpu_limit = cpu_limit
        self._process: trio.Process | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    async def ask(self, position: Position) -> MoveResult:
        """Return the bot's move, or else why there is none."""
        try:
            with trio.move_on_after(GRACE_SECONDS + self._cpu_limit):
                if answer := await self._exchange(position):
                    return answer
        except OSError as error:
            return MoveResult(fault=f"Its process cannot be started: {error.strerror}.")
        except (trio.BrokenResourceError, Invalid):
            pass
        except Exception:  # The position cannot be packed, or the answer makes no sense.
            trace = traceback.format_exc()
            await self.stop()
            return MoveResult(trace=trace, stalled=True)
        await self.stop()
        return MoveResult(
            fault=f"It crashed, or gave no move in {self._cpu_limit:g} s.", stalled=True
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
                [*_COMMAND, str(self._cpu_limit)],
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
