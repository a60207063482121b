"""Draws the better move of a review on the pitch: its walk, its keeper's move and its shot."""

from collections.abc import Sequence
from itertools import pairwise

from playhall.game import Data
from playhall.games.kale.model import State
from playhall.games.kale.pitch import BALL, PLAYER, Point, distance, toward
from playhall_client.games.kale.choice import POWER_LABEL, follow
from playhall_client.games.kale.colours import PAGE
from playhall_client.games.kale.input.touch_pad import PASS
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import CENTRE, Rect, Ui, theme

_EDGE = 1.5
"""Every mark has a dark edge this wide, so that it stands out from the grass in any colour."""


def draw_better_move(ui: Ui, pitch_view: PitchView, state: State, actions: Sequence[Data]) -> None:
    choice, scale = follow(state, actions), pitch_view.scale
    for way in (choice.walk, choice.keeper):
        if way[0] != way[-1]:
            points = [pitch_view.on_screen(point) for point in way]
            _draw_ring(ui, points[-1], (PLAYER + 3) * scale)
            _draw_arrow(ui, points, max(2.5 * scale, 1.5))
    if choice.shot:
        ball, *rest = (pitch_view.on_screen(point) for point in choice.shot.points)
        # The arrow starts clear of the ball, so as not to hide it.
        (ux, uy), gap = toward(ball, rest[0]), min(BALL * scale + 3, distance(ball, rest[0]))
        _draw_arrow(ui, [(ball[0] + ux * gap, ball[1] + uy * gap), *rest], max(5 * scale, 3))
    if choice.pips:
        label = POWER_LABEL.format(pips=choice.pips)
        _draw_label(ui, pitch_view, choice.walk[0], state.ball, label)
    elif actions[-1]["type"] == "pass":
        _draw_label(ui, pitch_view, choice.walk[0], state.ball, PASS)


def _draw_ring(ui: Ui, centre: Point, radius: float) -> None:
    ui.paint.circle(centre, radius + _EDGE, PAGE, 2 + 2 * _EDGE)
    ui.paint.circle(centre, radius, theme.ACCENT, 2)


def _draw_arrow(ui: Ui, points: Sequence[Point], width: float) -> None:
    tip, size = points[-1], 3 * width + 2
    # A last bounce that is shorter than the head would turn the head against the arrow.
    tail = next((point for point in reversed(points) if distance(point, tip) > size), points[0])
    (x, y), (ux, uy) = tip, toward(tail, tip)
    barbs = [(x - size * (ux + side * uy), y - size * (uy - side * ux)) for side in (-0.6, 0.6)]
    # Each leg is a line of its own, since a sharp bounce would pinch one polyline.
    legs = [*pairwise(points), *((barb, tip) for barb in barbs)]
    for colour, thickness in ((PAGE, width + 2 * _EDGE), (theme.ACCENT, width)):
        for leg in legs:
            ui.paint.line(leg, colour, thickness)
            ui.paint.disc(leg[1], thickness / 2, colour)


def _draw_label(ui: Ui, pitch_view: PitchView, piece: Point, ball: Point, text: str) -> None:
    """Put a label above or below a piece, whichever is away from the ball."""
    x, y = pitch_view.on_screen(piece)
    aside = (PLAYER * pitch_view.scale + 15) * (1 if piece[1] >= ball[1] else -1)
    box = Rect.around((x, y + aside), ui.paint.width(text, theme.CAPTION) + 14, 20)
    ui.paint.fill(box, PAGE, 10)
    ui.paint.text(box, text, theme.CAPTION, theme.ACCENT, CENTRE)
