"""Runs a bot in any language: a program that reads and writes lines of JSON."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, ClassVar

from pydantic_core import to_json

from playhall.errors import ErrorCode, Invalid, quote
from playhall.game import Data, Event
from playhall.processes import creation_flags
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.text import printable
from playhall_server.bots.loader import BotFailure, too_slow
from playhall_server.bots.references import arguments_of

if sys.platform == "win32":
    from playhall_server.bots.windows_job import CREATE_SUSPENDED, Job
else:
    CREATE_SUSPENDED = 0

EXIT_SECONDS = 1.0
"""How long a program has to end by itself after its match."""
ERROR_BYTES_KEPT = 4096
"""The end of its standard error, which goes into the report of a failure."""
ERROR_BYTES_SHOWN = 64 * 1024
"""This much of a program's standard error is passed on as it comes."""
MOST_ERROR_BYTES = 64 * 1024 * 1024
"""A program that writes more than this to standard error during one move is flooding it."""


def require_installed(reference: str) -> None:
    if shutil.which(program := arguments_of(reference)[0]):
        return
    why = f"There is no program {quote(program)}. Name one that you can run, as in a shell."
    if Path(program).is_file():
        why = f'{quote(program)} is not a program that runs. Try "exec:INTERPRETER {program}".'
    raise Invalid(ErrorCode.BAD_SEATS, why)


class Program:
    """One seat's program for one match. It starts at its first move.

    Whoever makes it must `finish` or `stop` it. Either also ends whatever it has started.
    """

    _running: ClassVar[set["Program"]] = set()

    def __init__(self, reference: str) -> None:
        self.reference = reference
        self.events: list[Event] = []
        """The events that it was given with its latest move."""
        self._unheard: list[Event] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = threading.Event()
        self._asking, self._changing = threading.Lock(), threading.RLock()
        self._lines = SimpleQueue[bytes | None]()
        self._answers = SimpleQueue[bytes | str]()
        """Each is a line from the program, or else why no more will come."""
        self._errors, self._error_bytes = b"", 0
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)

    def hear(self, events: Iterable[Event]) -> None:
        """Keep events that its seat may see, to send them with its next move."""
        if not self._stopped.is_set():
            self._unheard.extend(events)

    def choose(self, seat: int, view: Data, legal: list[Data], seconds: float) -> Data:
        """Return its move, or else stop it and raise `BotFailure`."""
        with self._asking:
            count = len(self._unheard)  # Another thread may be adding to these.
            self.events, self._unheard[:count] = self._unheard[:count], []
            request = {"type": "move", "seat": seat, "view": view, "legal": legal}
            if not self._answers.empty():
                extra = self._answers.get()
                if isinstance(extra, bytes):
                    extra = f"It wrote {_shortened(extra)} without being asked."
                raise self.failure(extra)
            self._start()
            self._error_bytes = 0
            self._lines.put(to_json(request | {"events": self.events}) + b"\n")
            try:
                answer = self._answers.get(timeout=seconds)
            except Empty:
                # A child of its own may hold the pipe open after it has ended.
                if self._process and (status := self._process.poll()) is not None:
                    raise self.failure(f"It ended with status {status}.") from None
                advice = "Does it end each action with a newline, and flush it?"
                raise self.failure(f"{too_slow(seconds)} {advice}") from None
            if isinstance(answer, str):
                raise self.failure(answer)
            with suppress(ValueError, RecursionError):
                if isinstance(action := json.loads(answer, parse_int=_integer), dict):
                    return action
            raise self.failure(
                f"It wrote {_shortened(answer)}, which is not a JSON object. Write each action on "
                "one line, and anything else to standard error."
            )

    def failure(self, why: str) -> BotFailure:
        """Stop it, and return the failure with the end of its standard error."""
        self.stop()
        if self._process:
            self._error_reader.join(EXIT_SECONDS)
        lines = map(printable, self._errors.decode(errors="replace").splitlines())
        errors = "".join(f"  {line}\n" for line in lines)
        return BotFailure(why, errors and f"Its standard error ended with:\n{errors}", stalled=True)

    def finish(self, result: Data) -> None:
        """Tell it the result, and give it a moment to end."""
        if self._process and not self._stopped.is_set():
            self._lines.put(to_json({"type": "end", "result": result}) + b"\n")
            self._lines.put(None)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)
        self.stop()

    def stop(self) -> None:
        with self._changing:
            if self._process and not self._stopped.is_set():
                self._kill_with_children(self._process)
                self._lines.put(None)
            self._stopped.set()
            self._running.discard(self)

    @classmethod
    def stop_all(cls) -> None:
        for program in list(cls._running):
            program.stop()

    def _start(self) -> None:
        with self._changing:
            if self._stopped.is_set():
                raise BotFailure("It has been stopped.", stalled=True)
            if self._process:
                return
            program, *arguments = arguments_of(self.reference)
            try:
                self._process = subprocess.Popen(
                    [shutil.which(program) or program, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                    creationflags=creation_flags() | CREATE_SUSPENDED,
                )
            except OSError as error:
                raise self.failure(f"It cannot be started: {error.strerror}.") from None
            if sys.platform == "win32":
                self._job = Job(self._process)
            self._running.add(self)
            self._error_reader.start()
            for task in (self._write_lines, self._read_answers):
                threading.Thread(target=task, daemon=True).start()

    def _kill_with_children(self, process: subprocess.Popen[bytes]) -> None:
        if sys.platform == "win32":
            self._job.close()
            process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            process.wait(EXIT_SECONDS)

    # Each pipe has a thread, so that a program which neglects one cannot block us.

    def _write_lines(self) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while line := self._lines.get():
                pipe.write(line)
                pipe.flush()

    def _read_answers(self) -> None:
        assert self._process and self._process.stdout
        with self._process.stdout as pipe:
            self._answers.put(self._queue_answers(self._process, pipe))
            self._stopped.wait()  # A broken pipe would fill its standard error with a false cause.

    def _queue_answers(self, process: subprocess.Popen[bytes], pipe: IO[bytes]) -> str:
        """Queue each line, and return why no more are read."""
        while (line := pipe.readline(MAX_REQUEST_BYTES)).endswith(b"\n"):
            self._answers.put(line)
            if self._answers.qsize() > 1:
                return "It wrote more lines than it was asked for."
        if len(line) == MAX_REQUEST_BYTES:
            return f"It wrote a line of more than {MAX_REQUEST_BYTES // 1024} KiB."
        try:
            status = process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "It closed its standard output."
        advice = "" if status else " It must go on reading until the match is over."
        return f"It ended with status {status}.{advice}"

    def _read_errors(self) -> None:
        assert self._process and self._process.stderr
        shown = 0
        with self._process.stderr as pipe:
            while data := os.read(pipe.fileno(), 1 << 16):
                self._errors = (self._errors + data)[-ERROR_BYTES_KEPT:]
                self._error_bytes += len(data)
                if shown < ERROR_BYTES_SHOWN:
                    with suppress(OSError):
                        shown += os.write(2, data[: ERROR_BYTES_SHOWN - shown])
                if self._error_bytes > MOST_ERROR_BYTES:
                    self._answers.put("It flooded its standard error.")
                    self._stopped.wait()
                    return


def stop_programs_when_terminated() -> None:
    """Have SIGTERM and SIGHUP end this process's programs too. Only the main thread may call it.

    A program has a session of its own, so no signal that is meant for us reaches it.
    """

    def terminate(number: int, frame: object) -> None:
        Program.stop_all()
        if processes := sys.modules.get("multiprocessing"):  # Workers have programs of their own.
            for worker in processes.active_children():
                worker.terminate()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, terminate)


def _integer(digits: str) -> int | float:
    """Return a float for an integer that msgpack cannot store. JavaScript writes 1e20 as one."""
    return number if (number := int(digits)).bit_length() < 64 else float(digits)


def _shortened(line: bytes) -> str:
    return quote(line.decode(errors="replace").strip())


atexit.register(Program.stop_all)
