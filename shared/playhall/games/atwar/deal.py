"""Deals the territories and armies at the start of a match."""

from playhall.dice import Stream
from playhall.games.atwar.model import Tile
from playhall.games.atwar.world import TERRITORIES

STARTING_ARMIES = 48
"""The armies that are shared among all the seats."""
MAX_ARMIES_DEALT = 5
"""The most armies that a territory can start with."""


def deal(seats: int, draws: Stream) -> dict[str, Tile]:
    """Deal random territories, with 1 to 5 armies on each.

    Later seats get more, to make up for moving later.
    """
    armies = _split_evenly(STARTING_ARMIES, seats)
    armies[0] -= 1
    armies[-1] += 1
    deck = draws.shuffled(list(TERRITORIES))
    dealt: dict[str, Tile] = {}
    for seat, count in enumerate(_split_evenly(len(TERRITORIES), seats)):
        hand = {deck.pop(): Tile(seat, 1) for _ in range(count)}
        for _ in range(armies[seat] - count):
            not_full = [tile for tile in hand.values() if tile.armies < MAX_ARMIES_DEALT]
            draws.choice(not_full).armies += 1
        dealt |= hand
    return {code: dealt[code] for code in TERRITORIES}


def _split_evenly(total: int, seats: int) -> list[int]:
    """Split the total as evenly as possible, and give the remainder to the last seats."""
    return [(total + seat) // seats for seat in range(seats)]
