"""`hard` brings a region's whole force to whichever conquest, or pair of them, most improves its
`prospects` on exact odds. When none does, it shares the force out along its borders.

A bot remembers nothing. But its plan depends only on each region's total, which marching does not
change, so every call in the course of a plan arrives at the same one.
"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from playhall.game import Data
from playhall.games.atwar import AtWar
from playhall.games.atwar.model import (
    BIG_MOVE,
    Attack,
    AtWarAction,
    EndTurn,
    Move,
    NextPhase,
    Reinforce,
    State,
)
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES, continents_held
from playhall_server.games.atwar.evaluation import prospects, threat
from playhall_server.games.atwar.forces import Position, fight, regions, steps_from

FULL_STRENGTH = 4
"""So many armies roll three dice."""
FOLLOWED_UP = 3
"""After how many of the best conquests it looks for a second."""
SAFE_ODDS, IMPATIENCE = 0.8, 0.002
"""For each round played, it gives up so much of its prospects for a conquest at such odds. It
would otherwise sit on a match that it has all but won."""
BONUS_GUARD = 0.15
"""How much more a border is guarded for each army of its continent's bonus."""
MOST_ACTIONS = 250

_RULES = AtWar()


class Plan(NamedTuple):
    worth: float
    region: tuple[str, ...]
    target: str | None
    """`None` is to stand fast."""


def hard(view: Data, legal: list[Data], rng: Random) -> Data:
    return _choose(_RULES.load(view)).model_dump()


def _choose(state: State) -> AtWarAction:
    position = Position.of(state, state.seat)
    plan = _plan(_pooled(position), state.troops, state.round)
    if state.actions >= MOST_ACTIONS:
        return EndTurn()
    if plan.target:
        return _pursue(state, position, plan.region, plan.target)
    if state.troops:
        wanted = _garrisons(position, plan.region, state.troops)
        return Reinforce(territory=max(wanted, key=lambda c: wanted[c] - position.armies[c]))
    for region in regions(position.owned(state.seat)):
        if move := _march(position, _garrisons(position, region, 0)):
            return move if state.phase == "move" else NextPhase()
    return EndTurn()


# What to do.

_Pooled = tuple[int, tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def _pooled(position: Position) -> _Pooled:
    """All that a plan depends on, as a key."""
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
        plans.append(Plan(prospects(ready), region, None))
        worth = {t: _attack(ready, region, t, again=False) for t in _targets(ready, region)}
        for target in sorted(worth, key=worth.__getitem__, reverse=True)[:FOLLOWED_UP]:
            safe = fight(ready.force(region), armies[target]).chance >= SAFE_ODDS
            value = _attack(ready, region, target, again=True) + safe * IMPATIENCE * round_
            plans.append(Plan(value, region, target))
    return max(plans, key=lambda plan: plan.worth)


def _attack(position: Position, region: tuple[str, ...], target: str, *, again: bool) -> float:
    """The prospects after fighting to the end, with each side's survivors at their mean."""
    chance, survivors, defenders = fight(position.force(region), position.armies[target])
    won = _with_force(position, region, max(round(survivors / max(chance, 1e-9)) - 1, 0))
    won = won._replace(owners=won.owners | {target: won.seat}, armies=won.armies | {target: 1})
    lost = _with_force(position, region, 0)
    lost.armies[target] = max(round(defenders / max(1 - chance, 1e-9)), 1)
    best = prospects(won)
    if again:
        grown = next(each for each in regions(won.owned(won.seat)) if target in each)
        best = max([best, *(_attack(won, grown, t, again=False) for t in _targets(won, grown))])
    return chance * best + (1 - chance) * prospects(lost)


def _targets(position: Position, region: tuple[str, ...]) -> Iterator[str]:
    if position.force(region):
        yield from dict.fromkeys(n for code in region for n in NEIGHBOURS[code] if n not in region)


def _with_force(position: Position, region: tuple[str, ...], force: int) -> Position:
    armies = position.armies | dict.fromkeys(region, 1) | {region[0]: force + 1}
    return position._replace(armies=armies)


# How to do it.


def _pursue(state: State, position: Position, region: tuple[str, ...], target: str) -> AtWarAction:
    armies, most = position.armies, position.force(region) + 1
    source = max((c for c in NEIGHBOURS[target] if c in region), key=armies.__getitem__)
    if state.troops:
        return Reinforce(territory=source)
    # Once it is marching, it brings enough for the whole fight.
    enough = FULL_STRENGTH + (armies[target] if state.phase == "move" else 0)
    if armies[source] >= min(enough, most):
        return Attack(source=source, target=target) if state.phase == "attack" else NextPhase()
    move = _march(position, dict.fromkeys(region, 1) | {source: most})
    return move if move and state.phase == "move" else NextPhase()


def _garrisons(position: Position, region: tuple[str, ...], troops: int) -> dict[str, int]:
    """Each spare army goes to the border that is weakest for the threat to it and for its worth."""
    held = continents_held(position.owned(position.seat))
    bonus = {code: continent.bonus for continent in held for code in continent.territories}
    need = {c: threat(position, c) * (1 + BONUS_GUARD * bonus.get(c, 0)) + 1e-6 for c in region}
    wanted = dict.fromkeys(region, 1)
    for _ in range(position.force(region) + troops):
        wanted[min(region, key=lambda code: wanted[code] / need[code])] += 1
    return wanted


def _march(position: Position, wanted: dict[str, int]) -> Move | None:
    """One step toward having these armies on a region's territories."""
    surplus = {code: position.armies[code] - count for code, count in wanted.items()}
    steps = steps_from((code for code in wanted if surplus[code] < 0), wanted)
    for source, distance in steps.items():
        if surplus[source] > 0:
            target = next(n for n in NEIGHBOURS[source] if steps.get(n) == distance - 1)
            return Move(source=source, target=target, armies=min(surplus[source], BIG_MOVE))
    return None
