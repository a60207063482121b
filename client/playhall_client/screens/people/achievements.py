"""The figures in a profile: records, each game's rating with its graph, and trophies."""

from collections.abc import Mapping, Sequence

from playhall.i18n import gettext, ngettext, pgettext
from playhall.protocol.people import Profile, Standing, Tally, Trophy
from playhall_client.base.colour import Colour
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import bot_name
from playhall_client.i18n.formats import date, joined
from playhall_client.screens.tournament.labels import tournament_title
from playhall_client.screens.words import game_title, matches_to_settle, record
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT
from playhall_client.ui.widgets.controls import caption

_PLACES: dict[int, tuple[str, Colour]] = {
    1: (gettext("1st of {entrants}"), theme.MEDALS[0]),
    2: (gettext("2nd of {entrants}"), theme.MEDALS[1]),
    3: (gettext("3rd of {entrants}"), theme.MEDALS[2]),
}
_RECORD_HEIGHT = 58
_LEAST_RANGE = 40
"""A graph spans at least this many points, so that a small change looks small."""


def draw_records(ui: Ui, column: Rect, profile: Profile, *, own: bool) -> None:
    """Draw the player's whole record and, unless it is their own, yours against them."""
    theirs, total = profile.head_to_head, sum(profile.record.values(), Tally())
    tallies: dict[str, Tally] = (
        {pgettext("profile", "Record"): total} if total.played or profile.kind != "bot" else {}
    )
    if not own:
        tallies[gettext("You against them")] = Tally(theirs.lost, theirs.drawn, theirs.won)
    style = theme.SMALL if ui.narrow else theme.STRONG
    texts = [
        record(each) if each.played else gettext("No matches yet") for each in tallies.values()
    ]
    cells = _record_cells(column, [ui.paint.width(text, style) for text in texts])
    for cell, (title, tally), text in zip(cells, tallies.items(), texts, strict=True):
        ui.paint.fill(cell, theme.WASH, theme.RADIUS)
        inside = cell.inset(10, 8)
        caption(ui, inside, title)
        ui.paint.text(inside, text, style, theme.INK if tally.played else theme.MUTED)


def _record_cells(column: Rect, widths: list[float]) -> list[Rect]:
    """Cut a cell for each text of these widths off the column, side by side if they all fit."""
    cells = list(column.copy().cut_top(_RECORD_HEIGHT).columns(len(widths), theme.GAP))
    if any(width + 20 > cell.w for width, cell in zip(widths, cells, strict=True)):
        cells = [column.cut_top(_RECORD_HEIGHT, theme.GAP) for _ in widths]
        column.cut_top(14 - theme.GAP)
    else:
        column.cut_top(_RECORD_HEIGHT, 14)
    return cells


def draw_ratings(ui: Ui, column: Rect, profile: Profile) -> None:
    if profile.ratings:
        caption(ui, column, gettext("Ratings"))
    for game, standing in profile.ratings.items():
        has_graph = len(standing.history) > 1
        rect = column.cut_top(108 if ui.narrow and has_graph else 64, 6)
        ui.paint.fill(rect, theme.WASH, theme.RADIUS)
        inside = rect.inset(12, 10)
        if has_graph:
            graph = inside.cut_bottom(38, 6) if ui.narrow else inside.cut_right(240, 20)
            _draw_graph(ui, graph, standing)
        _draw_standing(ui, inside, game, standing)
    column.cut_top(8 * bool(profile.ratings))


def _draw_standing(ui: Ui, rect: Rect, game: str, standing: Standing) -> None:
    paint, line = ui.paint, rect.cut_top(24)
    ink = theme.MUTED if standing.provisional else theme.INK
    points = f"{standing.rating}?" if standing.provisional else str(standing.rating)
    paint.text(line.cut_right(64), points, theme.HEADING, ink, RIGHT)
    paint.text(line, game_title(game), theme.STRONG)
    if standing.provisional:
        note: str = ngettext(
            "Provisional for {count} more match",
            "Provisional for {count} more matches",
            matches_to_settle(standing.played),
        )
    else:
        won = gettext("Won {won} of {played}", won=standing.won, played=standing.played)
        rank = gettext("Rank {rank}", rank=standing.rank)
        note = joined(" · ", [rank, won if standing.played else ""])
    paint.text(rect, note, theme.SMALL, theme.GOLD if standing.provisional else theme.MUTED)


def _draw_graph(ui: Ui, rect: Rect, standing: Standing) -> None:
    """Draw the rating after each match, with its highest and lowest values beside the line."""
    paint, history = ui.paint, standing.history
    low, high = min(history), max(history)
    scale = rect.cut_right(30, 6)
    paint.fill(rect, theme.WELL, 6)
    if low < high:
        paint.text(scale.cut_top(13), str(high), theme.TINY, theme.FAINT, RIGHT)
        paint.text(scale.cut_bottom(13), str(low), theme.TINY, theme.FAINT, RIGHT)
    plot, span = rect.inset(7, 6), max(high - low, _LEAST_RANGE)
    points = [
        plot.at(n / (len(history) - 1), 0.5 - (value - (low + high) / 2) / span)
        for n, value in enumerate(history)
    ]
    ink = theme.GOLD if standing.provisional else theme.ACCENT
    paint.line(points, ink, 1.5)
    paint.disc(points[-1], 3, ink)


def draw_trophies(ui: Ui, column: Rect, trophies: Sequence[Trophy]) -> None:
    if trophies:
        caption(ui, column, gettext("Trophies"))
    for trophy in trophies:
        row, (place, ink) = column.cut_top(26), _PLACES.get(trophy.place, ("", theme.MUTED))
        ui.paint.icon(row.cut_left(18, 8).centre, "trophy", 17, ink)
        day = date(trophy.ended)
        cell = row.cut_right(ui.paint.width(day, theme.TINY) + 1, 6)
        ui.paint.text(cell, day, theme.TINY, theme.FAINT, RIGHT)
        text = place.format(entrants=trophy.entrants)
        row.cut_left(ui.paint.text(row, text, theme.SMALL_STRONG, ink), 8)
        title = tournament_title(trophy.title)
        if ui.paint.width(title, theme.SMALL) > row.w:
            row = column.cut_top(18, 4)
            row.cut_left(18, 8)
        ui.paint.text(row, title, theme.SMALL)
    column.cut_top(12 * bool(trophies))


def draw_bot_records(ui: Ui, column: Rect, records: Mapping[str, Mapping[str, Tally]]) -> None:
    """Draw a player's record against each bot, which is given by game and then by level."""
    if records:
        caption(ui, column, gettext("Against the bots"))
    for game, levels in records.items():
        rect = column.cut_top(22 * (len(levels) + ui.narrow) + 12, 6)
        ui.paint.fill(rect, theme.WASH, theme.RADIUS)
        inside = rect.inset(11, 6)
        title = inside.cut_top(22) if ui.narrow else inside.cut_left(220).cut_top(22)
        ui.paint.text(title, game_title(game), theme.SMALL_STRONG)
        for level, tally in levels.items():
            row = inside.cut_top(22)
            row.cut_left(ui.paint.text(row, bot_name(level), theme.SMALL, theme.LAVENDER), 8)
            ui.paint.text(row, record(tally), theme.SMALL, theme.MUTED, RIGHT)
    column.cut_top(8 * bool(records))
