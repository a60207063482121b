"""Kills a server repeatedly while rooms play: python -m tests.bench.crash_run [KILLS] [ROOMS]

Eight more people play a tournament meanwhile. `tests/e2e/test_crashes.py` runs a short version.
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
from tests.bench.checked_room import MAX_TICKS_ROLLED_BACK, SETTINGS, play_in_room
from tests.bench.checked_tournament import play_slow_tournament
from tests.support.processes import Served


async def crash_run(folder, kills, rooms, keys, seed=0, *, tournament=False):
    rng, counts, done = random.Random(seed), Counter(), trio.Event()
    served = Served(folder, [], SETTINGS)
    try:
        async with trio.open_nursery() as nursery:
            for key in itertools.islice(itertools.cycle(keys), rooms):
                await nursery.start(play_in_room, served.invite, games()[key], counts, done)
            if tournament:
                await nursery.start(play_slow_tournament, served.invite, counts, done)
            for _ in range(kills):
                await trio.sleep(rng.uniform(0.4, 2.0))
                served.process.kill()
                assert "Traceback" not in served.stop()
                served = await trio.to_thread.run_sync(
                    Served, folder, ["--port", str(served.port)], SETTINGS
                )
                counts["kills"] += 1
            done.set()
    finally:
        log = served.stop()
    assert "Traceback" not in log, log
    assert counts["ticks taken back, at most"] <= MAX_TICKS_ROLLED_BACK, counts
    return counts


if __name__ == "__main__":
    kills, rooms = (*map(int, sys.argv[1:]), *(100, 20)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PLAYHALL_HOME"] = scratch
        run = partial(crash_run, tournament=True)
        print(dict(trio.run(run, Path(scratch) / "data", kills, rooms, list(games()))))
