"""The card before kick-off, which compares the sides, and the tally of a shoot-out."""

from collections.abc import Sequence
from functools import partial

from playhall.game import Data
from playhall.games.nations.engine.shootout import ROUNDS
from playhall.games.nations.pitch import TEAM_SIZE
from playhall_client.games.nations import panel_texts
from playhall_client.games.nations.colours import Kit
from playhall_client.games.nations.commentary import penalty_score
from playhall_client.kit import CENTRE, LEFT, RIGHT, WHITE, Point, Rect, Ui, theme
from playhall_client.look import gettext, pgettext

LINEUP_SIZE = (520, 196)
_STYLE, _FORM = pgettext("football", "Style"), pgettext("football", "Form")
_RATINGS = (
    pgettext("football", "Attack"),
    pgettext("football", "Defence"),
    pgettext("football", "Pace"),
)
_LABEL_WIDTH = 68
_KICK_SPACING = 17


def draw_lineup(ui: Ui, rect: Rect, view: Data, kits: Sequence[Kit]) -> None:
    ui.paint.glass(rect, tint=theme.NAVY.faded(0.9))
    ui.paint.keep("lineup", (rect, view), partial(_draw_comparison, ui, rect, view, kits))


def _draw_comparison(ui: Ui, rect: Rect, view: Data, kits: Sequence[Kit]) -> None:
    paint, teams = ui.paint, view["teams"]
    column = rect.inset(theme.PADDING, 12)
    styles = [panel_texts.STYLES[team["style"]] for team in teams]
    _draw_row(ui, column.cut_top(22), _STYLE, [name for name, _ in styles], theme.STRONG)
    _draw_row(ui, column.cut_top(16, 6), "", [habit for _, habit in styles], theme.TINY)
    forms = [panel_texts.form(team["form"]) for team in teams]
    _draw_row(ui, column.cut_top(22, 8), _FORM, forms, theme.SMALL_STRONG)
    for number, label in enumerate(_RATINGS):
        row, values = column.cut_top(24, 1), [team["ratings"][number] for team in teams]
        _draw_row(ui, row, label, [str(value) for value in values], theme.SMALL_STRONG)
        longest = row.w / 2 - 64
        for side, value in enumerate(values):
            width = longest * value / 99
            x = row.centre[0] + (36 if side else -36 - width)
            paint.fill(Rect(x, row.centre[1] - 3, width, 6), kits[side].shirt.legible, 3)
    rule = gettext("A draw goes to penalties.") if view["knockout"] else gettext("A draw stands.")
    paint.text(column, rule, theme.TINY, theme.MUTED, CENTRE)


def _draw_row(ui: Ui, row: Rect, label: str, texts: Sequence[str], style: theme.Style) -> None:
    ui.paint.text(row.centred(_LABEL_WIDTH), label, theme.TINY, theme.MUTED, CENTRE)
    cells = row.columns(2, _LABEL_WIDTH if label else theme.GAP)
    for cell, text, align in zip(cells, texts, (LEFT, RIGHT), strict=True):
        ui.paint.text(cell, text, style, theme.INK if label else theme.MUTED, align)


def draw_shootout(ui: Ui, centre: Point, view: Data) -> None:
    """Draw each side's latest five penalties: a tick for a goal, and a cross for a miss."""
    paint, rect = ui.paint, Rect.around(centre, 2 * ROUNDS * _KICK_SPACING + 84, 34)
    paint.glass(rect, 17, theme.NAVY.faded(0.9))
    paint.text(rect, "{} - {}".format(*penalty_score(view)), theme.SMALL_STRONG, align=CENTRE)
    first = max((len(view["penalties"]) + 1) // 2 - ROUNDS, 0)
    for side in (0, 1):
        outcomes = [kick[1] for kick in view["penalties"] if kick[0] // TEAM_SIZE == side][first:]
        left = rect.right - 12 - ROUNDS * _KICK_SPACING if side else rect.x + 12
        for number, outcome in enumerate([*outcomes, *["flying"] * ROUNDS][:ROUNDS]):
            spot = (left + (number + 0.5) * _KICK_SPACING, centre[1])
            if outcome == "flying":
                paint.circle(spot, 4, WHITE.faded(0.4), 1.3)
            elif outcome == "goal":
                paint.icon(spot, "check", 16, theme.ACCENT)
            else:
                paint.icon(spot, "x", 16, theme.RED)
