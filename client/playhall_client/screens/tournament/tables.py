"""A tournament's tables: those of its league or its groups, and the final standings."""

from functools import partial

from playhall.i18n import gettext, pgettext
from playhall.tournament.bracket import thirds_advancing
from playhall.tournament.model import Row
from playhall.tournament.standings import across_groups
from playhall_client.base.rect import Rect
from playhall_client.screens.tournament.labels import (
    LIVE,
    DrawnName,
    draw_entrant,
    link_entrants,
)
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT

_LEAST_WIDTH = 255
_ROW, _LEAGUE_ROW, _HEAD = 22, 30, 24
_ALL_COLUMNS_WIDTH = 340
_PLAYED = pgettext("league table: played", "P")
_WON = pgettext("league table: won", "W")
_DRAWN = pgettext("league table: drawn", "D")
_LOST = pgettext("league table: lost", "L")
_POINTS = pgettext("league table: points", "Pts")


def draw_tables(ui: Ui, area: Rect, followed: FollowedTournament) -> None:
    with ui.scroll("tables", area, keys=True) as column:
        inputs = (followed.info, followed.own, area.copy(), column.y)
        draw = partial(_draw_tables, ui, column, followed)
        column.y, names = ui.paint.keep("tables", inputs, draw)
        link_entrants(ui, "table", followed, names)


def draw_standings(ui: Ui, area: Rect, followed: FollowedTournament) -> None:
    """Draw everyone's final place."""
    ranks = followed.info.ranks
    order, per_row = sorted(range(len(ranks)), key=ranks.__getitem__), int(area.w // 200) or 1
    rows = -(-len(order) // per_row) if len(order) > 16 else len(order)
    with ui.scroll("standings", area, keys=True) as column:
        cells = column.cut_top(rows * _LEAGUE_ROW).columns(-(-len(order) // rows), theme.MARGIN)
        for place, entrant in enumerate(order):
            if ui.visible(row := cells[place // rows].cut_top(_LEAGUE_ROW)):
                rank = row.cut_left(30, 10)
                ui.paint.text(rank, str(ranks[entrant]), theme.SMALL_STRONG, theme.MUTED, RIGHT)
                link_entrants(ui, "place", followed, [draw_entrant(ui, row, followed, entrant)])


def _draw_tables(
    ui: Ui, column: Rect, followed: FollowedTournament
) -> tuple[float, list[DrawnName]]:
    """Return where the tables end, and the names in them."""
    tables, names = followed.info.tables, []
    per_row = min(max(int(column.w // _LEAST_WIDTH), 1), len(tables))
    height = _LEAGUE_ROW if len(tables) == 1 else _ROW
    advancing, live = _advancing(followed), _live_scores(followed)
    for first in range(0, len(tables), per_row):
        shown = tables[first : first + per_row]
        band = column.cut_top(_HEAD + height * max(map(len, shown)) + 10, theme.GAP)
        for number, (rows, cell) in enumerate(
            zip(shown, band.columns(per_row, theme.GAP), strict=False), first + 1
        ):
            if ui.visible(cell):
                ui.paint.fill(cell, theme.WASH, theme.RADIUS)
                inside = cell.inset(10, 5)
                title = gettext("Group {number}", number=number) if tables[1:] else ""
                _draw_heading(ui, inside.cut_top(_HEAD), title)
                for place, row in enumerate(rows, 1):
                    if ui.visible(line := inside.cut_top(height)):
                        names.append(_draw_row(ui, line, followed, place, row, advancing, live))
    return column.y, names


def _figures(row: Row, width: float) -> list[tuple[str, str, float]]:
    """Return the heading, the value and the width of each column that fits, from the right."""
    record = [(_LOST, row.lost), (_DRAWN, row.drawn), (_WON, row.won)] * (
        width >= _ALL_COLUMNS_WIDTH
    )
    return [
        (_POINTS, str(row.points), 28),
        ("+/−", f"{row.difference:+}" if row.difference else "0", 34),
        *((heading, str(value), 25) for heading, value in (*record, (_PLAYED, row.played))),
    ]


def _draw_heading(ui: Ui, line: Rect, title: str) -> None:
    for heading, _, width in _figures(Row(0), line.w):
        ui.paint.text(line.cut_right(width), heading, theme.TINY, theme.FAINT, RIGHT)
    ui.paint.text(line, title.upper(), theme.CAPTION, theme.FAINT)


def _draw_row(
    ui: Ui,
    line: Rect,
    followed: FollowedTournament,
    place: int,
    row: Row,
    advancing: set[int],
    live: dict[int, str],
) -> DrawnName:
    paint = ui.paint
    for number, (_, value, width) in enumerate(_figures(row, line.w)):
        style, ink = (theme.SMALL, theme.MUTED) if number else (theme.SMALL_STRONG, theme.INK)
        paint.text(line.cut_right(width), value, style, ink, RIGHT)
    rank = line.cut_left(20, 4).centred(h=18)
    if row.entrant in advancing:
        paint.fill(rank, theme.ACCENT.faded(0.22), 5)
    ink = theme.ACCENT if row.entrant in advancing else theme.FAINT
    paint.text(rank.inset(-4, 0), str(place), theme.CAPTION, ink, CENTRE)
    if score := live.get(row.entrant):
        badge = line.cut_right(paint.width(score, theme.CAPTION) + 10, 4).centred(h=18)
        paint.fill(badge, LIVE.faded(0.18), 9)
        paint.text(badge, score, theme.CAPTION, LIVE, CENTRE)
    gone = row.entrant in followed.info.withdrawn
    return draw_entrant(ui, line, followed, row.entrant, colour=theme.FAINT if gone else theme.INK)


def _advancing(followed: FollowedTournament) -> set[int]:
    """Return who would go on from the groups, as the tables stand."""
    info = followed.info
    if info.plan.format != "groups":
        return set()
    begun = [rows for rows in info.tables if any(row.played for row in rows)]
    thirds = across_groups(row for rows in begun for row in rows[2:3])
    best = thirds[: thirds_advancing(info.plan, len(info.tables))]
    return {row.entrant for row in (*best, *(row for rows in begun for row in rows[:2]))}


def _live_scores(followed: FollowedTournament) -> dict[int, str]:
    """Return the live score of each entrant that is playing, with its own figure first."""
    found = {}
    for match in followed.info.live:
        for seat, own in enumerate(match.score[: len(match.seats)]):
            others = [score for other, score in enumerate(match.score) if other != seat]
            found[match.seats[seat]] = "–".join(map(str, (own, *others)))
    return {} if followed.info.pairings[-1].knockout else found
