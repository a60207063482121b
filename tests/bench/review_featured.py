"""Measures football's chances on the featured fixtures: python -m tests.bench.review_featured

`tests.bench.review` plays random pairs, most of which are uneven. Every other round of fixtures
here is a knockout.
"""

import argparse

from playhall.games.nations.pool import FEATURED
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec
from tests.bench.review import calibration


def featured_spec(seed):
    cycle, fixture = divmod(seed, len(FEATURED))
    home, away = FEATURED[fixture]
    return MatchSpec("nations", {"home": home, "away": away, "knockout": bool(cycle % 2)}, (), seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=600)
    seeds = range(parser.parse_args().matches)
    calibration("nations", (record(featured_spec(seed)) for seed in seeds))


if __name__ == "__main__":
    main()
