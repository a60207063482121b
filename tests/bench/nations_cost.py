"""Measures a football match's CPU time and bandwidth: python -m tests.bench.nations_cost"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import trio

from playhall import Match, connect
from playhall.dice import key_from_seed
from playhall.games.nations import Nations
from tests.support.processes import Served
from tests.support.slow_link import slow_link

MAX_CPU_SECONDS, MAX_BYTES_PER_SECOND = 0.4, 3500


def cpu_of_a_match(seed):
    """Return a match's CPU seconds, with a pose for each tick and a view and a save per step."""
    game, started = Nations(), time.process_time()
    match = Match.start(game, game.parse_options({}), 0, key_from_seed(seed))
    while not match.result:
        if match.tick():
            match.view()
            match.save()
        game.pose(match.state)
    return time.process_time() - started


async def watch_a_match(port):
    async with connect(f"127.0.0.1:{port}", name="Watcher") as hall:
        room = await hall.create("nations", seed=1)
        async for _ in room.updates():
            pass


def bytes_per_second():
    """Return the bytes per second sent to a spectator over TLS, for a whole match at 1x speed.

    The TLS handshake is included.
    """
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYHALL_HOME"] = folder
        served = Served(Path(folder), [], {})
        try:
            with slow_link(served.port, 0, sizes.append) as port:
                started = time.monotonic()
                trio.run(watch_a_match, port)
                return sum(sizes) / (time.monotonic() - started)
        finally:
            served.stop()


if __name__ == "__main__":
    cpu = [cpu_of_a_match(seed) for seed in range(21)]
    print(f"CPU for a match: median {median(cpu):.2f} s, at most {max(cpu):.2f} s", flush=True)
    print(f"To a spectator, with TLS: {(rate := bytes_per_second()) / 1000:.2f} KB/s")
    sys.exit(max(cpu) > MAX_CPU_SECONDS or rate > MAX_BYTES_PER_SECOND)
