"""Kills a server again and again while rooms play: python -m tests.bench.crash_run [KILLS] [ROOMS]

Each room's client holds every finished match against all that it was shown and all that it was
told had been played. `tests/e2e/test_crashes.py` runs a short one.
"""

import contextlib
import itertools
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import trio

from playhall import Refused, Unreachable, connect
from playhall.catalog import games
from playhall_server.bots.registry import BotRegistry
from tests.support.processes import Served

SETTINGS = {
    "PLAYHALL_BOT_DELAY": 0.01,
    "PLAYHALL_STAND_IN_AFTER": 3600,
    "PLAYHALL_EXHIBITIONS": "false",
}
MOST_TICKS_TAKEN_BACK = 40


async def follow_frames(frames, tally):
    latest = 0
    async for frame in frames:
        tally["ticks taken back, at most"] = max(
            tally["ticks taken back, at most"], latest - frame.tick
        )
        latest = frame.tick


async def play_one(room, tally, rng, pause):
    choose, played = BotRegistry().fallback(games()[room.game]), 0
    async with trio.open_nursery() as nursery:
        nursery.start_soon(follow_frames, room.frames(), tally)
        async for view in room.turns():
            await room.act(choose(view, room.legal, rng))
            played += 1
            await trio.sleep(rng.uniform(0, pause()))
    verdict, replay = await room.verify(), await room.replay()
    assert verdict.sound, verdict
    assert played == sum(step.seat in room.mine for step in replay.steps), "an action was doubled"
    tally.update({"matches": 1, "steps": len(replay.steps) - 1, "actions": played})


async def check_rating(hall, room, changes, tally):
    """Each rated match has moved the rating on from where the last one left it, once."""
    if room.info.match.rated:
        changes.append((await room.rating_changes())[0])
        (own,) = (rung for rung in await hall.leaderboard(room.game) if rung.player == hall.player)
        assert (own.played, own.rating) == (len(changes), changes[-1].after)
        assert changes[-1].before == (changes[-2].after if changes[1:] else 1000)
        tally["rated"] += 1


async def stored(request):
    """False if a fault came in its way."""
    try:
        await request
    except (Unreachable, Refused) as error:
        assert error.code in ("link_dropped", "storage"), error
        return False
    return True


async def keep_a_room(invite, game, tally, done, pause=0.02, *, task_status):
    """Until it is `done`, the player waits up to `pause` seconds after each move."""
    rng = random.Random(game.key)
    async with connect(invite, name="Player") as hall:
        seats = ["me", "normal", "normal"][: game.default_seats]
        options = {"limit": True} if seats else {}
        room = await hall.create(game.key, seats, options, clock=0)
        await room.pace(speed=4)
        task_status.started(room)
        changes = []
        while True:
            await play_one(room, tally, rng, lambda: 0 if done.is_set() else pause)
            await check_rating(hall, room, changes, tally)
            if done.is_set():
                return
            while room.result:  # Unlike an action, a start is not sent again by itself.
                if not await stored(room.start()):
                    await trio.sleep(0.1)
                with contextlib.suppress(Unreachable):
                    await hall.rooms()


async def crash_run(folder, kills, rooms, keys, seed=0):
    rng, tally, done = random.Random(seed), Counter(), trio.Event()
    served = Served(folder, [], SETTINGS)
    try:
        async with trio.open_nursery() as nursery:
            for key in itertools.islice(itertools.cycle(keys), rooms):
                await nursery.start(keep_a_room, served.invite, games()[key], tally, done)
            for _ in range(kills):
                await trio.sleep(rng.uniform(0.4, 2.0))
                served.process.kill()
                assert "Traceback" not in served.stop()
                served = await trio.to_thread.run_sync(
                    Served, folder, ["--port", str(served.port)], SETTINGS
                )
                tally["kills"] += 1
            done.set()
    finally:
        log = served.stop()
    assert "Traceback" not in log, log
    assert tally["ticks taken back, at most"] <= MOST_TICKS_TAKEN_BACK, tally
    return tally


if __name__ == "__main__":
    kills, rooms = (*map(int, sys.argv[1:]), *(100, 20)[len(sys.argv) - 1 :])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PLAYHALL_HOME"] = scratch
        print(dict(trio.run(crash_run, Path(scratch) / "data", kills, rooms, list(games()))))
