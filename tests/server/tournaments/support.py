"""A hall of toy games, whose background matches are played in the test's own process."""

from playhall_server.bots.registry import BotRegistry
from tests.server.test_storage import running
from tests.support.halls import open_hall
from tests.support.toys import TOURNAMENT_BOTS, TOURNAMENT_TOYS


def toy_hall(folder=None, **settings):
    toys = {"games": TOURNAMENT_TOYS, "bot_registry": BotRegistry(TOURNAMENT_BOTS)} | settings
    return running(folder, **toys) if folder else open_hall(**toys)


async def entered(hall, code, password=None):
    tournament = await hall.tournament(code, password)
    await tournament.enter()
    return tournament


async def pick(room, number):
    async for _ in room.turns():
        await room.act({"type": "pick", "number": number})


async def play_through(tournament, number):
    """Name this number in every match, to the end of the tournament."""
    async for room in tournament.rooms():
        await pick(room, number)


async def until(tournament, condition):
    while not condition(tournament.info):
        await tournament.changed()


def order(tournament):
    return [(row["name"], row["rank"]) for row in tournament.standings]
