"""A child process that answers one request at a time, over its standard input and output."""

import subprocess
from typing import Any

import trio

from playhall.errors import Invalid
from playhall.processes import creation_flags, module_command
from playhall.protocol.framing import Decoder, encode

EXIT_SECONDS = 1.0


class WorkerProcess:
    """The process starts when it is first asked, and again after it has ended."""

    def __init__(self, module: str, *arguments: str, most_bytes: int) -> None:
        self._command = module_command(module, *arguments)
        self._most_bytes = most_bytes
        self._process: trio.Process | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    async def ask(self, request: object, seconds: float) -> list[Any] | None:
        """Return the answer, or `None` if the process crashed or took too long and was stopped.

        It raises `OSError` if the process cannot be started.
        """
        try:
            with trio.move_on_after(seconds):
                if answer := await self._exchange(request):
                    return answer
        except (trio.BrokenResourceError, Invalid):
            pass
        await self.stop()
        return None

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdio:
            with trio.CancelScope(shield=True):
                process.terminate()  # This lets it stop the programs that it has started.
                with trio.move_on_after(EXIT_SECONDS):
                    await process.wait()
                process.kill()
                await process.wait()
                await process.stdio.aclose()

    async def _exchange(self, request: object) -> list[Any] | None:
        if not self.running:
            await self.stop()
            options: dict[str, Any] = {"creationflags": creation_flags()}
            self._process = await trio.lowlevel.open_process(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
            )
        assert self._process and self._process.stdio
        pipe, decoder = self._process.stdio, Decoder(self._most_bytes)
        await pipe.send_all(encode(request))
        while data := await pipe.receive_some():
            for fields in decoder.feed(data):
                assert isinstance(fields, list)
                return fields
        return None
