"""What a dedicated server asks of its process: files, the collector, and giving memory back."""

import ctypes
import gc
import sys
from contextlib import suppress

import trio

from playhall_server.runtime.server import Server

SWITCH_SECONDS = 0.001
"""How long a thread that is building a replay may keep the GIL from the loop."""
TIDY_SECONDS = 5.0
LONGEST_UNTIDY_SECONDS = 600.0
_YOUNG_OBJECTS, _NEVER = 2000, (1 << 31) - 1
RUSH = 50
"""Rooms, matches and connections. Fewer leave too little behind to be worth a collection."""


def prepare_process() -> None:
    gc.unfreeze()  # The imports left a megabyte of garbage.
    gc.collect()
    sys.setswitchinterval(SWITCH_SECONDS)
    allow_many_files()


def allow_many_files() -> None:
    if sys.platform != "win32":  # Each connection is a file, and the usual soft limit is 1,024.
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (most, 10_240):  # macOS refuses its own hard limit, "unlimited".
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                return


async def run_gc(server: Server) -> None:
    """Collect, and hand memory back to the system, once as much has ended as is still going on.

    Left to itself, Python would run a full collection whenever the server had grown by a quarter.
    With 3,000 players, each stalls them all for 130 ms.
    """
    gc.freeze()  # What is here at the start stays.
    gc.set_threshold(_YOUNG_OBJECTS, 10, _NEVER)
    counters, ended, collected_at = server.hall.counters, 0, trio.current_time()
    while True:
        await trio.sleep(TIDY_SECONDS)
        load = len(server.hall.rooms) + len(server.connections)
        overdue = trio.current_time() > collected_at + LONGEST_UNTIDY_SECONDS
        if overdue or counters.ended - ended >= max(load, RUSH):
            ended, collected_at = counters.ended, trio.current_time()
            gc.collect()
            _trim()


def _trim() -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it, and only glibc needs it.
            ctypes.CDLL(None).malloc_trim(0)
