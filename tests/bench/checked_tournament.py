"""People who play a knockout through any fault of the server, and check that nothing is lost."""

import random

import trio

from playhall import connect
from playhall.catalog import find_game
from playhall_server.bots.registry import BotRegistry
from tests.bench.checked_room import succeeds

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


async def play(invite, name, code, seen, hurry, pause, task_status):
    choose, rng = BotRegistry().fallback(find_game(GAME)), random.Random(name)
    async with connect(invite, name=name) as hall:
        hall.listener = lambda m: getattr(m, "type", "") == "tournament" and seen.tournament(m)
        tournament, played = await hall.tournament(code), 0
        await tournament.enter()
        task_status.started()
        async for room in tournament.rooms():
            async for view in room.turns():
                await succeeds(room.act(choose(view, room.legal, rng)))
                await trio.sleep(0 if hurry.is_set() else pause)
            seen.endings[room.info.match.id] = (room.info.match.names, room.result["score"])
            played += room.info.match.rated
        own = [row.played for row in await hall.leaderboard(GAME) if row.player == hall.player]
        assert own == [played], "a match was not rated exactly once"


async def play_tournament(invite, counts, hurry, players, best_of, pause, *, task_status):
    """Play with `pause` seconds after each move, or with none once `hurry` is set."""
    seen = Seen()
    async with connect(invite, name="Organiser") as hall, trio.open_nursery() as nursery:
        tournament = await hall.create_tournament(GAME, best_of=best_of)
        for number in range(players):
            await nursery.start(play, invite, f"P{number}", tournament.code, seen, hurry, pause)
        await tournament.start()
        task_status.started(tournament)
        await tournament.finished()
    info = tournament.info
    counted = [
        (r.match, [info.names[s] for s in r.seats], r.score)
        for p in info.pairings
        for r in p.results
    ]
    assert sorted(counted) == sorted((match, *end) for match, end in seen.endings.items())
    assert seen.results == {pairing.number: pairing.results for pairing in info.pairings}
    assert not any(pairing.forfeited for pairing in info.pairings)
    counts.update({"pairings": len(info.pairings), "tournament matches": len(counted)})


async def play_slow_tournament(invite, counts, hurry, *, task_status):
    """Play a tournament that is slow enough to be running still when `hurry` is set."""
    async with trio.open_nursery() as nursery:
        tournament = await nursery.start(play_tournament, invite, counts, hurry, 8, 7, 0.5)
        task_status.started()
        await hurry.wait()
        assert not tournament.winner, "the tournament ended before the faults did"
