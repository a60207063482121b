"""A short label, such as "+1", that rises from a point and fades out."""

from playhall_client.base.colour import Colour
from playhall_client.base.easing import ease_out, fade_in_out
from playhall_client.base.rect import Point, Rect
from playhall_client.scenes.step_animator import RECENT_SECONDS
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE

_STYLE = theme.Style(15, "Bold")


def draw_floating_text(ui: Ui, start: Point, text: str, colour: Colour, age: float) -> None:
    """Draw a label, such as "+1", that rises from `start` and fades. Pass a `RecentEvent`'s age."""
    rect = Rect.around(start, ui.paint.width(text, _STYLE) + 14, 20)
    rect = rect.moved(0, -22 * ease_out(age / RECENT_SECONDS))
    with ui.paint.faded(fade_in_out(age + 0.3, RECENT_SECONDS + 0.1, 0.35)):
        ui.paint.fill(rect, colour, 10)
        ui.paint.text(rect, text, _STYLE, theme.NIGHT, CENTRE)
