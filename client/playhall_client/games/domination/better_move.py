"""Draws a review's better move: an arrow for each action, or a note to end the turn."""

import math
from collections.abc import Sequence

from playhall.game import Data
from playhall_client.games.domination.board import Board
from playhall_client.kit import CENTRE, Lens, Point, Rect, Ui, clamp, theme
from playhall_client.look import gettext

_BETTER_TO_END = gettext("Better: end the turn")
_LATER_OPACITY = 0.8
_BORDER = 2.0
_BADGE_RADIUS = 7
_NOTE_HEIGHT = 28


def draw_better_move(
    ui: Ui, lens: Lens, board: Board, actions: Sequence[Data], focus: Rect
) -> None:
    """Draw the first action boldly. Any that would have followed are slimmer, and numbered."""
    if actions[0]["type"] == "end_turn":
        _draw_note(ui, focus)
        return
    arrows = [_ends(lens, board, action["source"], action["target"]) for action in actions]
    for number, (start, end) in reversed(list(enumerate(arrows, 1))):
        width = clamp(math.dist(start, end) / 6, 5, 9) * (1 if number == 1 else 0.65)
        with ui.paint.faded(1 if number == 1 else _LATER_OPACITY):
            _draw_arrow(ui, start, end, width)
    for number, (start, _) in reversed(list(enumerate(arrows, 1))) if len(arrows) > 1 else ():
        ui.paint.disc(start, _BADGE_RADIUS + _BORDER, theme.NIGHT)
        ui.paint.disc(start, _BADGE_RADIUS, theme.ACCENT)
        label = Rect.around(start, 2 * _BADGE_RADIUS, 2 * _BADGE_RADIUS)
        ui.paint.text(label, str(number), theme.Style(13, "Bold"), theme.NIGHT, CENTRE)


def _ends(lens: Lens, board: Board, source: int, target: int) -> tuple[Point, Point]:
    """Return the ends of an arrow that keeps clear of the squares' numbers.

    Opposite directions have lanes of their own, since a turn may go there and back.
    """
    forward = target > source
    if abs(target - source) == 1:
        down = 0.88 if forward else 0.2
        places = ((0.6, down), (0.42, down)) if forward else ((0.4, down), (0.58, down))
    else:
        across = 0.5 if forward else 0.28
        places = ((across, 0.6), (across, 0.38)) if forward else ((across, 0.6), (across, 0.82))
    return lens.project(board.at(source, *places[0])), lens.project(board.at(target, *places[1]))


def _draw_arrow(ui: Ui, start: Point, end: Point, width: float) -> None:
    """Draw an arrow with a dark border, so that it shows on any square, whatever its hue."""
    length = math.dist(start, end) or 1.0
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    neck = length - 2.4 * width

    def at(along: float, aside: float = 0.0) -> Point:
        return start[0] + dx * along - dy * aside, start[1] + dy * along + dx * aside

    for colour, extra in ((theme.NIGHT, _BORDER), (theme.ACCENT, 0.0)):
        wing = 1.5 * width + 1.8 * extra
        ui.paint.line([at(-extra), at(neck + 1)], colour, width + 2 * extra)
        ui.paint.polygon(
            [at(neck - extra, -wing), at(length + 1.8 * extra), at(neck - extra, wing)], colour
        )


def _draw_note(ui: Ui, focus: Rect) -> None:
    width = ui.paint.width(_BETTER_TO_END, theme.SMALL_STRONG) + 2 * theme.PADDING
    note = Rect.around((focus.centre[0], focus.y + _NOTE_HEIGHT / 2), width, _NOTE_HEIGHT)
    ui.paint.fill(note, theme.ACCENT, _NOTE_HEIGHT / 2)
    ui.paint.text(note, _BETTER_TO_END, theme.SMALL_STRONG, theme.NIGHT, CENTRE)
