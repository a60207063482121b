"""The guided turn: what a new player should do next, worked out from the pitch."""

from collections.abc import Mapping

from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.moves import can_get_a_shot, can_move, in_reach
from playhall.games.kale.pitch import HALF_GOAL, target_goal
from playhall_client.games.kale.input.controls import Controls
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import Instruction, Rect
from playhall_client.look import gettext

_WALK = gettext("Your roll of {die} sets your stride and power. Press “To the ball”, or {to_ball}.")
_FEW_MOVES = gettext(
    "You have four moves, and spare ones add power. Press “To the ball”, or {to_ball}."
)
_BLOCK = gettext("The ball is too far. Click between it and your goal, and PASS if moves remain.")
_PASS = gettext("No moves are left. Press PASS.")
_AIM = gettext("Aim: click the goal beside the keeper ({turn}). A shot may stray within the cone.")
_SHADOWS = gettext("Click to aim ({turn}). Players block the ball, so keep out of their shadows.")
_POWER = gettext(
    "The ball stops at the small ring. Set power ({power}) or keeper ({keeper}), then SHOOT."
)
_KICK_OFF = gettext(
    "A kick-off cannot score. Spare moves place your keeper ({keeper}). Then press SHOOT."
)
_KEEPER = gettext("Spare moves place your keeper ({keeper}). Then press SHOOT.")
_SHOOT = gettext("Now press SHOOT, or {shoot}. The shot ends your turn.")


def next_instruction(
    state: State,
    controls: Controls,
    pitch_view: PitchView,
    widgets: Mapping[str, Rect],
    keys: Mapping[str, str],
) -> Instruction:
    """Return what to do next, and what to highlight.

    `widgets` has the rectangles of this frame's controls by name, and `keys` is from `key_names`.
    """
    text, target = _choose_instruction(state, controls, pitch_view, widgets)
    return Instruction(text.format(die=state.die, **keys), target)


def _choose_instruction(
    state: State, controls: Controls, pitch_view: PitchView, widgets: Mapping[str, Rect]
) -> tuple[str, Rect | None]:
    tactical = isinstance(state, TacticalState)
    if not in_reach(state):
        if not can_move(state):
            return _PASS, widgets.get("pass")
        if isinstance(state, TacticalState) and not can_get_a_shot(state):
            x, y = target_goal(1 - state.seat)
            between = pitch_view.on_screen(((x + state.ball[0]) / 2, (y + state.ball[1]) / 2))
            return _BLOCK, Rect.around(between, 32, 32)
        return _FEW_MOVES if tactical else _WALK, widgets.get("to_ball")
    if not controls.aimed:
        size = (60 * pitch_view.scale, 2 * HALF_GOAL * pitch_view.scale)
        goal = Rect.around(pitch_view.on_screen(target_goal(state.seat)), *size)
        return _SHADOWS if tactical else _AIM, goal
    if isinstance(state, TacticalState) and not controls.adjusted:
        if len(state.pips) > 1:
            return _POWER, widgets.get("softer")
        if can_move(state):
            return _KICK_OFF if state.kick_off else _KEEPER, widgets.get("shoot")
    return _SHOOT, widgets.get("shoot")
