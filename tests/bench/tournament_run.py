"""Kills servers while 16 people play a tournament: python -m tests.bench.tournament_run [KILLS]

It runs once on SQLite, and once on two PostgreSQL nodes, of which the tournament's is killed.
`tests/e2e/test_tournaments.py` runs short versions.
"""

import os
import random
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import trio

from tests.bench.checked_room import SETTINGS
from tests.bench.checked_tournament import play_tournament
from tests.support.postgres import Postgres, query
from tests.support.processes import Served


async def tournament_run(data, kills, players=16, best_of=5, seed=0):
    """With a database's URL for `data`, two nodes run, and the one with the tournament dies."""
    rng, hurry, counts = random.Random(seed), trio.Event(), Counter()
    nodes = [Served(data, [], SETTINGS) for _ in range(1 if isinstance(data, Path) else 2)]
    invite = nodes[0].invite
    try:
        async with trio.open_nursery() as nursery:
            tournament = await nursery.start(
                play_tournament, invite, counts, hurry, players, best_of, 0.02
            )
            for _ in range(kills):
                await trio.sleep(rng.uniform(1.0, 3.0))
                node = await _host_of(data, nodes, tournament.code)
                counts["kills while it ran"] += not tournament.winner
                node.process.kill()
                assert "Traceback" not in node.stop()
                if len(nodes) > 1:  # The other node must take over before this one is back.
                    nodes.remove(node)
                    await _host_of(data, nodes, tournament.code)
                    nodes.append(node)
                flags = ["--port", str(node.port)]
                nodes[nodes.index(node)] = await trio.to_thread.run_sync(
                    Served, data, flags, SETTINGS
                )
            hurry.set()
    finally:
        log = "".join(node.stop() for node in nodes)
    assert "Traceback" not in log, log
    return counts


async def _host_of(data, nodes, code):
    while len(nodes) > 1 or not isinstance(data, Path):
        sql = "SELECT address FROM playhall.nodes JOIN playhall.rooms ON node = id WHERE code = "
        for (address,) in await trio.to_thread.run_sync(query, data, f"{sql}'{code}'"):
            if found := [node for node in nodes if address.endswith(f":{node.port}")]:
                return found[0]
        await trio.sleep(0.1)
    return nodes[0]


if __name__ == "__main__":
    times = int(sys.argv[1]) if sys.argv[1:] else 20
    with tempfile.TemporaryDirectory() as scratch, closing(Postgres(synced=True)) as postgres:
        os.environ["PLAYHALL_HOME"] = scratch
        print("SQLite:", dict(trio.run(tournament_run, Path(scratch) / "data", times)))
        postgres.start()
        print("Cluster:", dict(trio.run(tournament_run, postgres.new_database(), 3)))
