"""Finds what the rest of a turn is worth to the mover, if they play it well.

A fight is taken on its exact odds, with each side's survivors at their mean. Each region is planned
by itself, so the order in which a player attends to their regions makes no difference.
"""

from functools import lru_cache
from typing import NamedTuple

from playhall_server.games.atwar.board import CODES, TILES, Board, Region
from playhall_server.games.atwar.chances import LAST_ROUNDS, chances
from playhall_server.games.atwar.evaluation import win_chance
from playhall_server.games.atwar.forces import fight
from playhall_server.games.atwar.hard import garrisons

FOLLOWED_UP = 3
"""How many of a region's best first conquests are searched for further ones."""
MOST_CONQUESTS = 3
"""How many conquests a plan looks ahead."""
LEAST_ODDS = 0.2
"""An attack with worse odds than this is never part of a plan."""


class Plan(NamedTuple):
    worth: float
    """The mover's chance of winning the match."""
    targets: tuple[int, ...] = ()
    """The tiles to conquer, in order. With none, the mover guards the fronts and stops."""


def guarded(board: Board) -> Board:
    """Return the board with each of the mover's forces shared among its borders as `hard` would."""
    position = board.position()
    return board.with_armies(
        (TILES[code], armies)
        for region in board.own_regions()
        for code, armies in garrisons(position, tuple(CODES[t] for t in region.tiles), 0).items()
    )


@lru_cache(1 << 12)
def holding_worth(board: Board) -> float:
    """Return the mover's chance if they guard their borders and end the turn.

    It is `hard`'s estimate, which comes from matches between equals. In `chances`, a strong
    position is also a sign of a strong player, so they would overrate an attack. But `hard` does
    not know of the round limit.
    """
    if board.over:
        return chances(board)[board.seat]
    if board.rounds_left is not None and board.rounds_left <= LAST_ROUNDS[1]:
        return chances(guarded(board).ended())[board.seat]
    return win_chance(board.position())


def turn_plan(board: Board) -> Plan:
    """Return the worth of the whole turn, and the attacks of the region that adds most to it.

    Each region's attacks remove their own share of the chance of losing.
    """
    hold = holding_worth(board := board.pooled())
    plans = sorted((region_plan(board, region) for region in board.own_regions()), reverse=True)
    losing, taken = 1 - plans[0].worth, set(plans[0].targets)
    for plan in plans[1:]:
        if plan.targets and taken.isdisjoint(plan.targets):
            losing *= (1 - plan.worth) / max(1 - hold, 1e-9)
            taken.update(plan.targets)
    return Plan(1 - losing, plans[0].targets)


def best_placement(board: Board) -> tuple[Plan, Region]:
    """Return the region that should get the troops, with the plan for the turn after that."""
    regions = board.own_regions() if board.troops else board.own_regions()[:1]
    options = ((turn_plan(reinforced(board, region)), region) for region in regions)
    return max(options, key=lambda option: option[0].worth)


def reinforced(board: Board, region: Region) -> Board:
    tile = region.tiles[0]
    return board.with_armies([(tile, board.armies[tile] + board.troops)])._replace(troops=0)


def region_plan(board: Board, region: Region) -> Plan:
    return _best_plan(board, region, MOST_CONQUESTS, FOLLOWED_UP)


def attack_plan(
    board: Board, region: Region, target: int, reserve: int = 0, conquests: int = MOST_CONQUESTS
) -> Plan:
    """Return the plan that begins by attacking `target`, and gives up with `reserve` left."""
    chance, survivors, defenders = fight(board.force(region) - reserve, board.armies[target])
    left = reserve + max(round(survivors / max(chance, 1e-9)) - 1, 0)
    won = board.with_force(region, left).conquered(target, 1)
    if conquests > 1 and not won.over:
        then = _best_plan(won.pooled(), won.region_at(target), conquests - 1, 1)
    else:
        then = Plan(holding_worth(won))
    defenders = max(round(defenders / max(1 - chance, 1e-9)), 1)
    lost = board.with_force(region, reserve).with_armies([(target, defenders)])
    return Plan(chance * then.worth + (1 - chance) * holding_worth(lost), (target, *then.targets))


@lru_cache(1 << 12)
def _best_plan(board: Board, region: Region, conquests: int, followed_up: int) -> Plan:
    force = board.force(region)
    targets = (t for t in region.targets if fight(force, board.armies[t]).chance >= LEAST_ODDS)
    plans = sorted((attack_plan(board, region, t, conquests=1) for t in targets), reverse=True)
    if conquests > 1:
        firsts = (plan.targets[0] for plan in plans[:followed_up])
        plans = [attack_plan(board, region, first, conquests=conquests) for first in firsts]
    return max([Plan(holding_worth(board)), *plans], key=lambda plan: plan.worth)
