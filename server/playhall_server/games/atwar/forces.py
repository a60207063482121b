"""The model of the board that `hard` plans with.

A turn has unlimited moves and its phases repeat, so all the spare armies of a connected region
count as one force, wherever in the region they stand.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from playhall.games.atwar import combat
from playhall.games.atwar.model import State
from playhall.games.atwar.world import NEIGHBOURS

LARGEST_FIGHT = 40
"""A fight with more armies than this on one side is estimated by scaling it down."""


class Position(NamedTuple):
    seat: int
    rivals: tuple[int, ...]
    """The other seats that are still playing, in the order in which they will move."""
    owners: dict[str, int]
    armies: dict[str, int]

    @classmethod
    def of(cls, state: State, seat: int) -> Self:
        rivals = sorted(set(state.contenders()) - {seat}, key=lambda n: (n - seat) % state.seats)
        owners = {code: tile.owner for code, tile in state.tiles.items()}
        return cls(seat, tuple(rivals), owners, {c: t.armies for c, t in state.tiles.items()})

    def owned(self, seat: int) -> tuple[str, ...]:
        return tuple(code for code, owner in self.owners.items() if owner == seat)

    def force(self, region: Collection[str]) -> int:
        """Return a region's spare armies: all but one on each territory."""
        return sum(map(self.armies.__getitem__, region)) - len(region)


class Fight(NamedTuple):
    """The expected result of attacking until one side has no armies left."""

    chance: float
    """The probability of a conquest."""
    survivors: float
    """The attackers left after a conquest, multiplied by the chance of a conquest."""
    defenders: float
    """The defenders left after a failed attack, multiplied by the chance of failure."""


@lru_cache(1 << 12)
def regions(owned: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Split a set of territories into connected regions."""
    found: list[tuple[str, ...]] = []
    for code in owned:
        if not any(code in region for region in found):
            found.append(tuple(steps_from([code], owned)))
    return found


def steps_from(starts: Iterable[str], within: Collection[str]) -> dict[str, int]:
    """Return the distance to each territory that can be reached, the nearest first."""
    steps = dict.fromkeys(starts, 0)
    for code in (queue := list(steps)):
        for other in NEIGHBOURS[code]:
            if other in within and other not in steps:
                steps[other] = steps[code] + 1
                queue.append(other)
    return steps


@lru_cache(1 << 12)
def fight(force: int, defenders: int) -> Fight:
    if not (force and defenders):
        return Fight(float(not defenders), force, defenders)
    if (larger := max(force, defenders)) > LARGEST_FIGHT:
        scale = larger / LARGEST_FIGHT
        small = fight(max(int(force / scale), 1), max(int(defenders / scale), 1))
        return Fight(small.chance, small.survivors * scale, small.defenders * scale)
    rolls = combat.roll_odds(*combat.dice_counts(force + 1, defenders)).items()
    later = [
        [float(odds) * part for part in fight(force - lost.attacker, defenders - lost.defender)]
        for lost, odds in rolls
    ]
    return Fight(*map(sum, zip(*later, strict=True)))
