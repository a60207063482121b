"""The strip that shows each continent's bonus, and who owns its territories."""

from functools import partial

from playhall.games.atwar.model import State
from playhall.games.atwar.world import CONTINENTS
from playhall_client.games.atwar.names import BONUSES
from playhall_client.kit import CENTRE, Painter, Rect, Table, Ui, theme

_DOT_SPACING = 12


def draw_continents(ui: Ui, rect: Rect, table: Table, state: State, hovered: str | None) -> None:
    """Draw a dot for each territory, and highlight the hovered one and its continent."""
    ui.paint.glass(rect, 12)
    draw = partial(_draw_cells, ui.paint, rect, table, state, hovered)
    ui.paint.keep("continents", (rect.copy(), state.tiles, hovered), draw)


def _draw_cells(
    paint: Painter, rect: Rect, table: Table, state: State, hovered: str | None
) -> None:
    colours = [table.colour(seat) for seat in range(state.seats)]
    for cell, continent in zip(rect.inset(5).columns(len(CONTINENTS)), CONTINENTS, strict=True):
        owners = [state.tiles[code].owner for code in continent.territories]
        if hovered in continent.territories:
            paint.fill(cell, theme.WASH, 8)
        ink = colours[owners[0]].lighter(0.3) if len(set(owners)) == 1 else theme.MUTED
        paint.text(cell.cut_top(23), BONUSES[continent], theme.CAPTION, ink, CENTRE)
        x, y = cell.at(0.5, 0.35)
        for n, (code, owner) in enumerate(zip(continent.territories, owners, strict=True)):
            centre = (x + _DOT_SPACING * (n - (len(owners) - 1) / 2), y)
            paint.mark(centre, 3.8, colours[owner], owner)
            if code == hovered:
                paint.circle(centre, 6.2, theme.INK, 1.2)
