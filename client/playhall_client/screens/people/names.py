"""Draws players' names, so that a click on one opens the profile."""

from collections.abc import Iterable

from playhall_client.base.colour import Colour
from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.name_link import name_link

_LEAST_WIDTH = 24


def draw_name(
    ui: Ui,
    where: str,
    row: Rect,
    player: str | None,
    name: str,
    style: theme.Style = theme.BODY,
    colour: Colour = theme.INK,
) -> None:
    """Draw a name, cut off the left of the row. It is a link if the player's id is known.

    The link's widget is called `where:name`.
    """
    rect = row.cut_left(ui.paint.text(row, name, style, colour)).centred(h=style.size + 2)
    if player:
        name_link(ui, f"{where}:{name}", rect, Mention(player, name))


def draw_names(ui: Ui, where: str, row: Rect, people: Iterable[tuple[str | None, str]]) -> None:
    """Draw as many of these players as fit, given by id and name, with commas between them."""
    for number, (player, name) in enumerate(people):
        if row.w < _LEAST_WIDTH:
            return
        if number:
            row.cut_left(ui.paint.text(row, ", ", theme.SMALL, theme.MUTED))
        draw_name(ui, where, row, player, name, theme.SMALL, theme.MUTED)
