"""The `playhall` command, run as people run it."""

import os
import shlex
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from playhall.errors import PlayhallError
from playhall_server.admin.local_client import ask

PLAYHALL = [sys.executable, "-m", "playhall_client"]
ON_LOOPBACK = (*PLAYHALL, "serve", "--host", "127.0.0.1")
PATIENCE_SECONDS = 120
UTF8 = {"PYTHONIOENCODING": "utf-8"}
"""On Windows a pipe would otherwise get the code page, which lacks most letters."""
FULL_SPEED = {"PLAYHALL_BOT_DELAY": 0, "PLAYHALL_MESSAGES_PER_SECOND": 100_000}


def environment(variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


def has_mode(path, mode):
    """Windows has no modes: there a file need only exist, and inherits its folder's access list."""
    return stat.S_IMODE(path.stat().st_mode) == mode or sys.platform == "win32"


def words_of(command):
    """Splits a command line that Playhall printed, as this system's shell would."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def start(command, variables, stdout, stderr):
    """Start a command that writes to two open files."""
    command, full = list(map(str, command)), environment(UTF8 | variables)
    return subprocess.Popen(command, stdout=stdout, stderr=stderr, env=full)


def playhall(*arguments, **variables):
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdout,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stderr,
    ):
        process = start([*PLAYHALL, *arguments], variables, stdout, stderr)
        try:
            status = process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        done = subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())
    assert "Traceback" not in done.stderr, done.stderr
    return done


def first_lines(count, *arguments, **variables):
    """The start of what an endless command prints."""
    command = [*PLAYHALL, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=environment(UTF8 | variables)
    ) as run:
        lines = [run.stdout.readline().rstrip("\n") for _ in range(count)]
        run.terminate()
    return lines


class Served:
    def __init__(self, data, flags, variables, command=ON_LOOPBACK):
        self._log = tempfile.NamedTemporaryFile("ab", delete=False)  # noqa: SIM115
        self._data = Path(flags[flags.index("--data") + 1] if "--data" in flags else data)
        self._said = None
        reading, writing = os.pipe()
        self.output = os.fdopen(reading, encoding="utf-8")
        with os.fdopen(writing, "wb") as stdout:
            command = [*command, "--port", "0", "--data", data, *flags]
            self.process = start(command, FULL_SPEED | variables, stdout, self._log)
        self.listening = self.output.readline().strip()
        assert self.listening.startswith("listening on "), self.stop()
        self.address = self.listening.split()[-1]
        self.port = int(self.address.rpartition(":")[2])
        self.invite = self.output.readline().split()[-1]
        if "--metrics-port" in flags:
            self.metrics = self.output.readline().split("/")[2]

    def logged(self):
        return Path(self._log.name).read_text("utf-8")

    def invite_to(self, code):
        return self.invite.replace("#", f"/{code}#")

    def stop(self):
        """Returns what it logged."""
        if self._said is None:
            if sys.platform == "win32" and self.process.poll() is None:
                with suppress(PlayhallError):  # `terminate` would give it no time to finish there.
                    ask(self._data, "stop")
                    self.process.wait(PATIENCE_SECONDS)
            self.process.terminate()
            self.process.wait(PATIENCE_SECONDS)
            with self.output, self._log:
                self._said = self.logged()
            with suppress(PermissionError):  # On Windows, a worker may still have it open.
                Path(self._log.name).unlink()
        return self._said
