"""A gain or a loss that rises from where it happened, and fades."""

from playhall_client.base.colour import Colour
from playhall_client.base.easing import ease_out, presence
from playhall_client.base.rect import Point, Rect
from playhall_client.scenes.step_animator import MOMENT_SECONDS
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE

_STYLE = theme.Style(15, "Bold")


def draw_floating_text(ui: Ui, start: Point, text: str, colour: Colour, age: float) -> None:
    rect = Rect.around(start, ui.paint.width(text, _STYLE) + 14, 20)
    rect = rect.moved(0, -22 * ease_out(age / MOMENT_SECONDS))
    with ui.paint.faded(presence(age + 0.3, MOMENT_SECONDS + 0.1, 0.35)):
        ui.paint.fill(rect, colour, 10)
        ui.paint.text(rect, text, _STYLE, theme.NIGHT, CENTRE)
