"""A fork server: python -m tests.support.forking.server PRELOAD SOCKET

For each request it forks twice. The process in the middle ends at once, so that the test adopts the
last one.
"""

import atexit
import ctypes
import gc
import importlib
import json
import multiprocessing
import os
import runpy
import signal
import socket
import sys
import threading
from pathlib import Path

from tests.support.forking import preload

MAX_REQUEST_BYTES = 1 << 17


def serve(tests):
    """Fork for each request. This returns only in a new process, with the request for it."""
    while True:
        message, streams, _, _ = socket.recv_fds(tests, MAX_REQUEST_BYTES, 3)
        if not message:
            os._exit(0)
        if not (middle := os.fork()):
            if os.fork():
                os._exit(0)
            request = json.loads(message)
            if request["new_session"]:
                os.setsid()
            tests.send(str(os.getpid()).encode())
            return request, streams
        os.waitpid(middle, 0)
        tests.send(b"\n")
        for stream in streams:
            os.close(stream)


def take_streams(streams, encoding):
    for number, (name, stream) in enumerate(
        zip(("stdin", "stdout", "stderr"), streams, strict=True)
    ):
        os.dup2(stream, number)
        os.close(stream)
        old = getattr(sys, name)
        errors = "strict" if encoding and name != "stderr" else old.errors
        buffering = 1 if name == "stderr" else -1
        new = os.fdopen(
            number, old.mode, buffering, encoding or old.encoding, errors, closefd=False
        )
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def enter_namespaces(files):
    setns = ctypes.CDLL(None, use_errno=True).setns
    for namespace in [Path(file).open("rb") for file in files]:  # noqa: SIM115
        with namespace:
            if setns(namespace.fileno(), 0):
                raise OSError(ctypes.get_errno(), "Cannot enter the namespace", namespace.name)


def run(request):
    """Do what Python does with these arguments."""
    enter_namespaces(request["namespaces"])
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    flag, program, *sys.argv[1:] = request["arguments"]
    sys.argv[0] = flag
    sys.path[:1] = [*([] if request["safe_path"] else [request["folder"]]), *request["path"]]
    importlib.invalidate_caches()
    if "--jobs" not in sys.argv:  # The test is not about the workers, so they are forked as well.
        forking = multiprocessing.get_context("fork")
        multiprocessing.get_context = lambda method: forking
    if flag == "-c":
        exec(program, {"__name__": "__main__"})
        return
    if not hasattr(sys.modules.get(program), "__path__"):
        sys.modules.pop(program, None)  # Else runpy would warn that it has been imported.
    runpy.run_module(program, run_name="__main__", alter_sys=True)


def exit_status(request):
    try:
        run(request)
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            print(ending.code, file=sys.stderr)
            return 1
        return ending.code or 0
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return 128 + signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
    return 0


def main(preloaded, descriptor):
    gc.disable()
    getattr(preload, preloaded)()
    gc.freeze()
    gc.enable()
    gc.unfreeze = lambda: None  # A process that scanned these objects would copy their pages.
    with socket.socket(fileno=int(descriptor)) as tests:
        request, streams = serve(tests)
    take_streams(streams, request["environment"].get("PYTHONIOENCODING"))
    status = exit_status(request)
    # This is Python's own way to end, except that it does not free every object.
    try:
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
