"""Measures random self-play beside the last release: python -m tests.bench.self_play

The release and this checkout each have a process, and take turns to play the same seeded matches,
so that a busy machine slows both alike. Times are CPU time. Before that, both play some matches
whose legal actions, events, refusals, views and dice must be the same.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

from tests.compat.random_match import digest, start
from tests.compat.release import COMMIT, ROOT, Release

GAMES = ("atwar", "domination", "kale")
STEPS_PER_RUN = 5_000
COPIES = 20_000


def speed(key, seed):
    """Play whole matches for at least `STEPS_PER_RUN` steps. Return the steps and the seconds."""
    rng, steps, began = Random(seed), 0, process_time()
    while steps < STEPS_PER_RUN:
        match = start(key, rng.getrandbits(32))
        while not match.result:
            match.act(match.to_move, rng.choice(match.legal()))
        steps += match.step
    return steps, process_time() - began


def copy_seconds(key):
    rng, match = Random(0), start(key, 0)
    for _ in range(20):
        match.act(match.to_move, rng.choice(match.legal()))
    began = process_time()
    for _ in range(COPIES):
        match.copy(rng)
    return (process_time() - began) / COPIES


def work():
    for line in sys.stdin:
        job, *arguments = json.loads(line)
        print(json.dumps({"speed": speed, "digest": digest}[job](*arguments)), flush=True)


@contextmanager
def worker(variables):
    """Yield a function that runs a job in a process with these variables."""
    with subprocess.Popen(
        [sys.executable, "-m", "tests.bench.self_play", "--work"],
        cwd=ROOT,
        env=os.environ | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def run(*job):
            print(json.dumps(job), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


def compare(key, old, new, runs):
    for seed in range(10):
        if old("digest", key, seed) != new("digest", key, seed):
            sys.exit(f"{key} plays seed {seed} differently from {COMMIT}.")
    pairs = [(old("speed", key, seed), new("speed", key, seed)) for seed in range(runs)]
    before, now = (
        sum(steps for steps, _ in side) / sum(seconds for _, seconds in side)
        for side in zip(*pairs, strict=True)
    )
    ratios = [was / seconds for (_, was), (_, seconds) in pairs]
    print(
        f"{key:<11} {before:7,.0f} -> {now:7,.0f} steps a CPU-second: {now / before:.2f}x "
        f"(runs {min(ratios):.2f} to {max(ratios):.2f}, median {median(ratios):.2f}). "
        f"A copy takes {copy_seconds(key) * 1e6:.0f} µs."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--work", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        work()
        return
    with (
        tempfile.TemporaryDirectory() as folder,
        worker(Release(Path(folder) / "release").variables) as old,
        worker({}) as new,
    ):
        for key in arguments.games:
            compare(key, old, new, arguments.runs)


if __name__ == "__main__":
    main()
