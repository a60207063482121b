"""The 2D labels of a team: its colour swatch, its name, and a player's number."""

from playhall_client.games.nations.colours import Kit
from playhall_client.kit import (
    CENTRE,
    LEFT,
    RIGHT,
    WHITE,
    Colour,
    Point,
    Rect,
    Ui,
    balanced_lines,
    theme,
)

_EDGE = WHITE.faded(0.75)
NOTE_MARGIN = 12
"""A nameplate's note leaves this much free on its inner side, for the clock and its label."""


def swatch(ui: Ui, centre: Point, kit: Kit, side: int, radius: float = 11) -> None:
    """Draw the shirt's colour, with a pale edge so that a dark shirt shows on a dark panel."""
    ui.paint.mark(centre, radius + (1.5 if radius > 6 else 0.9), _EDGE, side)
    ui.paint.mark(centre, radius, kit.shirt, side)


def nameplate(ui: Ui, cell: Rect, kit: Kit, side: int, name: str, note: str) -> None:
    """Draw a team's whole name. A long name is drawn smaller, and the longest take two lines."""
    paint, align = ui.paint, RIGHT if side else LEFT
    swatch(ui, (cell.cut_right if side else cell.cut_left)(24, 10).centre, kit, side)
    layouts = [
        *(((name,), style) for style in (theme.HEADING, theme.STRONG, theme.SMALL_STRONG)),
        *(
            (balanced_lines(paint.language.translate(name), 2), style)
            for style in (theme.SMALL_STRONG, theme.CAPTION)
        ),
    ]
    lines, style = next(
        (each for each in layouts if all(paint.width(t, each[1]) <= cell.w for t in each[0])),
        layouts[-1],
    )
    column = cell.centred(h=len(lines) * (style.size + 1) + 17)
    for line in lines:
        paint.text(column.cut_top(style.size + 1), line, style, align=align)
    (column.cut_left if side else column.cut_right)(NOTE_MARGIN)
    paint.text(column, note, theme.TINY, theme.MUTED, align)


def number_tag(ui: Ui, tip: Point, kit: Kit, number: int) -> None:
    """Draw a shirt number that points down at a player, to show who the feed's "No. 9" is."""
    paint, (x, y) = ui.paint, tip
    rect = Rect.around((x, y - 13), 24, 18)
    paint.polygon([(x - 4, y - 5), (x + 4, y - 5), tip], WHITE)
    paint.fill(rect, WHITE, 7)
    paint.fill(rect.inset(1), kit.shirt, 6)
    paint.text(rect, str(number), theme.CAPTION, text_colour_on(kit), CENTRE)


def text_colour_on(kit: Kit) -> Colour:
    """Return a text colour that can be read on the shirt's colour."""
    return theme.NIGHT if kit.shirt.brightness > 0.55 else WHITE
