"""The face of a six-sided die."""

from functools import lru_cache

from playhall_client.base.colour import WHITE, Colour
from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.painter import Painter

_CELLS = ("4", "26", "246", "0268", "02468", "023568")
"""The cells that hold a pip on each face, in a 3 × 3 grid numbered row by row from 0."""
_PIPS = [[(0.27 + 0.23 * (n % 3), 0.27 + 0.23 * (n // 3)) for n in map(int, c)] for c in _CELLS]
"""Where those pips are, as fractions of the width and the height."""


def draw_die(paint: Painter, rect: Rect, face: int, colour: Colour = WHITE) -> None:
    """Draw a die that shows `face`, from 1 to 6, in a square."""
    radius, (edge, top, bottom) = rect.w * 0.22, _shades(colour)
    paint.fill(rect.moved(0, rect.h * 0.07), edge, radius)
    paint.gradient(rect, top, bottom, radius)
    for across, down in _PIPS[face - 1]:
        paint.disc(rect.at(across, down), rect.w * 0.09, theme.NIGHT)


@lru_cache(16)
def _shades(colour: Colour) -> tuple[Colour, Colour, Colour]:
    return colour.darker(0.45), colour.lighter(0.25), colour.darker(0.06)
