"""World DOM-ination's `normal` and `easy` bots. `normal` is the baseline: never weaken it."""

from random import Random

from playhall.bot import quick
from playhall.game import Data
from playhall.games.domination import Domination, battle
from playhall.games.domination.model import State

SQUARE_VALUE = 3.0
"""The value of a square, in armies."""
ADVANCE_VALUE = 0.05
"""The value of bringing one army up from behind the front."""
MISTAKE_RATE = 0.3

_RULES = Domination()


@quick
def normal(view: Data, legal: list[Data], rng: Random) -> Data:
    """Take the action with the best expected gain, looking one action ahead."""
    state = _RULES.load(view)
    gains = [gain(state, a["source"], a["target"]) if a["type"] == "send" else 0.0 for a in legal]
    best = max(gains)
    if best <= 0:
        return {"type": "end_turn"}
    return rng.choice([action for action, worth in zip(legal, gains, strict=True) if worth == best])


@quick
def easy(view: Data, legal: list[Data], rng: Random) -> Data:
    """Play as `normal` does, but sometimes act at random."""
    return rng.choice(legal) if rng.random() < MISTAKE_RATE else normal(view, legal, rng)


def gain(state: State, source: int, target: int) -> float:
    """Return the expected change in the mover's lead, in squares and armies."""
    attackers, square = state.squares[source].armies, state.squares[target]
    if square.owner is None:
        return SQUARE_VALUE
    if square.owner == state.seat:
        useful = state.on_front(target) and not state.on_front(source)
        return ADVANCE_VALUE * (attackers - 1) if useful else 0.0
    beyond = [state.squares[n] for n in state.neighbours(target)]
    weakest = min((other.armies for other in beyond if other.owner == square.owner), default=0)
    is_the_last = not weakest and len(state.owned(square.owner)) == 1
    expected = 0.0
    for outcome, chance in battle.chances(attackers, square.armies).items():
        left = battle.after(outcome, attackers, square.armies)
        theirs = -left.target - 2 * SQUARE_VALUE if left.taken else left.target
        worth = (left.source - attackers) + (square.armies - theirs)
        if left.taken and is_the_last:  # Otherwise a large army would never risk itself to win.
            worth = square.armies + 2 * SQUARE_VALUE
        if outcome == "total_win" and weakest:
            worth += battle.STEAL_CHANCE * (2 * SQUARE_VALUE + weakest + 1)
        expected += chance * worth
    return expected
