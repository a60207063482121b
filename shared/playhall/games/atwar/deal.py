"""Deals the territories and armies at the start of a match."""

from playhall.dice import Stream
from playhall.games.atwar.model import Tile
from playhall.games.atwar.world import TERRITORIES

STARTING_ARMIES = 48
"""The armies that are shared among all the seats."""
MAX_ARMIES_DEALT = 5
"""The most armies that a territory can start with."""
OCEANIA_PRICE = {2: 3, 3: 8, 4: 6, 5: 5, 6: 4}
"""The armies that a fair deal moves from Oceania's owner to the others, by the number of seats."""


def deal(seats: int, draws: Stream, *, fair: bool = False) -> dict[str, Tile]:
    """Deal random territories, with 1 to 5 armies on each.

    Later seats get more, to make up for moving later. Oceania is a whole continent that pays from
    the first turn, so in a `fair` deal its owner gets fewer armies.
    """
    deck = draws.shuffled(list(TERRITORIES))
    hands = [
        {deck.pop(): Tile(seat, 1) for _ in range(count)}
        for seat, count in enumerate(_split_evenly(len(TERRITORIES), seats))
    ]
    dealt = {code: tile for hand in hands for code, tile in hand.items()}
    armies = _split_evenly(STARTING_ARMIES, seats)
    armies[0] -= 1
    armies[-1] += 1
    if fair:
        changes = _split_evenly(OCEANIA_PRICE[seats], seats - 1)
        changes.insert(dealt["OCA"].owner, -OCEANIA_PRICE[seats])
        armies = [count + change for count, change in zip(armies, changes, strict=True)]
    for hand, count in zip(hands, armies, strict=True):
        for _ in range(count - len(hand)):
            not_full = [tile for tile in hand.values() if tile.armies < MAX_ARMIES_DEALT]
            draws.choice(not_full).armies += 1
    return {code: dealt[code] for code in TERRITORIES}


def _split_evenly(total: int, seats: int) -> list[int]:
    """Split the total as evenly as possible, and give the remainder to the last seats."""
    return [(total + seat) // seats for seat in range(seats)]
