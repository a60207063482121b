"""Estimates every seat's chance of winning, at any moment of a turn.

It measures each seat much as `hard` measures itself. The mover can still rearrange their armies for
nothing, so placing a troop within a region, moving one, or changing the phase changes no chance.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import log, sqrt

from playhall_server.games.atwar.board import Board, Region
from playhall_server.games.atwar.evaluation import TURNS_OF_INCOME
from playhall_server.games.atwar.forces import fight
from playhall_server.games.atwar.hard import BONUS_GUARD
from playhall_server.games.evaluation import EVALUATOR_FILE_NAME, Contenders, read_weights, shares

FEATURES = (
    "strength", "armies", "territories", "income", "progress", "spare", "main_force",
    "territories_at_risk", "bonus_at_risk", "waiting", "moving_force", "land", "attacks_to_come",
)  # fmt: skip
"""Each is defined so that more is better, and no weight is negative. So no gift can do harm."""
LAST_ROUNDS = (0, 2, 7)
"""Up to each of these numbers of rounds before the limit, there is a stage of its own."""
WEIGHTS = read_weights(__file__, EVALUATOR_FILE_NAME)
"""A set for each stage: two contenders, three, more, and then those of `LAST_ROUNDS`."""


@lru_cache(1 << 13)
def chances(board: Board) -> Sequence[float]:
    if not board.over:
        return shares(WEIGHTS[stage(board)], features(board))
    sizes = {seat: (board.owners.count(seat), _armies(board, seat)) for seat in board.order}
    leaders = [seat for seat in sizes if sizes[seat] == max(sizes.values())]
    return [float(leaders == [seat]) for seat in range(board.seats)]


def stage(board: Board) -> int:
    for number, rounds in enumerate(LAST_ROUNDS, start=3):
        if board.rounds_left is not None and board.rounds_left <= rounds:
            return number
    return min(len(board.order) - 2, 2)


def features(board: Board) -> Contenders:
    """Return each contender's values of `FEATURES`.

    Most counts are divided by the square root of all the armies, since those grow in a long match.
    """
    (regions, holdings), mover = board.layout, board.seat
    forces = [board.force(region) for region in regions]
    attackers = _attackers(board, forces)
    scale = 1 / sqrt(sum(board.armies) + board.troops)
    found: list[Sequence[float] | None] = [None] * board.seats
    for place, seat in enumerate(board.order):
        own = [number for number, region in enumerate(regions) if region.seat == seat]
        main, troops = max(own, key=forces.__getitem__), 0 if place else board.troops
        land = spare = 0
        at_risk = bonus_at_risk = 0.0
        for number in own:
            region, force = regions[number], forces[number] + troops * (number == main)
            land, spare = land + len(region.tiles), spare + force
            threats = _threats(region, attackers)
            if seat == mover:
                guards = _shared(force, region, threats)
            else:
                guards = [board.armies[front.tile] for front in region.fronts]
            for front, threat, guard in zip(region.fronts, threats, guards, strict=True):
                risk = fight(threat, guard).chance
                at_risk, bonus_at_risk = at_risk + risk, bonus_at_risk + risk * front.bonus
        income, progress, _ = holdings[seat]
        # Troops count a little more with each turn that brings them nearer.
        coming = income * (1 - waiting) if (waiting := place / len(board.order)) else 0
        armies, moves_again = spare + land + coming, board.rounds_left != 0 or seat >= mover
        found[seat] = (
            log(armies + TURNS_OF_INCOME * income), log(armies), land * scale, income * scale,
            progress * scale, (spare + coming) * scale, (forces[main] + troops + coming) * scale,
            -at_risk * scale, -bonus_at_risk * scale, -waiting, spare * scale * (not place),
            land, moves_again * sqrt(spare + (income if place else 0)),
        )  # fmt: skip
    return found


def _attackers(board: Board, forces: Sequence[int]) -> list[int]:
    """Return the most armies with which each region can make its next attack."""
    (regions, holdings), mover = board.layout, board.seat
    return [
        force + (board.troops if region.seat == mover else holdings[region.seat].income)
        for region, force in zip(regions, forces, strict=True)
    ]


def _threats(region: Region, attackers: Sequence[int]) -> list[int]:
    return [max(map(attackers.__getitem__, front.rivals)) for front in region.fronts]


def _shared(force: int, region: Region, threats: Sequence[int]) -> list[int]:
    """Return the armies on each front, if a force is shared by threat and bonus as `hard` does."""
    if not force or len(threats) == 1:
        return [force + 1] * len(threats)
    needs = [
        threat * (1 + BONUS_GUARD * front.bonus)
        for threat, front in zip(threats, region.fronts, strict=True)
    ]
    guards, armies, need_left = [0] * len(needs), force + len(needs), sum(needs)
    for front in sorted(range(len(needs)), key=needs.__getitem__):
        guards[front] = max(round(armies * needs[front] / need_left), 1)
        armies, need_left = armies - guards[front], need_left - needs[front]
    return guards


def _armies(board: Board, seat: int) -> int:
    return sum(n for owner, n in zip(board.owners, board.armies, strict=True) if owner == seat)
