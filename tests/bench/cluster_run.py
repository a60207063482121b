"""Plays on three nodes through faults: python -m tests.bench.cluster_run [ROUNDS] [ROOMS]

In each round one node is killed, one is paused and resumed, one is drained, and the database
crashes. Eight people play a tournament meanwhile. It prints the longest time for which a room was
unavailable after each kind of fault. `tests/e2e/test_cluster.py` runs one round.
"""

import itertools
import os
import signal
import sys
import tempfile
from collections import Counter
from contextlib import closing
from functools import partial

import trio

from playhall.catalog import games
from playhall_server.admin.cluster_client import ask
from playhall_server.config.database_url import DatabaseUrl
from tests.bench.checked_room import MAX_TICKS_ROLLED_BACK, SETTINGS, play_in_room, succeeds
from tests.bench.checked_tournament import play_slow_tournament
from tests.support.postgres import Postgres, query, quiet_port
from tests.support.processes import Served

NODES = 3
PAUSE_SECONDS = 0.2
in_thread = trio.to_thread.run_sync


class Cluster:
    def __init__(self, postgres):
        self.postgres, self.url = postgres, postgres.new_database()
        self.nodes, self.rooms, self.downtime = {}, [], Counter()

    def start(self, port):
        flags = ["--port", str(port), "--advertise", f"127.0.0.1:{port}"]
        self.nodes[port] = Served(self.url, flags, SETTINGS | {"PLAYHALL_CHAT_LINES": 1000})

    def stop(self, port):
        node = self.nodes.pop(port)
        node.process.send_signal(signal.SIGCONT)
        log = node.stop()
        assert "Traceback" not in log, log

    async def restart(self, port):
        await in_thread(self.stop, port)
        await in_thread(self.start, port)

    def busiest(self):
        held = "SELECT address FROM rooms JOIN nodes ON node = id GROUP BY 1 ORDER BY count(*) DESC"
        return int(query(self.url, held)[0][0].rpartition(":")[2])

    async def wait_for_recovery(self, after):
        """Wait until every room has stored a chat line, and then until its match has moved on.

        The time until the chat line is stored counts as the room's downtime.
        """
        started = trio.current_time()

        async def follow(room):
            while not await succeeds(room.chat(after)):
                await trio.sleep(0.1)
            self.downtime[after] = max(self.downtime[after], trio.current_time() - started)
            position = room.info.match.id, room.step
            while position == (room.info.match.id, room.step):
                await trio.sleep(0.05)

        async with trio.open_nursery() as nursery:
            for room in self.rooms:
                nursery.start_soon(follow, room)

    async def kill(self):
        self.nodes[port := self.busiest()].process.kill()
        await self.wait_for_recovery("kill -9")
        await self.restart(port)

    async def freeze(self):
        process = self.nodes[self.busiest()].process
        process.send_signal(signal.SIGSTOP)
        await self.wait_for_recovery("SIGSTOP")
        process.send_signal(signal.SIGCONT)
        await self.wait_for_recovery("SIGCONT")
        while len(query(self.url, "SELECT id FROM nodes")) < NODES:
            await trio.sleep(0.05)

    async def drain(self):
        port = self.busiest()
        await in_thread(ask, DatabaseUrl(self.url), f"127.0.0.1:{port}", "drain")
        await self.wait_for_recovery("drain")
        await self.restart(port)

    async def crash_database(self):
        await in_thread(lambda: self.postgres.stop(crash=True))
        await in_thread(self.postgres.start)
        await self.wait_for_recovery("database back")


async def cluster_run(postgres, rounds, rooms, keys, *, tournament=False):
    cluster, counts, done = Cluster(postgres), Counter(), trio.Event()
    try:
        for _ in range(NODES):
            cluster.start(port := quiet_port())
        async with trio.open_nursery() as nursery:
            for key in itertools.islice(itertools.cycle(keys), rooms):
                invite, game = cluster.nodes[port].invite, games()[key]
                room = await nursery.start(play_in_room, invite, game, counts, done, PAUSE_SECONDS)
                cluster.rooms.append(room)
            if tournament:
                await nursery.start(play_slow_tournament, invite, counts, done)
            for _ in range(rounds):
                for fault in (cluster.kill, cluster.freeze, cluster.drain, cluster.crash_database):
                    await fault()
            done.set()
    finally:
        for port in list(cluster.nodes):
            cluster.stop(port)
    assert counts["ticks taken back, at most"] <= MAX_TICKS_ROLLED_BACK, counts
    return counts, cluster.downtime


if __name__ == "__main__":
    rounds, rooms = (*map(int, sys.argv[1:]), *(5, 30)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as scratch, closing(Postgres()) as server:
        os.environ["PLAYHALL_HOME"] = scratch
        run = partial(cluster_run, tournament=True)
        counts, downtime = trio.run(run, server, rounds, rooms, list(games()))
    print(dict(counts), *(f"{after}: {s:.1f} s" for after, s in downtime.items()), sep="\n")
