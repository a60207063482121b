"""The face of a six-sided die."""

from playhall_client.base.colour import WHITE, Colour
from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.painter import Painter

_PIPS = ("4", "26", "246", "0268", "02468", "023568")
"""The cells that hold a pip on each face, in a 3 × 3 grid numbered row by row from 0."""


def draw_die(paint: Painter, rect: Rect, face: int, colour: Colour = WHITE) -> None:
    """Draw a die that shows `face`, from 1 to 6, in a square."""
    radius = rect.w * 0.22
    paint.fill(rect.moved(0, rect.h * 0.07), colour.darker(0.45), radius)
    paint.gradient(rect, colour.lighter(0.25), colour.darker(0.06), radius)
    grid = rect.inset(rect.w * 0.27)
    for cell in map(int, _PIPS[face - 1]):
        paint.disc(grid.at(cell % 3 / 2, cell // 3 / 2), rect.w * 0.09, theme.NIGHT)
