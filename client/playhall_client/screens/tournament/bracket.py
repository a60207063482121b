"""The knockout's bracket. It shows as many rounds as fit, and arrows move through the rest."""

from functools import partial
from itertools import groupby

from playhall.i18n import gettext
from playhall.protocol.tournaments import TournamentInfo
from playhall.tournament import schedule
from playhall.tournament.bracket import thirds_advancing
from playhall.tournament.model import THIRD_PLACE, Pairing
from playhall_client.base.rect import Rect
from playhall_client.screens.tournament.labels import (
    LIVE,
    DrawnName,
    draw_entrant,
    link_entrants,
    scores,
    stage_name,
    went_through,
)
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT
from playhall_client.ui.widgets.controls import button

_LEAST_WIDTH, _MOST_WIDTH, _GAP = 160, 250, 14
_SIDE = 21
"""The height of one side's line."""

_Column = tuple[str, list[Pairing | None]]
"""A round's stage and its pairings, with `None` for one whose sides are not known yet."""


class BracketView:
    def __init__(self) -> None:
        self._first: int | None = None
        """The first round that is shown, if the player has chosen one."""

    def draw(self, ui: Ui, area: Rect, followed: FollowedTournament) -> None:
        columns = _columns(followed.info)
        if not columns:
            text = gettext("The knockout follows the groups.")
            ui.paint.text(area, text, colour=theme.MUTED, align=CENTRE)
            return
        count = min(max(int((area.w + _GAP) // (_LEAST_WIDTH + _GAP)), 1), len(columns))
        reached = sum(pairings[0] is not None for _, pairings in columns)
        too_tall = sum(_total_height(pairings) > area.h for _, pairings in columns[:-1])
        last_first = max(len(columns) - count, too_tall)
        first = min(max(reached - 2, 0) if self._first is None else self._first, last_first)
        shown = columns[first : first + count]
        area = area.centred(len(shown) * (_MOST_WIDTH + _GAP))
        head = area.cut_top(theme.SMALL_CONTROL, 6)
        for (stage, _), cell in zip(shown, head.columns(len(shown), _GAP), strict=True):
            ui.paint.text(cell, stage_name(stage).upper(), theme.CAPTION, theme.FAINT, CENTRE)
        for name, cell, icon, step, tip in (
            ("earlier", head.cut_left(head.h), "chevron-left", -1, gettext("Earlier rounds")),
            ("later", head.cut_right(head.h), "chevron-right", 1, gettext("Later rounds")),
        ):
            if 0 <= first + step <= last_first and button(
                ui, name, cell, icon=icon, tip=tip, eager=True
            ):
                self._first = first + step
        with ui.scroll(f"bracket:{first}", area, keys=True) as column:
            inputs = (followed.info, followed.own, area.copy(), column.y, first)
            draw = partial(_draw_columns, ui, column, area.h, followed, shown)
            column.y, names = ui.paint.keep("bracket", inputs, draw)
            link_entrants(ui, "bracket", followed, names)


def _columns(info: TournamentInfo) -> list[_Column]:
    """Return the knockout's rounds, and between two sides also those that are still to come."""
    played = [p for p in info.pairings if p.knockout and p.stage != THIRD_PLACE]
    columns: list[_Column] = [
        (stage, list(pairings))
        for (_, stage), pairings in groupby(played, lambda each: (each.round, each.stage))
    ]
    qualified = 2 * len(info.tables) + thirds_advancing(info.plan, len(info.tables))
    size = len(columns[-1][1]) if columns else schedule.bracket_size(qualified)
    while (size := size // 2) and info.plan.games[0].usual == 2:
        columns.append((schedule.duel_stage(size), [None] * size))
    return columns


def _draw_columns(
    ui: Ui, column: Rect, least: float, followed: FollowedTournament, shown: list[_Column]
) -> tuple[float, list[DrawnName]]:
    """Return where the columns end, and the names in their pairings."""
    info, names = followed.info, []
    third = next((p for p in info.pairings if p.stage == THIRD_PLACE), None)
    needed = max(_total_height(pairings) for _, pairings in shown)
    whole = column.cut_top(max(needed, min(least - 2, 3 * needed), 220 if third else 0))
    cells = whole.columns(len(shown), _GAP)
    for index, ((stage, pairings), cell) in enumerate(zip(shown, cells, strict=True)):
        for number, pairing in enumerate(pairings):
            x, y = cell.at(0.5, (number + 0.5) / len(pairings))
            box = Rect.around((x, y), cell.w, _height(pairing))
            if index + 1 < len(shown) and info.plan.games[0].usual == 2:
                bend, to = (
                    box.right + _GAP / 2,
                    cell.at(0, (number // 2 * 2 + 1) / len(pairings))[1],
                )
                ui.paint.line(
                    [(box.right, y), (bend, y), (bend, to), (bend + _GAP / 2, to)], theme.EDGE
                )
            names += _draw_box(ui, box, followed, pairing)
            if index and not pairing:
                _draw_arrivals(ui, box, followed, shown[index - 1][1][2 * number : 2 * number + 2])
            if third and stage == "final":
                title = Rect(box.x, box.bottom + 10, box.w, 20)
                text = stage_name(THIRD_PLACE).upper()
                ui.paint.text(title, text, theme.CAPTION, theme.FAINT, CENTRE)
                names += _draw_box(ui, box.moved(0, box.h + 32), followed, third)
    return column.y, names


def _total_height(pairings: list[Pairing | None]) -> float:
    return sum(_height(pairing) + 6 for pairing in pairings)


def _height(pairing: Pairing | None) -> float:
    return _SIDE * max(len(pairing.sides) if pairing else 2, 2) + 4


def _draw_arrivals(
    ui: Ui, box: Rect, followed: FollowedTournament, feeders: list[Pairing | None]
) -> None:
    """Name those who have already won their way into a pairing that is still to come."""
    lines = box.inset(7, 2)
    for feeder in feeders:
        line = lines.cut_top(_SIDE)
        if feeder and feeder.places and ui.visible(line):
            draw_entrant(ui, line, followed, feeder.sides[feeder.places.index(1)])


def _draw_box(
    ui: Ui, box: Rect, followed: FollowedTournament, pairing: Pairing | None
) -> list[DrawnName]:
    if not ui.visible(box):
        return []
    ui.paint.fill(box, theme.WASH.faded(1 if pairing else 0.5), 8)
    if not pairing:
        return []
    live, lines, names = followed.info.live_match(pairing.number), box.inset(7, 2), []
    if live:
        ui.paint.outline(box, LIVE.faded(0.7), 8)
    for side, score in zip(pairing.sides, scores(followed.info, pairing), strict=True):
        line, won = lines.cut_top(_SIDE), went_through(pairing, side)
        style = theme.SMALL_STRONG if won else theme.SMALL
        ink = theme.FAINT if pairing.places and not won else theme.INK
        if score:
            ui.paint.text(line.cut_right(18, 2), score, style, LIVE if live else ink, RIGHT)
        names.append(draw_entrant(ui, line, followed, side, style, ink))
    if len(pairing.sides) == 1:
        ui.paint.text(lines.inset(21, 0), gettext("Bye"), theme.SMALL, theme.FAINT)
    return names
