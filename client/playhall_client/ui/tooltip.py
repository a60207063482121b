"""The tooltip of a control that is hovered or has the keyboard focus."""

from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.painter import CENTRE, Painter


def draw_tooltip(paint: Painter, control: Rect, text: str) -> None:
    """Draw the text below the control, or above it if there is no room below."""
    x, y = control.centre
    below = control.bottom + 40 < paint.window.h
    y += (control.h / 2 + 20) * (1 if below else -1)
    rect = Rect.around((x, y), paint.width(text, theme.SMALL) + 20, 26)
    rect = rect.kept_in(paint.window.inset(4))
    paint.fill(rect, theme.NIGHT.faded(0.95), 8)
    paint.outline(rect, theme.EDGE, 8)
    paint.text(rect, text, theme.SMALL, align=CENTRE)
