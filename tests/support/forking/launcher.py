"""The tests' side: it makes `subprocess.Popen` ask a fork server wherever one can do the job."""

import atexit
import ctypes
import inspect
import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

ROOT = str(Path(__file__).parents[3])
READ_AT_START_UP = ("PYTHON", "LANG", "LC_", "LD_", "TZ", "MALLOC_")
"""A variable that begins like this must be the same for the fork server and for the command."""
SET_AFTER_FORKING = ("PYTHONIOENCODING", "PYTHONPATH")
NAMESPACES = {"-U": "user", "-n": "net", "-m": "mnt"}
_PR_SET_CHILD_SUBREAPER = 36

_execute_child = subprocess.Popen._execute_child
_parameters = inspect.signature(_execute_child)
_one_at_a_time = threading.Lock()


def turn_on(monkeypatch):
    if sys.platform == "linux":
        _first_environment()
        monkeypatch.setattr(subprocess.Popen, "_execute_child", _fork_or_execute)


@cache
def _first_environment():
    return {name: value for name, value in os.environ.items() if name not in SET_AFTER_FORKING}


def _fork_or_execute(popen, *arguments):
    given = _parameters.bind(popen, *arguments).arguments
    if not (request := _request(given)):
        return _execute_child(popen, *arguments)
    ends = [given[name] for name in ("p2cread", "c2pwrite", "errwrite")]
    streams = [number if end == -1 else end for number, end in enumerate(ends)]
    with _one_at_a_time, _adopting_orphans():
        server = _fork_server(_preload_for(request))
        socket.send_fds(server, [json.dumps(request).encode()], streams)
        # The new process sends its id, and the server an empty line once we are its parent.
        popen.pid = int(server.recv(32) + server.recv(32))
    popen._child_created = True
    pipes = ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")
    return popen._close_pipe_fds(*(given[name] for name in pipes))


def _request(given):
    """Return what a fork server needs, or `None` if the process must be a new one."""
    unusual = ("shell", "executable", "preexec_fn", "pass_fds", "uid", "gid")
    if any(given[name] for name in unusual) or given["process_group"] != -1:
        return None
    environment = dict(os.environ if given["env"] is None else given["env"])
    namespaces, command = _without_nsenter(list(map(str, given["args"])))
    if safe_path := command[1:2] == ["-P"]:
        del command[1]
    if command[:2] not in ([sys.executable, "-m"], [sys.executable, "-c"]):
        return None
    if _start_up_variables(environment) != _start_up_variables(_first_environment()):
        return None
    return {
        "arguments": command[1:],
        "environment": environment,
        "folder": str(Path(given["cwd"] or ".").absolute()),
        "path": [each for each in environment.get("PYTHONPATH", "").split(os.pathsep) if each],
        "safe_path": safe_path,
        "namespaces": namespaces,
        "new_session": given["start_new_session"],
    }


def _without_nsenter(command):
    """Return the files of the namespaces that a command enters, and what it runs in them."""
    if command[:2] != ["nsenter", "--target"] or "--preserve-credentials" not in command:
        return [], command
    end = command.index("--preserve-credentials")
    files = [f"/proc/{command[2]}/ns/{NAMESPACES[flag]}" for flag in command[3:end]]
    return files, command[end + 1 :]


def _start_up_variables(environment):
    return {
        name: value
        for name, value in environment.items()
        if name.startswith(READ_AT_START_UP) and name not in SET_AFTER_FORKING
    }


def _preload_for(request):
    """Return the name of the function in `preload` that does what this process would do first."""
    if set(request["path"]) - {ROOT}:  # It may find plug-ins there, or another release.
        return "libraries"
    return "window" if request["arguments"][1] == "tests.support.observed" else "playhall"


@cache
def _fork_server(preload):
    """Start a fork server, and return its socket. It ends when this process does."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-m", f"{__package__}.server", preload, str(theirs.fileno())]
        options = {"cwd": ROOT, "env": _first_environment(), "stdin": subprocess.DEVNULL}
        server = subprocess.Popen(command, pass_fds=[theirs.fileno()], **options)
    for step in (server.wait, server.kill, ours.close):  # They are called in reverse order.
        atexit.register(step)
    return ours


@contextmanager
def _adopting_orphans():
    """Become the parent of any descendant whose own parent ends, so that we can wait for it."""
    prctl = ctypes.CDLL(None).prctl
    prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
