"""The checks that an action is legal. The client runs them too, to explain a refusal at once."""

from playhall.errors import Refused, unknown
from playhall.games.atwar.model import AtWarAction, Phase, State
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES


def check(state: State, action: AtWarAction) -> None:
    """Raise `Refused` unless the seat to move can play this action."""
    match action.type:
        case "reinforce":
            _require_phase(state, "reinforce")
            _require_owned(state, action.territory, "You can only reinforce your own territories")
            if state.troops == 0:
                raise _illegal("You have no troops left to place.")
        case "attack":
            source, target = action.source, action.target
            _require_phase(state, "attack")
            check_source(state, source)
            _require_adjacent(source, target)
            if state.tiles[target].owner == state.seat:
                raise _illegal(f"You cannot attack {_name(target)}: it is your own.")
        case "move":
            source, target = action.source, action.target
            _require_phase(state, "move")
            check_source(state, source)
            _require_adjacent(source, target)
            _require_owned(state, target, "You can only move to your own territories")


def check_source(state: State, source: str) -> None:
    """Raise `Refused` unless the seat to move can attack or move from this territory."""
    _require_owned(state, source, "Armies must set out from a territory of your own")
    if state.tiles[source].armies < 2:
        raise _illegal(f"{_name(source)} needs at least 2 armies: one always stays behind.")


def _require_phase(state: State, phase: Phase) -> None:
    if state.phase != phase:
        raise _illegal(f"You cannot {phase} in the {state.phase.title()} phase.")


def _require_owned(state: State, code: str, rule: str) -> None:
    if code not in TERRITORIES or state.tiles[code].owner != state.seat:
        raise _illegal(f"{rule}, and {_name(code)} is an enemy's.")


def _require_adjacent(source: str, target: str) -> None:
    if target not in NEIGHBOURS[source]:
        raise _illegal(f"{_name(target)} does not border {_name(source)}.")


def _name(code: str) -> str:
    """Return a territory's name, or raise `Refused` if there is no such territory."""
    if code not in TERRITORIES:
        raise _illegal(unknown("territory", code, TERRITORIES))
    return TERRITORIES[code].name


def _illegal(reason: str) -> Refused:
    return Refused("illegal", reason)
