"""What a dedicated server asks of its process: files, the collector, and giving memory back."""

import ctypes
import gc
import sys
from contextlib import suppress

import trio

from playhall_server.server import Server

SWITCH_SECONDS = 0.001
"""How long a thread that is building a replay may keep the GIL from the loop."""
TIDY_SECONDS = 5.0
RUSH = 50
"""Rooms and connections. Fewer than this leave too little behind to be worth a collection."""


def prepare_process() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform != "win32":  # Each connection is a file, and the usual soft limit is 1,024.
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (most, 10_240):  # macOS refuses its own hard limit, "unlimited".
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                return


async def keep_small(server: Server) -> None:
    """After a rush, free what it left, and hand that back to the system."""
    gc.freeze()  # What is here at the start stays. With it, a full collection stalls for 50 ms.
    most = 0
    while True:
        await trio.sleep(TIDY_SECONDS)
        load = len(server.hall.rooms) + len(server.connections)
        most = max(most, load)
        if most >= RUSH and load <= most // 8:
            most = load
            gc.collect()
            _trim()


def _trim() -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it, and only glibc needs it.
            ctypes.CDLL(None).malloc_trim(0)
