"""Starts `python -m` and `python -c` by forking a process that has already imported Playhall.

Each is a real process with its own environment, but saves the 0.7 s that starting takes. The
benchmarks measure processes that start from nothing, so only `conftest.py` turns this on.
"""

import atexit
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from multiprocessing import forkserver, reduction

_start_up_variables = None
"""What the fork server was started with, or `None` while it is off."""


def turn_on():
    global _start_up_variables
    if sys.platform == "linux":
        forkserver.set_forkserver_preload(["tests.support.preload"])
        forkserver.ensure_running()
        _start_up_variables = _read_at_start_up(os.environ)


def can_run(command, environment):
    """Return whether a forked process would be like one that starts in this environment."""
    if command[:2] not in ([sys.executable, "-m"], [sys.executable, "-c"]):
        return False
    utf8 = environment.get("PYTHONIOENCODING") == "utf-8"
    return utf8 and _read_at_start_up(environment) == _start_up_variables


def _read_at_start_up(environment):
    return {
        name: value
        for name, value in environment.items()
        if name.startswith(("PYTHON", "LANG", "LC_", "LD_", "TZ")) and name != "PYTHONIOENCODING"
    }


class Forked:
    """A running command, with the parts of `subprocess.Popen` that the tests use."""

    def __init__(self, command, environment, stdout, stderr):
        files = [_Descriptor(file.fileno()) for file in (stdout, stderr)]
        self._process = multiprocessing.get_context("forkserver").Process(
            target=_run, args=(command, dict(environment), files)
        )
        self._process.start()
        self.args, self.pid = command, self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class _Descriptor:
    """A file descriptor that arrives in the child as a copy."""

    def __init__(self, number):
        self._number = number

    def __reduce__(self):
        return _detach, (reduction.DupFd(self._number),)


def _detach(copy):
    return copy.detach()


def _run(command, environment, files):
    for number, file in enumerate(files, 1):
        os.dup2(file, number)
        os.close(file)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    os.environ.clear()
    os.environ.update(environment)
    _, flag, program, *sys.argv[1:] = command
    try:
        if flag == "-m":
            runpy.run_module(program, run_name="__main__", alter_sys=True)
        else:
            exec(program, {"__name__": "__main__"})
    finally:
        atexit._run_exitfuncs()  # multiprocessing would end the process without them.
