"""Measures what 2,000 abandoned rooms leave behind: python -m tests.bench.churn

It starts its own server on loopback, whose empty rooms expire after a second.
"""

import os
import tempfile
from pathlib import Path

import trio

from playhall import connect
from playhall.catalog import games
from playhall_server.admin.local_client import ask
from tests.bench.measures import descriptors, megabytes
from tests.support.processes import Served

ROOMS, AT_ONCE, WARM_UP = 2000, 10, 20


async def abandon(invite, number):
    """Create a room and abandon it.

    `number` selects the game, whether the room waits for players, whether it has a password, and
    whether the player leaves or just disconnects.
    """
    game = list(games().values())[number % len(games())]
    seats = ["me", *["open" if number % 4 == 0 else "normal"] * 5][: game.default_seats]
    async with connect(invite, name=f"Player {number}") as hall:
        room = await hall.create(game.key, seats, password="secret" if number % 19 == 0 else None)
        await room.chat("Hello")
        if room.legal:
            await room.act(room.legal[0])
        if number % 3 == 0:
            await room.leave()


async def churn(served, data, rooms):
    numbers = iter(range(rooms))

    async def visitor():
        for number in numbers:
            await abandon(served.invite, number)

    async with trio.open_nursery() as nursery:
        for _ in range(AT_ONCE):
            nursery.start_soon(visitor)
    with trio.fail_after(60):
        while ask(data, "status")["rooms"]:
            await trio.sleep(1)
    await trio.sleep(12)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYHALL_HOME"], data = folder, Path(folder, "data")
        expiry = {"PLAYHALL_ABANDON_AFTER": 1, "PLAYHALL_REST_FOR": 1}
        served = Served(data, [], {"PLAYHALL_EXHIBITIONS": "false", **expiry})
        print("After rooms   In memory   Descriptors      MB   Peak MB")
        try:
            made, pid = 0, served.process.pid
            for rooms in (0, WARM_UP, ROOMS, ROOMS):
                trio.run(churn, served, data, rooms)
                made += rooms
                print(
                    f"{made:11}{ask(data, 'status')['rooms_in_memory']:12}{descriptors(pid):14}"
                    f"{megabytes(pid):8.1f}{megabytes(pid, 'VmHWM'):10.1f}",
                    flush=True,
                )
        finally:
            served.stop()


if __name__ == "__main__":
    main()
