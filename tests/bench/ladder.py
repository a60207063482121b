"""Simulates a hall's ladder: `python -m tests.bench.ladder`.

Strengths are normal with a deviation of 200 Elo. Results go through the store's own code.
"""

import random
import sys
from contextlib import closing
from statistics import correlation, fmean

from playhall.protocol.ladder import PROVISIONAL_MATCHES
from playhall_server.hall.people.leaderboard import leaderboard
from playhall_server.ratings import CountedResult, Participant
from playhall_server.store import Batch, MatchRow, SqliteStore, results

PLAYERS, MATCHES_EACH, THROWAWAYS = 200, 30, 100
FARMS = [(1, False), (30, False), (3, True)]
"""How often the farmer beats each name, and whether the names have settled ratings."""
FINISHED = MatchRow("ROOM", b"", b"", b"", 1.0, None, False)


class Ladder:
    def __init__(self, store, seed):
        self.store, self.rng, self.matches = store, random.Random(seed), 0
        self.strengths = {f"p{n}": self.rng.gauss(0, 200) for n in range(PLAYERS)}

    def record(self, winner, loser):
        self.matches += 1
        match, pair = str(self.matches), [Participant(p, p, "person") for p in (winner, loser)]
        result = CountedResult(match, "kale", pair, [0])
        self.store.write(Batch(0, matches={match: FINISHED}, counted_results=[result]))

    def play_round(self):
        """Pair everyone at random. All rounds fall on one day, so repeated pairs count less."""
        order = self.rng.sample(list(self.strengths), PLAYERS)
        for one, other in zip(order[::2], order[1::2], strict=True):
            chance = 1 / (1 + 10 ** ((self.strengths[other] - self.strengths[one]) / 400))
            self.record(*((one, other) if self.rng.random() < chance else (other, one)))

    def rank_correlation(self):
        found = results.ratings(self.store.database, "kale", list(self.strengths))
        means, strengths = [r.mean for r in found], [self.strengths[r.player] for r in found]
        return correlation(_ranks(means), _ranks(strengths))

    def farm(self, farmer, wins_each, *, settled=False):
        """Have a farmer beat each throwaway name so many times, and return their row.

        Names that are `settled` first play each other until they are no longer provisional.
        """
        for number in range(0, THROWAWAYS if settled else 0, 2):
            pair = f"{farmer} {number}", f"{farmer} {number + 1}"
            for match in range(PROVISIONAL_MATCHES):
                self.record(pair[match % 2], pair[1 - match % 2])
        for _ in range(wins_each):
            for number in range(THROWAWAYS):
                self.record(farmer, f"{farmer} {number}")
        rows = leaderboard(self.store.database, "kale", [], farmer)
        return next(row for row in rows if row.player == farmer)


def _ranks(values):
    places = {value: place for place, value in enumerate(sorted(values))}
    return [places[value] for value in values]


def simulate(seed, farms=FARMS):
    """Return the rank correlation, and a farmer's row for each way of farming."""
    with closing(SqliteStore(None)) as store:
        ladder = Ladder(store, seed)
        for _ in range(MATCHES_EACH):
            ladder.play_round()
        rho, rows = ladder.rank_correlation(), []
        for number, (wins, settled) in enumerate(farms):
            rows.append(ladder.farm(farmer := f"farmer{number}", wins, settled=settled))
            for player in (farmer, *(f"{farmer} {n}" for n in range(THROWAWAYS))):
                store.change(results.remove_from_ladder, player)
        return rho, rows


if __name__ == "__main__":
    runs = [simulate(seed) for seed in range(1, 1 + int(sys.argv[1] if sys.argv[1:] else 20))]
    rhos = [rho for rho, _ in runs]
    print(f"Rank correlation: mean {fmean(rhos):.3f}, from {min(rhos):.3f} to {max(rhos):.3f}")
    for (wins, settled), *rows in zip(FARMS, *(rows for _, rows in runs), strict=True):
        places, names = sorted(row.rank for row in rows), "settled" if settled else "new"
        print(f"A farmer with {wins} wins over each {names} name: places {places}")
