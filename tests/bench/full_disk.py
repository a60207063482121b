"""Fills and frees a server's disk while rooms play: python -m tests.bench.full_disk [TIMES] [ROOMS]

The clients check their matches as in `crash_run`. Every other time, the server is also killed
while the disk is full, and must start on it. `tests/e2e/test_full_disk.py` runs a short version.
"""

import itertools
import os
import random
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import trio

from playhall.catalog import games
from tests.bench.checked_room import SETTINGS, play_in_room
from tests.support.small_disk import small_disk

HELD, RESUMED = "Play is held", "The store works again"


def is_held(served):
    log = served.logged()
    return log.rfind(HELD) > log.rfind(RESUMED)


async def keep_full(disk, served, seconds):
    """Fill the disk until play is held, and then also whatever the server frees, for a while."""
    with trio.fail_after(60):
        while not is_held(served):
            disk.fill()
            await trio.sleep(0.05)
    with trio.move_on_after(seconds):
        while True:
            disk.fill()
            await trio.sleep(0.05)


async def until_resumed(served):
    with trio.fail_after(60):
        while is_held(served):
            await trio.sleep(0.05)


async def full_disk_run(disk, times, rooms, keys, play_seconds=10):
    rng, counts, done = random.Random(0), Counter(), trio.Event()
    served, play = disk.serve(**SETTINGS), partial(play_in_room, refusals=["storage"])
    try:
        async with trio.open_nursery() as nursery:
            for key in itertools.islice(itertools.cycle(keys), rooms):
                await nursery.start(play, served.invite, games()[key], counts, done)
            for number in range(times):
                await trio.sleep(rng.uniform(0.5, 1) * play_seconds)
                await keep_full(disk, served, rng.uniform(0.1, 0.3) * play_seconds)
                if number % 2:
                    served.process.kill()
                    assert "Traceback" not in served.stop()
                    restart = partial(disk.serve, "--port", str(served.port), **SETTINGS)
                    served = await trio.to_thread.run_sync(restart)
                    await keep_full(disk, served, 0.1 * play_seconds)
                disk.free()
                await until_resumed(served)
                counts["times full"] += 1
            done.set()
    finally:
        log = served.stop()
    assert "Traceback" not in log, log
    assert (checked := disk.playhall("admin", "check")).returncode == 0, checked
    return counts


if __name__ == "__main__":
    times, rooms = (*map(int, sys.argv[1:]), *(5, 20)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as scratch, small_disk(Path(scratch, "disk"), 64) as disk:
        os.environ["PLAYHALL_HOME"] = scratch
        print(dict(trio.run(full_disk_run, disk, times, rooms, list(games()))))
