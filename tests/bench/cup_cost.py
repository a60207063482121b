"""What a 104-match cup costs: python -m tests.bench.cup_cost

It times the command, and then a server, on which another football match is being watched.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import trio

from playhall import connect
from playhall.protocol.limits import FRAME_SECONDS
from tests.support.processes import Served, playhall


async def collect_lateness(room, offsets):
    async for frame in room.frames():
        offsets.append(time.perf_counter() - frame.number * FRAME_SECONDS)


def late_ms(offsets):
    """How late frames arrive at the 99th percentile, counted from the earliest of them."""
    return 1000 * (statistics.quantiles(offsets, n=100)[-1] - min(offsets))


async def on_a_server(served):
    async with (
        connect(served.invite, name="Viewer") as viewer,
        connect(served.invite, name="Organiser") as hall,
        trio.open_nursery() as nursery,
    ):
        offsets = []
        nursery.start_soon(collect_lateness, await viewer.create("nations"), offsets)
        await trio.sleep(20)
        print(f"Frames before it: {late_ms(offsets[5:]):.1f} ms late at p99")
        cup, began = await hall.create_tournament("nations", preset="world-2026"), time.time()
        offsets.clear()
        await cup.start()
        await cup.finished()
        print(f"On a server: {len(cup.matches)} matches in {time.time() - began:.1f} s")
        print(f"Frames during it: {late_ms(offsets):.1f} ms late at p99, of {len(offsets)}")
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PLAYHALL_HOME"], started = scratch, time.time()
        playhall("tournament", "nations", "--preset", "world-2026", "--json")
        print(f"playhall tournament: {time.time() - started:.1f} s")
        server = Served(Path(scratch) / "data", [], {"PLAYHALL_EXHIBITIONS": "false"})
        try:
            trio.run(on_a_server, server)
        finally:
            print(*(line for line in server.stop().splitlines() if "Traceback" in line), end="")
        print(f"Store: {(Path(scratch) / 'data' / 'hall.sqlite').stat().st_size / 1e6:.1f} MB")
