"""`normal`, which is the yardstick and must not change, and `easy`."""

from math import comb
from random import Random

from playhall.bot import quick
from playhall.game import Data
from playhall.games.atwar import AtWar
from playhall.games.atwar.model import Attack, EndTurn, Move, NextPhase, Reinforce, State
from playhall.games.atwar.world import NEIGHBOURS

TRIES = 5
BOLDNESS = 0.75
"""Each turn `normal` considers `TRIES` fights, and starts each with this chance."""
MOVES = 3
SLIP = 0.3
"""How often `easy` does the wrong thing."""

_RULES = AtWar()


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Reinforces its borders, fights where it is strongest, then brings up armies from behind."""
    state = _RULES.load(view)
    if state.phase == "reinforce":
        action = Reinforce(territory=rng.choice(_border(state))) if state.troops else NextPhase()
        return action.model_dump()
    if state.phase == "attack":
        return (_attack(state, rng) or NextPhase()).model_dump()
    return (_move(state, rng) or EndTurn()).model_dump()


@quick
def easy(view: Data, legal: list[Data], rng: Random) -> Data:
    """`normal`, but now and then it reinforces the interior, attacks blindly or forgets to move."""
    if rng.random() < SLIP:
        if view["phase"] == "move":
            return EndTurn().model_dump()
        if slips := [action for action in legal if action["type"] in ("reinforce", "attack")]:
            return rng.choice(slips)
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
    """A bot remembers nothing, so it cannot count its tries. It goes on with the chance that the
    tries would have given more fights than it has had, which comes to the same."""
    return _chance_of_at_least(fights + 1) / _chance_of_at_least(fights) if fights < TRIES else 0


def _chance_of_at_least(fights: int) -> float:
    return sum(
        comb(TRIES, n) * BOLDNESS**n * (1 - BOLDNESS) ** (TRIES - n)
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
    """How many steps each of the mover's territories lies behind the border."""
    depth = dict.fromkeys(_border(state), 0)
    queue = list(depth)
    for code in queue:
        for other in NEIGHBOURS[code]:
            if other not in depth and state.tiles[other].owner == state.seat:
                depth[other] = depth[code] + 1
                queue.append(other)
    return depth
