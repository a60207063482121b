"""The board as `hard` thinks of it.

Moves are unlimited and the phases go round, so all the spare armies of a connected region are one
force, wherever in it they stand.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple, Self

from playhall.games.atwar import combat
from playhall.games.atwar.model import State
from playhall.games.atwar.world import NEIGHBOURS

LARGEST_FIGHT = 40
"""Larger ones are judged as if scaled down to this."""


class Position(NamedTuple):
    seat: int
    rivals: tuple[int, ...]
    """In the order in which they will move."""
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
        return sum(map(self.armies.__getitem__, region)) - len(region)


class Fight(NamedTuple):
    """What comes of rolling to the end."""

    chance: float
    survivors: float
    """Of the force, after a conquest. This and `defenders` are each multiplied by its chance."""
    defenders: float


@lru_cache(1 << 12)
def regions(owned: tuple[str, ...]) -> list[tuple[str, ...]]:
    found: list[tuple[str, ...]] = []
    for code in owned:
        if not any(code in region for region in found):
            found.append(tuple(steps_from([code], owned)))
    return found


def steps_from(starts: Iterable[str], within: Collection[str]) -> dict[str, int]:
    """How far each territory that can be reached is, the nearest first."""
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
