"""Makes the names of a match's players, and of those who chat, clickable."""

from playhall.protocol.messages import Said
from playhall.text import printable
from playhall_client.base.log import Line
from playhall_client.base.rect import Rect
from playhall_client.table import Table
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.text_shaping import shape_line
from playhall_client.ui.theme import Style
from playhall_client.ui.widgets.name_link import name_link


def seat_link(ui: Ui, table: Table, seat: int, rect: Rect, widget: str = "player") -> None:
    """Let a click in the rectangle, where a seat's name is drawn, open its player's profile.

    The widget is named `widget:seat`. In a replay, or where there are no profiles, it does nothing.
    """
    if ui.names_open and (player := table.player_at(seat)):
        mention = Mention(player, table.cast.names[seat], table.info.room)
        name_link(ui, f"{widget}:{seat}", rect, mention)


def speaker_link(
    ui: Ui, line: Line, rect: Rect, style: Style, widget: str = "speaker", *, by_tab: bool = False
) -> None:
    """Make the speaker's name clickable, in a chat line that is drawn wrapped in the rectangle.

    Unless it is to be reached `by_tab`, the link exists only while the pointer is over it.
    """
    said = line.said
    if ui.names_open and said and said.player and (by_tab or rect.contains(ui.mouse)):
        name = _name_rect(ui, line.text, said, rect, style)
        if by_tab or name.contains(ui.mouse):
            mention = Mention(said.player, said.name, said.room, said.number or None)
            name_link(ui, f"{widget}:{said.number}", name, mention)


def _name_rect(ui: Ui, text: str, said: Said, rect: Rect, style: Style) -> Rect:
    """Return where the speaker's name is. In right-to-left text, that is not at the left."""
    paint, name = ui.paint, printable(said.name)
    before = ""
    if not text.isascii():
        first_row = paint.fonts.arrange(text, style, rect.w).partition("\n")[0]
        before = first_row[: max(first_row.find(shape_line(name)), 0)]
    left = min(paint.width(before, style), rect.w) if before else 0
    return Rect(rect.x + left, rect.y, min(paint.width(name, style), rect.w - left), style.size)
