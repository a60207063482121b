"""Measures Multiverse Sim's worlds: python -m tests.bench.multiverse_worlds [COUNT [FIRST_SEED]]

It prints a column for the classic form and one for `consequences`, and then one each for worlds
with consequences that begin with all five characters in total love and in total hate.
"""

import math
import sys
from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean, median

import msgpack

from playhall import Match
from playhall.dice import key_from_seed
from playhall.games.multiverse import Multiverse
from playhall.games.multiverse.cast import roles
from playhall.replay import StepRecord

GAME = Multiverse()
LOVE = {"trust": 100, "friendship": 100, "rivalry": 0}
HATE = {"trust": 0, "friendship": 0, "rivalry": 100}
COLUMNS = {
    "Classic": (False, None),
    "Consequences": (True, None),
    "Total love": (True, LOVE),
    "Total hate": (True, HATE),
}
MOST_WINS_PERCENT = 40


@dataclass
class Life:
    """What happened in one world."""

    match: Match
    seen: Counter = field(default_factory=Counter)
    """How many events there were of each type, and how many lines on each topic."""
    first_repeat: float = math.inf
    """The seconds until an opening was first said again."""
    step_bytes: int = 0


def begin(seed, consequences=False, feeling=None):
    """Start a world. With a `feeling`, all five are in it, and feel so about each other."""
    options = GAME.parse_options({"consequences": consequences})
    match = Match.start(GAME, options, 0, key_from_seed(seed))
    if feeling:
        while match.state.absent():
            match.act(None, {"type": "add_character"})
        ties = {name: {other: feeling for other in roles() if other != name} for name in roles()}
        characters = {name: {"relationships": ties[name]} for name in roles()}
        match.act(None, {"type": "patch", "state": {"characters": characters}})
    return match


def opening_of(said):
    """Return the opening that a dialogue event begins with, as the script has it."""
    lines = roles()[said["who"]].lines
    return next(line for line in lines if said["line"].startswith(line.format(other=said["other"])))


def live(match):
    life, openings = Life(match), set()
    while not match.result:
        step = match.tick()
        life.step_bytes += len(msgpack.packb(StepRecord.of(match, step)))
        life.seen.update(event.get("topic", event["type"]) for event in step.events)
        for opening in (opening_of(e) for e in step.events if e.get("topic") == "opening"):
            if opening in openings:
                life.first_repeat = min(life.first_repeat, match.ticks * GAME.tick_seconds)
            openings.add(opening)
    return life


def best_fighter(lives):
    wins = Counter(life.match.result.winner for life in lives)
    best = max(range(len(roles())), key=wins.__getitem__)
    return list(roles())[best], 100 * wins[best] / len(lives)


def figures(lives):
    states = [life.match.state for life in lives]
    ticks = sum(state.ticks for state in states)
    repeats = [life.first_repeat for life in lives if life.first_repeat < math.inf]
    name, share = best_fighter(lives)

    def mean_of(kind):
        return f"{fmean(life.seen[kind] for life in lives):.1f}"

    return {
        "Median length in ticks": f"{median(state.ticks for state in states):.0f}",
        "Worlds in which an opening repeats": f"{len(repeats) / len(lives):.1%}",
        "Earliest repeat of an opening": f"{min(repeats):.0f} s" if repeats else "none",
        "Life at 0% stability": f"{sum(s.story.ticks_at_zero for s in states) / ticks:.0%}",
        "Battles": mean_of("battle"),
        "Allies who join one": mean_of("ally"),
        "Survivors": f"{fmean(len(state.living()) for state in states):.1f}",
        "Timelines mended": f"{fmean(state.story.mended for state in states):.0%}",
        "Best fighter's share of wins": f"{name} {share:.1f}%" if share else "none",
        "kB sent for a tick": f"{sum(life.step_bytes for life in lives) / ticks / 1000:.1f}",
    }


def main(count=1000, first_seed=10_000):
    columns, passed = [], True
    for consequences, feeling in COLUMNS.values():
        seeds = range(first_seed, first_seed + count)
        lives = [live(begin(seed, consequences, feeling)) for seed in seeds]
        columns.append(figures(lives))
        passed &= not consequences or best_fighter(lives)[1] <= MOST_WINS_PERCENT
    rows = [["", *COLUMNS], *([label, *(c[label] for c in columns)] for label in columns[0])]
    for row in rows:
        print(f"| {' | '.join(row)} |")
    return passed


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
