"""A client that plays one match after another in a room, through any fault of the server.

It checks every finished match against the updates that it received and the actions that the server
acknowledged.
"""

import contextlib
import random

import trio

from playhall import Refused, Unreachable, connect
from playhall.catalog import games
from playhall_server.bots.registry import BotRegistry

SETTINGS = {
    "PLAYHALL_BOT_DELAY": 0.01,
    "PLAYHALL_STAND_IN_AFTER": 3600,
    "PLAYHALL_EXHIBITIONS": "false",
}
MAX_TICKS_ROLLED_BACK = 40


async def follow_frames(frames, counts):
    latest = 0
    async for frame in frames:
        counts["ticks taken back, at most"] = max(
            counts["ticks taken back, at most"], latest - frame.tick
        )
        latest = frame.tick


async def play_one(room, counts, rng, pause, refusals):
    choose, played = BotRegistry().fallback(games()[room.game]), 0
    async with trio.open_nursery() as nursery:
        nursery.start_soon(follow_frames, room.frames(), counts)
        async for view in room.turns():
            if await succeeds(room.act(choose(view, room.legal, rng)), refusals):
                played += 1
            else:
                await trio.sleep(0.1)
            await trio.sleep(rng.uniform(0, pause()))
    verdict, replay = await room.verify(), await room.replay()
    assert verdict.sound, verdict
    assert played == sum(step.seat in room.mine for step in replay.steps), "an action was doubled"
    counts.update({"matches": 1, "steps": len(replay.steps) - 1, "actions": played})


async def check_rating(hall, room, changes, counts):
    """Check that each rated match changed the rating exactly once, starting from the last one."""
    if room.info.match.rated:
        changes.append((await room.rating_changes())[0])
        (own,) = (row for row in await hall.leaderboard(room.game) if row.player == hall.player)
        assert (own.played, own.rating) == (len(changes), changes[-1].after)
        assert changes[-1].before == (changes[-2].after if changes[1:] else 1000)
        counts["rated"] += 1


async def succeeds(request, codes=("link_dropped", "storage")):
    """Await a request, and return false if it failed because of an injected fault."""
    try:
        await request
    except (Unreachable, Refused) as error:
        assert error.code in codes, error
        return False
    return True


async def play_in_room(invite, game, counts, done, pause=0.02, *, refusals=(), task_status):
    """Play matches in one room until `done` is set, with up to `pause` seconds after each move.

    An action may be refused only with one of the codes in `refusals`.
    """
    rng = random.Random(game.key)
    async with connect(invite, name="Player") as hall:
        seats = ["me", "normal", "normal"][: game.default_seats]
        options = {"limit": True} if seats else {}
        room = await hall.create(game.key, seats, options, clock=0)
        await room.pace(speed=4)
        task_status.started(room)
        changes = []
        while True:
            await play_one(room, counts, rng, lambda: 0 if done.is_set() else pause, refusals)
            await check_rating(hall, room, changes, counts)
            if done.is_set():
                return
            while room.result:  # Unlike an action, a start is not resent automatically.
                # While the store fails, a start waits. A second one could arrive in the new match.
                if room.info.starting or not await succeeds(room.start()):
                    await trio.sleep(0.1)
                with contextlib.suppress(Unreachable):
                    await hall.rooms()
