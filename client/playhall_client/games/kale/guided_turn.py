"""The guided turn: what a new player should do next, worked out from the pitch."""

from collections.abc import Mapping
from dataclasses import fields

from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.moves import can_get_a_shot, can_move, in_reach
from playhall.games.kale.pitch import HALF_GOAL, target_goal
from playhall_client.games.kale.controls import Controls
from playhall_client.games.kale.pitch_view import PitchView
from playhall_client.kit import GuideWords, Rect


def guide_words_in(phrases: Mapping[str, str]) -> GuideWords:
    return GuideWords(**{each.name: phrases[f"guide_{each.name}"] for each in fields(GuideWords)})


def next_lesson(
    state: State, controls: Controls, pitch_view: PitchView, widgets: Mapping[str, Rect]
) -> tuple[str, Rect | None]:
    """Return the key of the phrase to show, and what to highlight.

    `widgets` has the rectangles of this frame's controls by name.
    """
    tactical = isinstance(state, TacticalState)
    if not in_reach(state):
        if not can_move(state):
            return "lesson_pass", widgets.get("pass")
        if isinstance(state, TacticalState) and not can_get_a_shot(state):
            x, y = target_goal(1 - state.seat)
            between = pitch_view.on_screen(((x + state.ball[0]) / 2, (y + state.ball[1]) / 2))
            return "lesson_block", Rect.around(between, 32, 32)
        return "lesson_few_moves" if tactical else "lesson_walk", widgets.get("to_ball")
    if not controls.aimed:
        size = (60 * pitch_view.scale, 2 * HALF_GOAL * pitch_view.scale)
        goal = Rect.around(pitch_view.on_screen(target_goal(state.seat)), *size)
        return "lesson_shadows" if tactical else "lesson_aim", goal
    if isinstance(state, TacticalState) and not controls.adjusted:
        if len(state.pips) > 1:
            return "lesson_power", widgets.get("softer")
        if can_move(state):
            return "lesson_kick_off" if state.kick_off else "lesson_keeper", widgets.get("shoot")
    return "lesson_shoot", widgets.get("shoot")
