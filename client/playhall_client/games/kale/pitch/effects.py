"""The visual effects of a turn: ripples at each kick and bounce, the pass label and the goal."""

import math
import random
from collections.abc import Sequence

from playhall.games.kale.model import KaleEvent, State
from playhall.games.kale.pitch import BALL, PLAYER, Point, target_goal
from playhall_client.games.kale.colours import GLASS, GOLD, KITS
from playhall_client.games.kale.hud import club_dot
from playhall_client.games.kale.input.touch_pad import PASS
from playhall_client.games.kale.narration import GOAL
from playhall_client.games.kale.pitch.timing import impacts
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import (
    CENTRE,
    WHITE,
    BuildUp,
    RecentEvent,
    Rect,
    Ui,
    draw_floating_text,
    ease_out,
    fade_in_out,
    theme,
)
from playhall_client.look import gettext

RIPPLE_SECONDS = 0.4

_GOAL_STYLE = theme.Style(76, "Bold")
_RNG = random.Random(0)
_CONFETTI = [(_RNG.uniform(-1.15, 1.15), _RNG.uniform(70, 400)) for _ in range(54)]
"""For each piece of confetti, its angle out of the goal and how far it flies."""


def draw_bounces(ui: Ui, pitch_view: PitchView, showing: BuildUp[KaleEvent]) -> None:
    shot = showing.event
    assert shot["type"] == "shot"
    for time, point in impacts(shot["path"], scored=shot["scorer"] is not None):
        if 0 < (progress := (showing.age - time) / RIPPLE_SECONDS) < 1:
            radius = (BALL + 28 * ease_out(progress)) * pitch_view.scale
            ui.paint.circle(
                pitch_view.on_screen(point), radius, WHITE.faded(0.8 * (1 - progress)), 2
            )


def draw_passes(
    ui: Ui,
    pitch_view: PitchView,
    moments: Sequence[RecentEvent[KaleEvent]],
    pieces: Sequence[Point],
) -> None:
    for recent in moments:
        if recent.event["type"] == "passed":
            x, y = pitch_view.on_screen(pieces[recent.event["seat"]])
            draw_floating_text(ui, (x, y - PLAYER * pitch_view.scale - 8), PASS, GOLD, recent.age)


def draw_goal(
    ui: Ui,
    pitch_view: PitchView,
    showing: BuildUp[KaleEvent],
    state: State,
) -> None:
    paint, goal, age = ui.paint, showing.event, showing.age
    assert goal["type"] == "goal"
    club = state.clubs[goal["seat"]]
    credit = gettext("Own goal") if goal["own"] else club
    width = max(paint.width(GOAL, _GOAL_STYLE) + 40, 270)
    rect = Rect.around(pitch_view.canvas.centre, width, 128)
    rect = rect.moved(0, 26 * (1 - ease_out(age / 0.35)))
    with paint.faded(fade_in_out(age, showing.seconds, 0.15)):
        _draw_confetti(ui, pitch_view, goal["seat"], club, age)
        paint.glass(rect, 22, GLASS)
        paint.outline(rect, GOLD.faded(0.7), 22, 1.5)
        lines = rect.inset(10, 12)
        paint.text(lines.cut_top(74), GOAL, _GOAL_STYLE, GOLD, CENTRE)
        row = lines.centred(paint.width(credit, theme.HEADING) + 28)
        club_dot(ui, row.cut_left(20, theme.GAP).centre, club, goal["seat"])
        paint.text(row, credit, theme.HEADING)


def _draw_confetti(ui: Ui, pitch_view: PitchView, seat: int, club: str, age: float) -> None:
    (x, y), direction = target_goal(seat), 1 if seat else -1
    flown = 1 - math.exp(-3.2 * age)
    size = max(5 * pitch_view.scale, 2.5)
    colours = (*KITS[club], WHITE)
    for n, (angle, reach) in enumerate(_CONFETTI):
        out = reach * flown
        at_x, at_y = pitch_view.on_screen(
            (x + direction * out * math.cos(angle), y + 0.7 * out * math.sin(angle))
        )
        dx, dy = size * math.cos(n + 9 * age), size * math.sin(n + 9 * age)
        ui.paint.line([(at_x - dx, at_y - dy), (at_x + dx, at_y + dy)], colours[n % 3], size)
