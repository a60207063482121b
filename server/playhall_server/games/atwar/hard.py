"""AtWar Mini's `hard` bot.

It brings a region's whole force to the conquest, or pair of conquests, that most improves its
`win_chance`, using exact odds. When no conquest does, it spreads the force along its borders.

A bot keeps no state between calls. The plan depends only on each region's total armies, which
moving does not change, so every call made while a plan is carried out finds the same plan.
"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from playhall.game import Data
from playhall.games.atwar import AtWar
from playhall.games.atwar.model import (
    MAX_MOVE_ARMIES,
    Attack,
    AtWarAction,
    EndTurn,
    Move,
    NextPhase,
    Reinforce,
    State,
)
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES, continents_held
from playhall_server.games.atwar.evaluation import threat, win_chance
from playhall_server.games.atwar.forces import Position, fight, regions, steps_from

FULL_STRENGTH = 4
"""The number of armies that a territory needs to attack with three dice."""
FOLLOWED_UP = 3
"""How many of the best conquests are searched for a second conquest."""
SAFE_ODDS, IMPATIENCE = 0.8, 0.002
"""An attack with at least `SAFE_ODDS` gains `IMPATIENCE` in value for each round played.

Without this, the bot would stop attacking in a match that it has nearly won.
"""
BONUS_GUARD = 0.15
"""The extra share of defenders that a border gets for each army of its continent's bonus."""
MAX_ACTIONS = 250

_RULES = AtWar()


class Plan(NamedTuple):
    worth: float
    region: tuple[str, ...]
    target: str | None
    """The territory to attack, or `None` to hold the position."""


def hard(view: Data, legal: list[Data], rng: Random) -> Data:
    return _choose(_RULES.load(view)).model_dump()


def _choose(state: State) -> AtWarAction:
    position = Position.of(state, state.seat)
    plan = _plan(_pooled(position), state.troops, state.round)
    if state.actions >= MAX_ACTIONS:
        return EndTurn()
    if plan.target:
        return pursue(state, position, plan.region, plan.target)
    if state.troops:
        wanted = garrisons(position, plan.region, state.troops)
        return Reinforce(territory=max(wanted, key=lambda c: wanted[c] - position.armies[c]))
    for region in regions(position.owned(state.seat)):
        if move := march(position, garrisons(position, region, 0)):
            return move if state.phase == "move" else NextPhase()
    return EndTurn()


# Choosing a plan.

_Pooled = tuple[int, tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def _pooled(position: Position) -> _Pooled:
    """Return a cache key for the plan, with each region's force pooled on one territory."""
    for region in regions(position.owned(position.seat)):
        position = _with_force(position, region, position.force(region))
    return (
        position.seat,
        position.rivals,
        (*position.owners.values(),),
        (*position.armies.values(),),
    )


@lru_cache(256)
def _plan(pooled: _Pooled, troops: int, round_: int) -> Plan:
    seat, rivals, *columns = pooled
    owners, armies = (dict(zip(TERRITORIES, column, strict=True)) for column in columns)
    position, plans = Position(seat, rivals, owners, armies), []
    for region in regions(position.owned(seat)):
        ready = _with_force(position, region, position.force(region) + troops)
        plans.append(Plan(win_chance(ready), region, None))
        worth = {t: _attack(ready, region, t, again=False) for t in _targets(ready, region)}
        for target in sorted(worth, key=worth.__getitem__, reverse=True)[:FOLLOWED_UP]:
            safe = fight(ready.force(region), armies[target]).chance >= SAFE_ODDS
            value = _attack(ready, region, target, again=True) + safe * IMPATIENCE * round_
            plans.append(Plan(value, region, target))
    return max(plans, key=lambda plan: plan.worth)


def _attack(position: Position, region: tuple[str, ...], target: str, *, again: bool) -> float:
    """Return the chance of winning the match after attacking `target` to the end.

    Each side's survivors are taken at their mean. With `again`, a conquest may be followed by the
    best second one.
    """
    chance, survivors, defenders = fight(position.force(region), position.armies[target])
    won = _with_force(position, region, max(round(survivors / max(chance, 1e-9)) - 1, 0))
    won = won._replace(owners=won.owners | {target: won.seat}, armies=won.armies | {target: 1})
    lost = _with_force(position, region, 0)
    lost.armies[target] = max(round(defenders / max(1 - chance, 1e-9)), 1)
    best = win_chance(won)
    if again:
        grown = next(each for each in regions(won.owned(won.seat)) if target in each)
        best = max([best, *(_attack(won, grown, t, again=False) for t in _targets(won, grown))])
    return chance * best + (1 - chance) * win_chance(lost)


def _targets(position: Position, region: tuple[str, ...]) -> Iterator[str]:
    if position.force(region):
        yield from dict.fromkeys(n for code in region for n in NEIGHBOURS[code] if n not in region)


def _with_force(position: Position, region: tuple[str, ...], force: int) -> Position:
    armies = position.armies | dict.fromkeys(region, 1) | {region[0]: force + 1}
    return position._replace(armies=armies)


# Carrying out a plan.


def pursue(state: State, position: Position, region: tuple[str, ...], target: str) -> AtWarAction:
    """Return the next action toward attacking `target` with the region's force."""
    armies, most = position.armies, position.force(region) + 1
    source = max((c for c in NEIGHBOURS[target] if c in region), key=armies.__getitem__)
    if state.troops:
        return Reinforce(territory=source)
    # In the move phase, it gathers enough armies for the whole fight.
    enough = FULL_STRENGTH + (armies[target] if state.phase == "move" else 0)
    if armies[source] >= min(enough, most):
        return Attack(source=source, target=target) if state.phase == "attack" else NextPhase()
    move = march(position, dict.fromkeys(region, 1) | {source: most})
    return move if move and state.phase == "move" else NextPhase()


def garrisons(position: Position, region: tuple[str, ...], troops: int) -> dict[str, int]:
    """Return how many armies each territory of a region should have.

    Each spare army goes to the border that is weakest, relative to its threat and its bonus.
    """
    held = continents_held(position.owned(position.seat))
    bonus = {code: continent.bonus for continent in held for code in continent.territories}
    need = {c: threat(position, c) * (1 + BONUS_GUARD * bonus.get(c, 0)) + 1e-6 for c in region}
    wanted = dict.fromkeys(region, 1)
    for _ in range(position.force(region) + troops):
        wanted[min(region, key=lambda code: wanted[code] / need[code])] += 1
    return wanted


def march(position: Position, wanted: dict[str, int]) -> Move | None:
    """Return one move toward the `wanted` armies on each territory, or `None` if they are there."""
    surplus = {code: position.armies[code] - count for code, count in wanted.items()}
    steps = steps_from((code for code in wanted if surplus[code] < 0), wanted)
    for source, distance in steps.items():
        if surplus[source] > 0:
            target = next(n for n in NEIGHBOURS[source] if steps.get(n) == distance - 1)
            return Move(source=source, target=target, armies=min(surplus[source], MAX_MOVE_ARMIES))
    return None
