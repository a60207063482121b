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

from playhall import connect
from playhall.catalog import find_game
from playhall_server.bots.registry import BotRegistry
from tests.bench.crash_run import SETTINGS, succeeds
from tests.support.postgres import Postgres, query
from tests.support.processes import Served

GAME = "domination"


class Seen:
    """What the clients have been told, which must never be taken back."""

    def __init__(self):
        self.results, self.sides, self.endings = {}, {}, {}

    def tournament(self, info):
        for pairing in info.pairings:
            assert self.sides.setdefault(pairing.number, pairing.sides) == pairing.sides
            before = self.results.get(pairing.number, [])
            shared = min(len(before), len(pairing.results))
            assert before[:shared] == pairing.results[:shared], "a result changed"
            self.results[pairing.number] = max(before, pairing.results, key=len)


async def play(invite, name, code, seen, hurry, task_status):
    choose, rng = BotRegistry().fallback(find_game(GAME)), random.Random(name)
    async with connect(invite, name=name) as hall:
        hall.listener = lambda m: getattr(m, "type", "") == "tournament" and seen.tournament(m)
        tournament, played = await hall.tournament(code), 0
        await tournament.enter()
        task_status.started()
        async for room in tournament.rooms():
            async for view in room.turns():
                await succeeds(room.act(choose(view, room.legal, rng)))
                await trio.sleep(0 if hurry.is_set() else 0.02)
            seen.endings[room.info.match.id] = (room.info.match.names, room.result["score"])
            played += room.info.match.rated
        own = [row.played for row in await hall.leaderboard(GAME) if row.player == hall.player]
        assert own == [played], "a match was not rated exactly once"


async def tournament_run(data, kills, players=16, best_of=5, seed=0):
    """With a database's URL for `data`, two nodes run, and the one with the tournament dies."""
    rng, seen, hurry, counts = random.Random(seed), Seen(), trio.Event(), Counter()
    nodes = [Served(data, [], SETTINGS) for _ in range(1 if isinstance(data, Path) else 2)]
    invite = nodes[0].invite
    try:
        async with connect(invite, name="Organiser") as hall, trio.open_nursery() as nursery:
            tournament = await hall.create_tournament(GAME, best_of=best_of)
            for number in range(players):
                await nursery.start(play, invite, f"P{number}", tournament.code, seen, hurry)
            await tournament.start()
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
            await tournament.finished()
    finally:
        log = "".join(node.stop() for node in nodes)
    assert "Traceback" not in log, log
    info = tournament.info
    counted = [
        (r.match, [info.names[s] for s in r.seats], r.score)
        for p in info.pairings
        for r in p.results
    ]
    assert sorted(counted) == sorted((match, *end) for match, end in seen.endings.items())
    assert seen.results == {pairing.number: pairing.results for pairing in info.pairings}
    assert not any(pairing.forfeited for pairing in info.pairings)
    return counts + Counter(pairings=len(info.pairings), matches=len(counted))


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
