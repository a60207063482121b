"""Makes a player's name clickable. The application then opens their profile."""

from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.controls import focus_ring


def name_link(ui: Ui, widget: str, rect: Rect, mention: Mention) -> None:
    """Turn the rectangle in which a name has been drawn into a link, underlined while hovered."""
    touch = ui.touch(widget, rect, enabled=ui.names_open)
    if touch.glow:
        ui.paint.line([rect.at(0, 1), rect.at(1, 1)], theme.INK.faded(0.7 * touch.glow))
    focus_ring(ui, rect.inset(-3), touch, 6)
    if touch.clicked:
        ui.mention = mention
