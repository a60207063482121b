"""How two characters stand with each other, and choices that are weighted by it."""

from collections.abc import Mapping
from itertools import combinations
from typing import TypeVar

from playhall.dice import Stream
from playhall.games.multiverse.model import Relationship, World

T = TypeVar("T")
Pair = tuple[str, str]

STRONG_TIE = 60
"""From this level, rivalry is a feud and trust is a bond, whichever of them is the higher."""


def felt(world: World, name: str, other: str) -> Relationship:
    """Return how one character feels about another. It is neutral if a patch has removed it."""
    return world.characters[name].relationships.setdefault(other, Relationship())


def mutual(world: World, pair: Pair) -> Relationship:
    """Return the mean of what two characters feel about each other."""
    one, other = (
        world.characters[a].relationships.get(b) or Relationship() for a, b in (pair, pair[::-1])
    )
    return Relationship(
        trust=(one.trust + other.trust) // 2,
        friendship=(one.friendship + other.friendship) // 2,
        rivalry=(one.rivalry + other.rivalry) // 2,
    )


def living_pairs(world: World) -> dict[Pair, Relationship]:
    return {pair: mutual(world, pair) for pair in combinations(world.living(), 2)}


def is_feud(tie: Relationship) -> bool:
    return tie.rivalry >= STRONG_TIE and tie.rivalry > tie.trust


def is_bond(tie: Relationship) -> bool:
    return tie.trust >= STRONG_TIE and tie.trust >= tie.rivalry


def weighted_choice(weights: Mapping[T, int], draws: Stream) -> T:
    """Return a key, with a chance in proportion to its weight. One weight must be above 0."""
    left = draws.below(sum(weights.values()))
    return next(key for key, weight in weights.items() if (left := left - weight) < 0)
