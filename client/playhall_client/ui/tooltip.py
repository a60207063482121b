"""The words that appear beside a control that is pointed at."""

from typing import TYPE_CHECKING

from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.painter import CENTRE

if TYPE_CHECKING:
    from playhall_client.ui.context import Ui


def draw_tip(ui: "Ui", owner: Rect, text: str) -> None:
    x, y = owner.centre
    below = owner.bottom + 40 < ui.window.h
    y += (owner.h / 2 + 20) * (1 if below else -1)
    rect = Rect.around((x, y), ui.paint.width(text, theme.SMALL) + 20, 26)
    rect = rect.kept_in(ui.window.inset(4))
    with ui.paint.faded(max(0.0, ui.ease(f"tip:{text}", 1, 7, start=-6))):
        ui.paint.fill(rect, theme.NIGHT.faded(0.95), 8)
        ui.paint.outline(rect, theme.EDGE, 8)
        ui.paint.text(rect, text, theme.SMALL, align=CENTRE)
