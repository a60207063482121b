"""Estimates the chance of winning for a seat that ends its turn in a given position."""

from functools import lru_cache
from math import log, prod, sqrt
from typing import NamedTuple

from playhall.games.atwar.world import CONTINENTS, NEIGHBOURS, continents_held, income
from playhall_server.games.atwar.forces import Position, fight, regions
from playhall_server.games.evaluation import chance, read_weights

WEIGHTS = read_weights(__file__)
"""Two sets of weights: one for a single rival, and one for several."""
TURNS_OF_INCOME = 2
"""A seat's strength is its armies plus this many turns of income."""

FEATURES = (
    "constant", "strength", "rivals_strength", "leaders_strength", "next_strength",
    "territories", "income", "progress", "borders", "spare", "main_force",
    "rivals_income", "leaders_income", "rivals_progress", "rivals_spare",
    "territories_at_risk", "bonus_at_risk", "armies_at_risk",
)  # fmt: skip


class Holding(NamedTuple):
    """The features that depend only on which territories a seat owns."""

    income: int
    progress: float
    """The sum of its partly held continents' bonuses, each halved per missing territory."""
    borders: tuple[str, ...]


def win_chance(position: Position) -> float:
    if not (rivals := [seat for seat in position.rivals if seat in position.owners.values()]):
        return 1.0
    return chance(WEIGHTS[len(rivals) > 1], features(position))


def features(position: Position) -> tuple[float, ...]:
    """Return the values of `FEATURES`.

    Counts are divided by the square root of all the armies on the map, since armies grow as a match
    goes on.
    """
    owned, scale = position.owned(position.seat), 1 / sqrt(sum(position.armies.values()))
    theirs = list(filter(None, map(position.owned, position.rivals)))
    ours, rivals = holding(owned), [holding(codes) for codes in theirs]
    strengths = [_strength(position, codes) for codes in theirs]
    risks, armies_at_risk = _risks(position, owned)
    bonus_at_risk = sum(
        continent.bonus * (1 - prod(1 - risks.get(code, 0) for code in continent.territories))
        for continent in continents_held(owned)
    )
    counts = (
        len(owned), ours.income, ours.progress, len(ours.borders), position.force(owned),
        max(map(position.force, regions(owned))),
        sum(rival.income for rival in rivals), max(rival.income for rival in rivals),
        sum(rival.progress for rival in rivals), sum(map(position.force, theirs)),
        sum(risks.values()), bonus_at_risk, armies_at_risk,
    )  # fmt: skip
    logs = map(log, (_strength(position, owned), sum(strengths), max(strengths), strengths[0]))
    return (1, *logs, *(count * scale for count in counts))


@lru_cache(1 << 12)
def holding(owned: tuple[str, ...]) -> Holding:
    lacking = [sum(code not in owned for code in each.territories) for each in CONTINENTS]
    progress = sum(
        continent.bonus / 2**count
        for continent, count in zip(CONTINENTS, lacking, strict=True)
        if 0 < count < len(continent.territories)
    )
    borders = (code for code in owned if any(other not in owned for other in NEIGHBOURS[code]))
    return Holding(income(owned), progress, tuple(borders))


def threat(position: Position, code: str) -> int:
    """Estimate how many armies may attack one of the seat's territories.

    The estimate is the largest hostile stack beside it, plus an allowance for reinforcements.
    """
    hostile = (other for other in NEIGHBOURS[code] if position.owners[other] in position.rivals)
    return max((position.armies[other] + 1 for other in hostile), default=0)


def _strength(position: Position, owned: tuple[str, ...]) -> float:
    return position.force(owned) + len(owned) + TURNS_OF_INCOME * holding(owned).income


def _risks(position: Position, owned: tuple[str, ...]) -> tuple[dict[str, float], float]:
    """Return the chance of losing each border territory, and the expected loss of armies.

    Each region's force is assumed to be shared among its borders in proportion to their threats.
    """
    risks, armies, borders = {}, 0.0, holding(owned).borders
    for region in regions(owned):
        threats = {code: threat(position, code) for code in region if code in borders}
        share = (position.force(region) + len(threats)) / (sum(threats.values()) or 1)
        for code, attackers in threats.items():
            exact = max(attackers * share, 1)
            low, high = (fight(attackers, int(exact) + more).chance for more in (0, 1))
            risks[code] = low + (high - low) * (exact % 1)
            armies += risks[code] * exact
    return risks, armies
