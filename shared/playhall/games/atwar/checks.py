"""The checks that an action is legal. The client runs them too, to explain a refusal at once."""

from playhall.errors import Refused, unknown
from playhall.games.atwar.model import AtWarAction, Phase, State
from playhall.games.atwar.world import NEIGHBOURS, TERRITORIES
from playhall.i18n import gettext, pgettext

PHASE_NAMES: dict[Phase, str] = {
    "reinforce": pgettext("phase", "Reinforce"),
    "attack": pgettext("phase", "Attack"),
    "move": pgettext("phase", "Move"),
}
_OUT_OF_PHASE = {
    "reinforce": gettext("You cannot reinforce in the {phase} phase."),
    "attack": gettext("You cannot attack in the {phase} phase."),
    "move": gettext("You cannot move in the {phase} phase."),
}
_REINFORCES_ENEMY = gettext(
    "You can only reinforce your own territories, and {territory} is an enemy's."
)
_MOVES_TO_ENEMY = gettext(
    "You can only move to your own territories, and {territory} is an enemy's."
)
_STARTS_FROM_ENEMY = gettext(
    "Armies must set out from a territory of your own, and {territory} is an enemy's."
)


def check(state: State, action: AtWarAction) -> None:
    """Raise `Refused` unless the seat to move can play this action."""
    match action.type:
        case "reinforce":
            _require_phase(state, "reinforce")
            _require_owned(state, action.territory, _REINFORCES_ENEMY)
            if state.troops == 0:
                raise _illegal(gettext("You have no troops left to place."))
        case "attack":
            source, target = action.source, action.target
            _require_phase(state, "attack")
            check_source(state, source)
            _require_adjacent(source, target)
            if state.tiles[target].owner == state.seat:
                raise _illegal(
                    gettext("You cannot attack {target}: it is your own.", target=_name(target))
                )
        case "move":
            source, target = action.source, action.target
            _require_phase(state, "move")
            check_source(state, source)
            _require_adjacent(source, target)
            _require_owned(state, target, _MOVES_TO_ENEMY)


def check_source(state: State, source: str) -> None:
    """Raise `Refused` unless the seat to move can attack or move from this territory."""
    _require_owned(state, source, _STARTS_FROM_ENEMY)
    if state.tiles[source].armies < 2:
        reason = gettext("{source} needs at least 2 armies: one always stays behind.")
        raise _illegal(reason.format(source=_name(source)))


def _require_phase(state: State, phase: Phase) -> None:
    if state.phase != phase:
        raise _illegal(_OUT_OF_PHASE[phase].format(phase=PHASE_NAMES[state.phase]))


def _require_owned(state: State, code: str, reason: str) -> None:
    if code not in TERRITORIES or state.tiles[code].owner != state.seat:
        raise _illegal(reason.format(territory=_name(code)))


def _require_adjacent(source: str, target: str) -> None:
    if target not in NEIGHBOURS[source]:
        reason = gettext("{target} does not border {source}.")
        raise _illegal(reason.format(target=_name(target), source=_name(source)))


def _name(code: str) -> str:
    """Return a territory's name, or raise `Refused` if there is no such territory."""
    if code not in TERRITORIES:
        raise _illegal(unknown("territory", code, TERRITORIES))
    return gettext(TERRITORIES[code].name)


def _illegal(reason: str) -> Refused:
    return Refused("illegal", reason)
