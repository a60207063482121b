"""The opening position."""

from playhall.dice import Stream
from playhall.games.atwar.model import Tile
from playhall.games.atwar.world import TERRITORIES

ARMIES = 48
MOST_ON_A_TILE = 5


def deal(seats: int, draws: Stream) -> dict[str, Tile]:
    """Random territories with 1 to 5 armies each. Later seats get more, since they move later."""
    armies = _shares(ARMIES, seats)
    armies[0] -= 1
    armies[-1] += 1
    deck = draws.shuffled(list(TERRITORIES))
    dealt: dict[str, Tile] = {}
    for seat, count in enumerate(_shares(len(TERRITORIES), seats)):
        hand = {deck.pop(): Tile(seat, 1) for _ in range(count)}
        for _ in range(armies[seat] - count):
            draws.choice([t for t in hand.values() if t.armies < MOST_ON_A_TILE]).armies += 1
        dealt |= hand
    return {code: dealt[code] for code in TERRITORIES}


def _shares(total: int, seats: int) -> list[int]:
    """As even as can be, with what is left over going to the last seats."""
    return [(total + seat) // seats for seat in range(seats)]
