"""Watches a world with the release's own code: python multiverse_viewer.py INVITE ROOM

It loads every view and narrates every event as the release's window does, until the world ends.
"""

import json
import sys

import trio

import playhall
from playhall.games.multiverse import Multiverse
from playhall_client.games.multiverse import LOOK
from playhall_client.look import Cast


async def watch(invite, code):
    async with playhall.connect(invite, name="Old") as hall:
        room, types = await hall.watch(code), set()
        print("watching", flush=True)
        async for update in room.updates():
            Multiverse().load(update.view)
            LOOK.lines(update, Cast(room.info.match.names))
            types.update(event["type"] for event in update.events)
        verdict = await room.verify()
        return {"types": sorted(types), "verdict": verdict.status, "client": playhall.__file__}


if __name__ == "__main__":
    print(json.dumps(trio.run(watch, *sys.argv[1:])))
