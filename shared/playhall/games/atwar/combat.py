"""The rules for one roll of the dice, and the exact odds of an attack."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

__all__ = ["conquest_chance", "roll_odds"]


class Losses(NamedTuple):
    """The armies that each side loses in one roll."""

    attacker: int
    defender: int


def dice_counts(source_armies: int, target_armies: int) -> tuple[int, int]:
    """Return how many dice the attacker and the defender roll."""
    return min(3, source_armies - 1), min(2, target_armies)


def losses(attack: Sequence[int], defence: Sequence[int]) -> Losses:
    """Compare the two sides' dice in pairs, from the highest down. The defender wins a tie."""
    pairs = list(zip(sorted(attack, reverse=True), sorted(defence, reverse=True), strict=False))
    won = sum(ours > theirs for ours, theirs in pairs)
    return Losses(attacker=len(pairs) - won, defender=won)


@cache
def roll_odds(attack_dice: int, defence_dice: int) -> dict[Losses, Fraction]:
    """Return the chance of each outcome of one roll, with the attacker's best first."""
    rolls = list(product(range(1, 7), repeat=attack_dice + defence_dice))
    counts = Counter(losses(roll[:attack_dice], roll[attack_dice:]) for roll in rolls)
    return {outcome: Fraction(counts[outcome], len(rolls)) for outcome in sorted(counts)}


def conquest_chance(source_armies: int, target_armies: int) -> float:
    """Return the chance of taking the target by attacking for as long as the rules allow."""
    # chances[a][d] is the answer for `a` armies against `d`. One army cannot attack.
    chances = [[1.0] + [0.0] * target_armies for _ in range(source_armies + 1)]
    for a, d in product(range(2, source_armies + 1), range(1, target_armies + 1)):
        for lost, chance in _float_odds(*dice_counts(a, d)):
            chances[a][d] += chance * chances[a - lost.attacker][d - lost.defender]
    return chances[source_armies][target_armies]


@cache
def _float_odds(attack_dice: int, defence_dice: int) -> list[tuple[Losses, float]]:
    return [(lost, float(chance)) for lost, chance in roll_odds(attack_dice, defence_dice).items()]
