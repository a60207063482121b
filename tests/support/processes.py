"""The `playhall` command, run as people run it."""

import os
import subprocess
import sys
import tempfile

PLAYHALL = [sys.executable, "-m", "playhall_client"]
ON_LOOPBACK = (*PLAYHALL, "serve", "--host", "127.0.0.1")
PATIENCE_SECONDS = 120
FULL_SPEED = {"PLAYHALL_BOT_DELAY": 0, "PLAYHALL_MESSAGES_PER_SECOND": 100_000}


def environment(variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


def playhall(*arguments, **variables):
    done = subprocess.run(
        [*PLAYHALL, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment(variables),
        timeout=PATIENCE_SECONDS,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def first_lines(count, *arguments, **variables):
    """The start of what an endless command prints."""
    command = [*PLAYHALL, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment(variables)
    ) as run:
        lines = [run.stdout.readline().rstrip("\n") for _ in range(count)]
        run.terminate()
    return lines


class Served:
    def __init__(self, data, flags, variables, command=ON_LOOPBACK):
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self._said = None
        self.process = subprocess.Popen(
            [*command, "--port", "0", "--data", data, *flags],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            env=environment(FULL_SPEED | variables),
        )
        self.listening = self.process.stdout.readline().strip()
        assert self.listening.startswith("listening on "), self.stop()
        self.address = self.listening.split()[-1]
        self.port = int(self.address.rpartition(":")[2])
        self.invite = self.process.stdout.readline().split()[-1]
        if "--metrics-port" in flags:
            self.metrics = self.process.stdout.readline().split("/")[2]

    def logged(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def invite_to(self, code):
        return self.invite.replace("#", f"/{code}#")

    def stop(self):
        """Returns what it logged."""
        if self._said is None:
            self.process.terminate()
            self.process.communicate(timeout=PATIENCE_SECONDS)
            with self._log:
                self._said = self.logged()
        return self._said
