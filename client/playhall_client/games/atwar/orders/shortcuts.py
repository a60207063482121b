"""What can be ordered in a position, and the single actions that carry out each shortcut."""

from itertools import pairwise

from playhall.errors import Refused
from playhall.games.atwar import combat
from playhall.games.atwar.checks import check_source
from playhall.games.atwar.model import (
    MAX_MOVE_ARMIES,
    AtWarAction,
    Move,
    NextPhase,
    Phase,
    State,
)
from playhall.games.atwar.world import NEIGHBOURS
from playhall_client.games.atwar.names import NAMES
from playhall_client.look import gettext

PHASES: tuple[Phase, ...] = ("reinforce", "attack", "move")


def click_phase(state: State) -> Phase:
    """Return the phase whose orders a click gives. After the last troop, clicks attack."""
    return "attack" if state.phase == "reinforce" and not state.troops else state.phase


def spare_armies(state: State, code: str) -> int:
    return state.tiles[code].armies - 1


def targets(state: State, source: str, *, marching: bool = False) -> list[str]:
    """Return the territories that the mover can attack, move to or march to from `source`."""
    phase = click_phase(state)
    if phase == "reinforce" or state.tiles[source].owner != state.seat:
        return []
    if not spare_armies(state, source):
        return []
    if phase == "move" and marching:
        return [code for code in paths(state, source) if code != source]
    friendly = phase == "move"
    return [
        code for code in NEIGHBOURS[source] if (state.tiles[code].owner == state.seat) == friendly
    ]


def choices(state: State) -> list[str]:
    """Return the territories that can be clicked while none is selected."""
    owned = state.owned(state.seat)
    return owned if state.troops else [code for code in owned if targets(state, code)]


def paths(state: State, source: str) -> dict[str, list[str]]:
    """Return the shortest path to each territory that the mover's own land joins to `source`."""
    found = {source: [source]}
    for code in (queue := [source]):
        for other in NEIGHBOURS[code]:
            if other not in found and state.tiles[other].owner == state.seat:
                found[other] = [*found[code], other]
                queue.append(other)
    return found


def may_roll(state: State, source: str, target: str, floor: int) -> bool:
    """Return whether the target is an enemy's, and no roll can leave the source below `floor`."""
    attackers, defender = state.tiles[source].armies, state.tiles[target]
    worst_loss = min(combat.dice_counts(attackers, defender.armies))
    return defender.owner != state.seat and attackers > 1 and attackers - worst_loss >= floor


def change_phase(start: Phase, end: Phase) -> list[AtWarAction]:
    return [NextPhase()] * ((PHASES.index(end) - PHASES.index(start)) % len(PHASES))


def march(state: State, source: str, target: str, armies: int) -> list[AtWarAction]:
    """Return the moves that take armies to `target`, and leave those on the way as they were."""
    check_source(state, source)
    if not (path := paths(state, source).get(target)):
        reason = gettext("No path of your own territories leads from {source} to {target}.")
        raise Refused("illegal", reason.format(source=NAMES[source], target=NAMES[target]))
    armies = min(armies, spare_armies(state, source))
    return [
        Move(source=here, target=there, armies=min(left, MAX_MOVE_ARMIES))
        for here, there in pairwise(path)
        for left in range(armies, 0, -MAX_MOVE_ARMIES)
    ]


def follow_up(state: State, source: str, target: str, armies: int) -> list[AtWarAction]:
    """Return a march in the attack phase, which goes round the phases to attack again."""
    return [
        *change_phase("attack", "move"),
        *march(state, source, target, armies),
        *change_phase("move", "attack"),
    ]
