"""The tooltip of a control that is hovered or has the keyboard focus."""

from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.painter import Painter

_PADDING = 9


def draw_tooltip(paint: Painter, control: Rect, text: str) -> None:
    """Draw the text below the control, or above it if there is no room below. A long one wraps."""
    bounds = paint.window.inset(4)
    width = min(paint.width(text, theme.SMALL) + 2, bounds.w - 2 * _PADDING)
    height = paint.height(text, width, theme.SMALL) + 11
    x, y = control.centre
    below = control.bottom + height + 14 < paint.window.h
    y += (control.h / 2 + height / 2 + 7) * (1 if below else -1)
    rect = Rect.around((x, y), width + 2 * _PADDING, height).kept_in(bounds)
    paint.fill(rect, theme.NIGHT.faded(0.95), 8)
    paint.outline(rect, theme.EDGE, 8)
    paint.paragraph(rect.inset(_PADDING, 5.5), text, theme.SMALL)
