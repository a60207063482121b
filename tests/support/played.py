"""Short matches between guests, which give a hall something to review and to watch together."""

from random import Random

import trio

from playhall.match import RESIGN


async def play_at_random(halls, game, turns):
    """Have the halls play seeded random moves for some turns. All but the first then resign.

    Return the match's id.
    """
    first = await halls[0].create(game, ["me", *["open"] * (len(halls) - 1)], seed=5, clock=0)
    rooms, rng = [first, *[await hall.join(first.code) for hall in halls[1:]]], Random(5)
    await first.next_match()

    async def all_hear_of(mover):
        while any(not room.update or room.step < mover.step for room in rooms):
            await trio.sleep(0.001)

    await all_hear_of(first)
    while first.update.turn < turns and not first.update.result:
        mover = next(room for room in rooms if room.legal)
        await mover.act(rng.choice([action for action in mover.legal if action != RESIGN]))
        await all_hear_of(mover)
    for seat, room in enumerate(rooms[1:], 1):
        if not first.update.result and seat not in first.update.out:
            await room.resign()
            await all_hear_of(room)
    match = first.info.match.id
    for room in reversed(rooms):
        await room.leave()
    return match
