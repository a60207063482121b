"""Turns the evaluator's plans into the actions that a review shows as the better move."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from playhall.dice import KEY_BYTES, Dice
from playhall.game import Data
from playhall.games.atwar import AtWar
from playhall.games.atwar.model import Attack, AtWarAction, EndTurn, NextPhase, Reinforce, State
from playhall.games.atwar.world import NEIGHBOURS
from playhall_server.games.atwar.board import CODES, Board, Region
from playhall_server.games.atwar.forces import Position, regions
from playhall_server.games.atwar.hard import march, pursue
from playhall_server.games.atwar.plans import Plan, guarded, reinforced

MOST_ACTIONS = 60
"""An outline leaves out whatever preparation would take more actions than this."""

_RULES = AtWar()


def outline(view: Data, plan: Plan, troops_to: Region | None = None) -> list[Data]:
    """Return the actions that carry out a plan. Any troops go to the region `troops_to`.

    They are legal in turn up to the first roll. After it there is one attack for each conquest.
    """
    board, state = Board.of(view), replace(_RULES.load(view), actions=0)
    targets = [CODES[tile] for tile in plan.targets]
    actions: list[AtWarAction] = []
    if troops_to and board.troops:
        board = reinforced(board, troops_to)
    wanted = dict(zip(CODES, guarded(board).armies, strict=True))
    if troops_to:
        region = [CODES[tile] for tile in troops_to.tiles]
        actions += _play(state, lambda: _placement(state, region, targets, wanted))
    if targets:
        actions += _attacks(state, targets)
    else:
        actions += [*_play(state, lambda: _guard(state, wanted)), EndTurn()]
    return _RULES.dump_actions(actions)


def _play(state: State, choose: Callable[[], AtWarAction | None]) -> list[AtWarAction]:
    """Apply actions, none of which may roll dice, for as long as `choose` returns one."""
    actions: list[AtWarAction] = []
    while len(actions) < MOST_ACTIONS and (action := choose()):
        _RULES.apply(state, action, Dice(bytes(KEY_BYTES)))
        actions.append(action)
    return actions


def _placement(
    state: State, region: Sequence[str], targets: Sequence[str], wanted: dict[str, int]
) -> Reinforce | None:
    """Place a troop where the first attack sets out, or else where a guard is most lacking."""
    if not state.troops:
        return None
    if targets and (sources := [code for code in region if code in NEIGHBOURS[targets[0]]]):
        return Reinforce(territory=max(sources, key=lambda code: state.tiles[code].armies))
    return Reinforce(territory=max(region, key=lambda c: wanted[c] - state.tiles[c].armies))


def _guard(state: State, wanted: dict[str, int]) -> AtWarAction | None:
    position = Position.of(state, state.seat)
    for region in regions(position.owned(state.seat)):
        if move := march(position, {code: wanted[code] for code in region}):
            return move if state.phase == "move" else NextPhase()
    return None


def _attacks(state: State, targets: Sequence[str]) -> list[AtWarAction]:
    position, first = Position.of(state, state.seat), targets[0]
    beside = (r for r in regions(position.owned(state.seat)) if set(r) & set(NEIGHBOURS[first]))
    region = max(beside, key=position.force)

    def prepare() -> AtWarAction | None:
        action = pursue(state, Position.of(state, state.seat), region, first)
        return None if isinstance(action, Attack) else action

    actions = _play(state, prepare)
    # The latest conquest is the preferred source, and after that the largest stack.
    sources = sorted(state.owned(state.seat), key=lambda c: (c in region, state.tiles[c].armies))
    for target in targets:
        source = next(code for code in reversed(sources) if code in NEIGHBOURS[target])
        actions.append(Attack(source=source, target=target))
        sources.append(target)
    return actions
