"""Tunes a dedicated server's process: its file limit, garbage collection and memory use."""

import gc
import sys
from contextlib import suppress

import trio

from playhall.processes import release_memory
from playhall_server.runtime.server import Server

SWITCH_SECONDS = 0.001
"""How long a thread that is building a replay may hold the GIL while the event loop waits."""
YOUNG_GC_SECONDS = 1.0
"""Python collects young objects only when their number has grown. So when a crowd's objects are
replaced, they would pile up, and then stall the server for 60 ms."""
MAX_GC_INTERVAL_SECONDS = 600.0
_YOUNG_OBJECTS, _NEVER = 2000, (1 << 31) - 1
MIN_ENDED_FOR_GC = 50
"""How many rooms, matches and connections must end before an early collection is worth it."""


def prepare_process() -> None:
    gc.unfreeze()  # The imports leave about a megabyte of garbage.
    gc.collect()
    sys.setswitchinterval(SWITCH_SECONDS)
    raise_file_limit()


def raise_file_limit() -> None:
    if sys.platform != "win32":  # Each connection is a file, and the usual soft limit is 1,024.
        import resource

        _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard_limit, 10_240):  # macOS refuses its own hard limit, "unlimited".
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard_limit))
                return


async def run_gc(server: Server) -> None:
    """Run full garbage collections at chosen times, and return freed memory to the system.

    A collection runs once as many rooms, matches and connections have ended as there are live rooms
    and connections, and at least every `MAX_GC_INTERVAL_SECONDS`. By default, Python would run one
    whenever the heap had grown by a quarter. With 3,000 players, each one stalls the server for 130
    ms.
    """
    gc.freeze()  # Objects that exist at start-up are permanent, so do not scan them.
    gc.set_threshold(_YOUNG_OBJECTS, 10, _NEVER)
    counters, ended, collected_at = server.hall.counters, 0, trio.current_time()
    while True:
        await trio.sleep(YOUNG_GC_SECONDS)
        gc.collect(1)
        load = len(server.hall.rooms) + len(server.connections)
        overdue = trio.current_time() > collected_at + MAX_GC_INTERVAL_SECONDS
        if overdue or counters.ended - ended >= max(load, MIN_ENDED_FOR_GC):
            ended, collected_at = counters.ended, trio.current_time()
            gc.collect()
            release_memory()
