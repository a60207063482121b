"""Measures AtWar Mini's balance and pace: python -m tests.bench.atwar_matches --help

It plays bots against each other, and prints how often each seat wins, how often the seat that was
dealt Oceania wins, and how long each level's turns last on a server with the default bot delay.
"""

import argparse
import time
from collections import Counter, defaultdict

from playhall import Match
from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall_server.arena.report import interval
from playhall_server.arena.runner import bot_registry, plan
from playhall_server.bots.registry import decide
from playhall_server.config.settings import Settings
from tests.bench.measures import percentile

GAME = find_game("atwar")
BOT_DELAY = Settings().bot_delay


def play(spec):
    """Return the winner, the seat that was dealt Oceania, and the seconds of each turn.

    A bot thinks while people watch its last step, so a step takes the longer of those two times.
    """
    options = GAME.parse_options(spec.options, "unattended")
    match = Match.start(GAME, options, len(spec.seats), key_from_seed(spec.seed))
    oceania, seconds = match.state.tiles["OCA"].owner, Counter()
    bots = [bot_registry().find(GAME, level) for level in spec.seats]
    watching = 0.0
    while (seat := match.to_move) is not None:
        started = time.process_time()
        action = decide(bots[seat], match)
        seconds[spec.seats[seat], match.turn] += max(watching, time.process_time() - started)
        watching = BOT_DELAY * GAME.beats(match.act(seat, action).events)
    return match.result.winner, oceania, seconds


def share(won, played):
    low, high = interval(won, played)
    return f"{won / played:.1%} ({low:.1%} to {high:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", default="normal,normal,normal")
    parser.add_argument("--fair-deal", action="store_true")
    parser.add_argument("--count", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    levels, count = given.seats.split(","), given.count
    wins, oceania_wins, turns = Counter(), 0, defaultdict(list)
    for spec in plan("atwar", {"fair_deal": given.fair_deal}, levels, given.seed, count):
        winner, oceania, seconds = play(spec)
        wins[winner] += 1
        oceania_wins += winner == oceania
        for (level, _), length in seconds.items():
            turns[level].append(length)
    print(f"Oceania's first owner wins {share(oceania_wins, count)}")
    for seat in range(len(levels)):
        print(f"Seat {seat} wins {share(wins[seat], count)}")
    for level, lengths in turns.items():
        median, ninetieth = (percentile(lengths, part) for part in (0.5, 0.9))
        print(
            f"{len(lengths):,} turns of {level}: {median:.1f} s at the median, "
            f"{ninetieth:.1f} s at the 90th percentile"
        )


if __name__ == "__main__":
    main()
