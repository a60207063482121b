"""AtWar Mini's `normal` and `easy` bots. `normal` is the baseline, and must not change."""

from math import comb
from random import Random

from playhall.bot import quick
from playhall.game import Data
from playhall.games.atwar import AtWar
from playhall.games.atwar.model import Attack, EndTurn, Move, NextPhase, Reinforce, State
from playhall.games.atwar.world import NEIGHBOURS

TRIES = 5
FIGHT_CHANCE = 0.75
"""In each turn, `normal` considers `TRIES` fights, and starts each with this chance."""
MOVES = 3
MISTAKE_RATE = 0.3
"""The chance that `easy` makes a mistake on an action."""

_RULES = AtWar()


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Reinforce the borders, attack where the margin is largest, then move armies to the front."""
    state = _RULES.load(view)
    if state.phase == "reinforce":
        action = Reinforce(territory=rng.choice(_border(state))) if state.troops else NextPhase()
        return action.model_dump()
    if state.phase == "attack":
        return (_attack(state, rng) or NextPhase()).model_dump()
    return (_move(state, rng) or EndTurn()).model_dump()


@quick
def easy(view: Data, legal: list[Data], rng: Random) -> Data:
    """Play as `normal` does, but sometimes reinforce or attack at random, or skip moving."""
    if rng.random() < MISTAKE_RATE:
        if view["phase"] == "move":
            return EndTurn().model_dump()
        if mistakes := [action for action in legal if action["type"] in ("reinforce", "attack")]:
            return rng.choice(mistakes)
    return normal(view, legal, rng)


def _border(state: State) -> list[str]:
    return [code for code in state.owned(state.seat) if _enemies(state, code)]


def _enemies(state: State, code: str) -> list[str]:
    return [other for other in NEIGHBOURS[code] if state.tiles[other].owner != state.seat]


def _attack(state: State, rng: Random) -> Attack | None:
    margins = {
        (source, target): state.tiles[source].armies - state.tiles[target].armies
        for source in state.owned(state.seat)
        for target in _enemies(state, source)
    }
    winning = [fight for fight, margin in margins.items() if margin > 0]
    if state.fights and state.fights[-1] in winning:
        source, target = state.fights[-1]
    elif winning and rng.random() < _chance_of_another(len(state.fights)):
        best = max(margins.values())
        source, target = rng.choice([fight for fight in winning if margins[fight] == best])
    else:
        return None
    return Attack(source=source, target=target)


def _chance_of_another(fights: int) -> float:
    """Return the chance of starting another fight, after `fights` of them in this turn.

    A bot keeps no state, so it cannot count its tries. Instead it uses the conditional probability
    that `TRIES` tries give more fights than it has had, which has the same distribution.
    """
    return _chance_of_at_least(fights + 1) / _chance_of_at_least(fights) if fights < TRIES else 0


def _chance_of_at_least(fights: int) -> float:
    return sum(
        comb(TRIES, n) * FIGHT_CHANCE**n * (1 - FIGHT_CHANCE) ** (TRIES - n)
        for n in range(fights, TRIES + 1)
    )


def _move(state: State, rng: Random) -> Move | None:
    depth = _depths(state)
    routes = [
        (source, target)
        for source in depth
        if depth[source] > 0 and state.tiles[source].armies > 1
        for target in NEIGHBOURS[source]
        if depth[target] < depth[source]
    ]
    if state.moves >= MOVES or not routes:
        return None
    source, target = rng.choice(routes)
    return Move(source=source, target=target)


def _depths(state: State) -> dict[str, int]:
    """Return how many steps each of the mover's territories lies behind the border."""
    depth = dict.fromkeys(_border(state), 0)
    queue = list(depth)
    for code in queue:
        for other in NEIGHBOURS[code]:
            if other not in depth and state.tiles[other].owner == state.seat:
                depth[other] = depth[code] + 1
                queue.append(other)
    return depth
