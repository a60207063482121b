"""Measures the cost of the `hard` bots: python -m tests.bench.hard_bots

It first measures the CPU time of a decision. It then starts a server on loopback, and measures how
late a football room's frames arrive while 20 rooms of `hard` bots play, at their usual pace and
with no delay.
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import fmean

import trio

from playhall import Match, connect
from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.protocol.limits import FRAME_SECONDS
from playhall_server.admin.local_client import ask
from playhall_server.bots.registry import BotRegistry, decide
from tests.bench.measures import percentile
from tests.support.processes import Served

GAMES = ("atwar", "domination", "kale")
MATCHES, ROOMS, SECONDS = 50, 20, 60


def decision_times(key):
    game, registry = find_game(key), BotRegistry()
    for seed in range(MATCHES):
        options, seats = game.parse_options({}, "quick"), game.default_seats
        match = Match.start(game, options, seats, key_from_seed(seed))
        while (seat := match.to_move) is not None:
            level, started = "hard" if seat == seed % seats else "normal", time.process_time()
            action = decide(registry.find(game, level), match)
            if level == "hard":
                yield time.process_time() - started
            match.act(seat, action)


async def lateness(invite):
    """Return how late each frame reaches a client, relative to the least delayed frame."""
    offsets = []
    async with connect(invite, name="Bots") as owner, connect(invite, name="Fan") as fan:
        for number in range(ROOMS):
            game = find_game(GAMES[number % len(GAMES)])
            await owner.create(game.key, ["hard"] * game.default_seats, repeat=True)
        with trio.move_on_after(SECONDS):
            async for frame in (await fan.create("nations")).frames():
                offsets.append(trio.current_time() - frame.number * FRAME_SECONDS)
    return [offset - min(offsets) for offset in offsets]


def main():
    for key in GAMES:
        times = list(decision_times(key))
        print(f"{key}: {1000 * fmean(times):.1f} ms a decision, {1000 * max(times):.0f} at most")
    for delay in (0.9, 0):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PLAYHALL_HOME"], data = folder, Path(folder, "data")
            settings = {"PLAYHALL_BOT_DELAY": delay, "PLAYHALL_ROOMS_PER_PLAYER": ROOMS}
            served = Served(data, [], settings)
            try:
                late, steps = trio.run(lateness, served.invite), ask(data, "status")["steps"]
            finally:
                served.stop()
        p50, p99, worst = (1000 * percentile(late, share) for share in (0.5, 0.99, 1))
        print(
            f"bot_delay {delay}: {steps / SECONDS:.0f} steps a second; frames late by "
            f"{p50:.1f} ms at p50, {p99:.1f} at p99, {worst:.1f} at most"
        )


if __name__ == "__main__":
    main()
