"""What `playhall bot` tells a user's bot."""

from contextlib import nullcontext
from types import SimpleNamespace

import trio

from playhall_client.cli.bot_runner import BotRunner
from tests.support.halls import open_hall


async def test_a_bot_hears_the_steps_that_were_played_before_it_began_to_listen(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("domination", ["me", "open"], seed=1)
        rooms, heard = [room, await bo.join(room.code)], []
        await room.next_match()
        room, theirs = rooms if room.legal else reversed(rooms)
        while room.legal:
            await room.act(room.legal[0])
        await trio.sleep(1)
        events = [event for step in (await room.replay()).steps for event in step.events]

        async def choose(update, told, seed):
            heard.extend(told)
            await theirs.resign()
            return update.legal[0]

        bot = SimpleNamespace(playing=lambda _: nullcontext(), choose=choose)
        await BotRunner(bot, "normal")._play(theirs)
    assert (theirs.step > 2, heard) == (True, events)
