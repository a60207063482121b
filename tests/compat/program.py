"""A user's script, written against the release's public API: python program.py TASK INVITE

The tests run it with the release's client and with today's. It must never be adapted to newer
code. It prints the value of its task as JSON.
"""

import json
import random
import sys

import trio

import playhall

ADA = "a" * 43


async def play(room, moves):
    """Make so many random moves in the room's match, or fewer if it ends."""
    rng = random.Random(0)
    async for _ in room.turns():
        await room.act(rng.choice(room.legal))
        if not (moves := moves - 1):
            return


async def resign_all(*rooms):
    for room in rooms:
        for seat in room.mine:
            if room.result is None:
                await room.resign(seat)
    async for _ in rooms[0].updates():
        pass


async def duel(ada, bo, cy, game):
    """Two people play a few moves while a third watches. One resigns, and both check the dice."""
    first = await ada.create(game, ["me", "open"])
    watched = await cy.watch(first.code)
    second = await bo.join(first.code)
    await first.next_match()
    await watched.next_match()
    rng = random.Random(0)
    for number in range(8):  # The last legal action ends a turn, so both have played by the end.
        mover = first if first.legal else second
        await mover.act(mover.legal[-1] if number == 3 else rng.choice(mover.legal))
        for hall in (ada, bo):
            await hall.ping()
    await first.chat("Görüşürüz")
    await resign_all(second)
    async for _ in watched.updates():
        pass
    await ada.ping()
    return {
        "same view": first.view == second.view == watched.view,
        "winner": watched.result["winner"],
        "verdicts": [(await room.verify()).status for room in (first, second)],
        "gains": [change.gain > 0 for change in await first.rating_changes()],
        "steps": len((await watched.replay()).steps),
        "leader": next(r.name for r in await cy.leaderboard(game) if r.kind == "person"),
    }


async def visit(invite):
    """Use every game, and most of what a hall offers."""
    async with (
        playhall.connect(invite, name="Ada") as ada,
        playhall.connect(invite, name="Bo") as bo,
        playhall.connect(invite, name="Cy") as cy,
    ):
        report = {game: await duel(ada, bo, cy, game) for game in ("atwar", "domination", "kale")}

        against_a_bot = await cy.create("kale", ["me", "hard"], seed=1)
        await play(against_a_bot, 12)
        report["a bot moved"] = any(s.seat == 1 for s in (await against_a_bot.replay()).steps)

        frames = (await bo.create("nations")).frames()
        report["poses move"] = len({(await anext(frames)).data for _ in range(40)}) > 1

        world = await bo.create("multiverse", password="secret")
        await world.act({"type": "battle"})
        report["world"] = (await cy.watch(world.code, "secret")).step > 0

        waiting = await ada.quick_play("domination")
        report["quick play"] = (await cy.quick_play("domination")).code == waiting.code
        try:
            await ada.join("QQQQQ")
        except playhall.Refused as refusal:
            report["refusal"] = refusal.code
        await ada.chat("Hello")
        report["people"] = sorted(person.name for person in (await cy.lobby()).people)
        report["history"] = sorted(past.game for past in await cy.history())
        return report


async def describe(hall, rooms):
    return {
        "rooms": {
            room.code: {
                "game": room.game,
                "step": room.step,
                "view": room.view,
                "seats": [(seat.name, seat.level, seat.wins) for seat in room.seats],
                "options": room.info.options,
                "settings": [room.info.private, room.info.paused, room.info.speed, room.info.clock],
            }
            for room in rooms
        },
        "history": [past.match for past in await hall.history()],
        "ladder": sorted((r.name, r.rating, r.played) for r in await hall.leaderboard("kale")),
    }


async def begin(invite):
    """Finish a rated match, and leave one of every game in progress."""
    async with playhall.connect(invite, name="Ada", token=ADA) as hall:
        rematch = await hall.create("kale", ["me", "easy"], {"pitch": "night"}, clock=77)
        await rematch.resign()
        await rematch.start()
        await play(rematch, 2)
        private = await hall.create("atwar", ["me", "me", "normal"], password="secret")
        await play(private, 12)
        hot_seat = await hall.create("domination", ["me", "me"])
        await play(hot_seat, 5)
        world = await hall.create("multiverse")
        await world.act({"type": "battle"})
        football = await hall.create("nations")
        await anext(football.updates())
        rooms = [rematch, private, hot_seat, world, football]
        for room in rooms:
            await room.pace(paused=True, speed=2)
            await room.chat(f"Back soon to {room.game}")
        await hall.chat("In the lobby")
        return await describe(hall, rooms)


if __name__ == "__main__":
    report = trio.run({"visit": visit, "begin": begin}[sys.argv[1]], sys.argv[2])
    print(json.dumps({"client": playhall.__file__, "report": report}))
