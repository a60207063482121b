"""Short rated matches between guests, which give a hall its ratings and its history."""

import trio

END_TURN = {"type": "end_turn"}


async def seat(first, second, **terms):
    """Return the rooms of two halls, in a new match of World DOM-ination between them."""
    room = await first.create("domination", ["me", "open"], **terms)
    rooms = [room, await second.join(room.code, terms.get("password"))]
    await room.next_match()
    return rooms


async def end_turn(rooms):
    """End the turn of the seat that is to move, and wait until both rooms have heard of it."""
    mover = next(room for room in rooms if room.legal)
    await mover.act(END_TURN)
    while any(room.step < mover.step for room in rooms):
        await trio.sleep(0.001)


async def duel(first, second, losers=(1,), **terms):
    """Play a match for each of the `losers`, who resigns once both have moved. 0 is `first`."""
    rooms = await seat(first, second, **terms)
    for number, loser in enumerate(losers, 1):
        if number > 1:
            await rooms[0].start()
        while any(not room.update or room.update.match < number for room in rooms):
            await trio.sleep(0.001)
        for _ in rooms:
            await end_turn(rooms)
        await rooms[loser].resign()
    for room in reversed(rooms):
        await room.leave()


async def seat_at_turn(first, second, mover, **terms):
    """Return the rooms of a new match in which it is the turn of `mover`. 0 is `first`."""
    rooms = await seat(first, second, **terms)
    if not rooms[mover].legal:
        await end_turn(rooms)
    return rooms


async def resign_after_a_turn(room):
    """Resign as soon as both sides have moved, so that the match counts."""
    turns = room.turns()
    await anext(turns)
    await room.act(END_TURN)
    if await anext(turns, None):  # With luck, a bot has won by now.
        await room.resign()


async def lose_to_bot(hall, level):
    room = await hall.create("domination", ["me", level], {"fair_start": True})
    await resign_after_a_turn(room)
    await room.leave()


async def win_cup(winner, loser):
    """Play a knockout of two, in which the loser resigns at once."""
    cup = await winner.create_tournament("domination", entrants=["me"])
    entered = await loser.tournament(cup.info.room)
    await entered.enter()
    await cup.start()

    async def sit():
        async for room in cup.rooms():
            async for _ in room.turns():  # Whoever leaves before the end is placed last.
                pass

    async with trio.open_nursery() as nursery:
        nursery.start_soon(sit)
        async for room in entered.rooms():
            await room.resign()
