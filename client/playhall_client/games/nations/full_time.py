"""The result dialog: the score, the scorers, the statistics, the shots and the momentum."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from playhall.game import Data
from playhall.games.nations.figures import ON_TARGET
from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import HALF_GOAL, HALF_LENGTH, HALF_WIDTH, MATCH_TICKS
from playhall.remote import Room
from playhall_client.games.nations import commentary, panel_texts
from playhall_client.games.nations.colours import Kit
from playhall_client.games.nations.team_labels import nameplate
from playhall_client.kit import (
    CENTRE,
    LEFT,
    RIGHT,
    WHITE,
    Colour,
    Dialog,
    Point,
    Rect,
    Table,
    Ui,
    clamp,
    controls,
    theme,
)
from playhall_client.look import gettext, joined, number, pgettext

TURF = Colour.hex("#123a2b")
CHALK = WHITE.faded(0.3)
_BESIDE, _STACKED = (130, 232), (300, 364)
"""The least and the most height of the two charts, side by side and one above the other."""
_LEGEND = {
    "goal": pgettext("shot", "Goal"),
    "saved": pgettext("shot", "Saved"),
    "wide": pgettext("shot", "Missed or blocked"),
}


class Statistic(NamedTuple):
    """One row of the statistics. Each pair has the home side first."""

    label: str
    values: Sequence[float]
    texts: Sequence[str]


class FullTime(Dialog):
    width = 720.0

    def __init__(
        self, table: Table, view: Data, kits: Sequence[Kit], open_setup: Callable[[], None]
    ) -> None:
        super().__init__(panel_texts.FULL_TIME)
        self._table, self._view, self._kits, self._open_setup = table, view, kits, open_setup
        self._inks = [kit.shirt.legible for kit in kits]
        self._scorers, self._statistics = _scorers(view), _statistics(view)
        self._charts_height = 0

    def content(self, ui: Ui, column: Rect) -> None:
        wide = column.w > 520
        self._draw_result(ui, column, wide=wide)
        self._draw_scorers(ui, column)
        # Where the charts may have to scroll, the buttons come before them.
        short = ui.window.h < 700
        if short:
            self._draw_buttons(ui, column.cut_top(theme.CONTROL, theme.MARGIN))
        self._draw_statistics(ui, column)
        self._draw_charts(ui, column, wide=wide)
        if not short:
            self._draw_buttons(ui, column.cut_top(theme.CONTROL))

    def _draw_charts(self, ui: Ui, column: Rect, *, wide: bool) -> None:
        """Draw the charts in the height that the rest of the dialog leaves in the window."""
        room = self._charts_height + self._spare_height(ui)
        stacked = not wide and room >= _STACKED[0]
        least, most = _STACKED if stacked else _BESIDE if wide else (_BESIDE[0], _BESIDE[0] + 20)
        self._charts_height = round(clamp(room - 1, least, most))
        rect = column.cut_top(self._charts_height, 12)
        if stacked:
            momentum = rect.cut_bottom(rect.h * 0.32, 6)
            legend, shots = rect.cut_bottom(16, 4), rect
        else:
            shots, momentum = rect.columns(2, 20 if wide else 10)
            legend = shots.cut_bottom(16, 4)
            if not wide:  # The legend is wider than the map, so it goes below both charts.
                legend.w = rect.w
                momentum.cut_bottom(legend.h)
        self._draw_shot_map(ui, shots)
        self._draw_legend(ui, legend)
        self._draw_momentum(ui, momentum)

    def _draw_result(self, ui: Ui, column: Rect, *, wide: bool) -> None:
        paint, view, row = ui.paint, self._view, column.cut_top(52, 2)
        middle = row.centred(130 if wide else 96)
        paint.text(
            middle,
            "{} - {}".format(*view["score"]),
            theme.DISPLAY if wide else theme.Style(38, "Bold"),
            align=CENTRE,
        )
        for side, cell in enumerate((row.cut_left((row.w - middle.w) / 2, middle.w), row)):
            name, rating = commentary.team_name(view, side), view["teams"][side]["rating"]
            nameplate(ui, cell, self._kits[side], side, name, panel_texts.rating(rating))
        verdict = commentary.verdict(view)
        if paint.width(verdict, theme.SMALL_STRONG) > column.w:
            verdict = commentary.verdict(view, "code")
        paint.text(column.cut_top(20, 10), verdict, theme.STRONG, theme.ACCENT, CENTRE)

    def _draw_scorers(self, ui: Ui, column: Rect) -> None:
        rows = column.cut_top(17 * max(map(len, self._scorers)), 8).columns(2, 12)
        for cell, scorers, align in zip(rows, self._scorers, (LEFT, RIGHT), strict=True):
            for text in scorers:
                ui.paint.text(cell.cut_top(17), text, theme.TINY, theme.MUTED, align)

    def _draw_statistics(self, ui: Ui, column: Rect) -> None:
        paint = ui.paint
        for label, (home, away), texts in self._statistics:
            row, bar = column.cut_top(18, 2), column.cut_top(4, 5)
            paint.text(row, texts[0], theme.SMALL_STRONG)
            paint.text(row, label, theme.TINY, theme.MUTED, CENTRE)
            paint.text(row, texts[1], theme.SMALL_STRONG, align=RIGHT)
            share = home / (home + away) if home + away else 0.5
            paint.fill(bar.cut_left((bar.w - 4) * share, 4), self._inks[0], 2)
            paint.fill(bar, self._inks[1], 2)
        column.cut_top(6)

    def _draw_shot_map(self, ui: Ui, rect: Rect) -> None:
        paint = ui.paint
        controls.caption(ui, rect, gettext("Shot map"))
        scale = min(rect.w / (2 * HALF_LENGTH + 2), rect.h / (2 * HALF_WIDTH + 2))
        paint.fill(rect, TURF, theme.RADIUS)

        def at(x: float, y: float) -> Point:
            return rect.centre[0] + x * scale, rect.centre[1] + y * scale

        paint.outline(
            Rect.around(rect.centre, 2 * HALF_LENGTH * scale, 2 * HALF_WIDTH * scale), CHALK
        )
        paint.line([at(0, -HALF_WIDTH), at(0, HALF_WIDTH)], CHALK)
        paint.circle(rect.centre, 4.2 * scale, CHALK)
        for x in (-HALF_LENGTH, HALF_LENGTH):
            paint.line([at(x, -8.4), at(x * 0.69, -8.4), at(x * 0.69, 8.4), at(x, 8.4)], CHALK)
            paint.line([at(x, -HALF_GOAL), at(x, HALF_GOAL)], WHITE, 2.5)
        for side, _, x, y, outcome in sorted(
            self._view["shots"], key=lambda shot: shot[4] == "goal"
        ):
            _draw_shot(ui, at(x / 10, y / 10), outcome, self._inks[side])

    def _draw_legend(self, ui: Ui, row: Rect) -> None:
        for outcome, label in _LEGEND.items():
            _draw_shot(ui, row.cut_left(14, 4).centre, outcome, theme.MUTED)
            row.cut_left(ui.paint.text(row, label, theme.TINY, theme.MUTED), 14)

    def _draw_momentum(self, ui: Ui, rect: Rect) -> None:
        """Draw the momentum chart, with the home side above the axis and the away side below."""
        paint, bars = ui.paint, self._view["momentum"]
        controls.caption(ui, rect, gettext("Momentum"))
        axis = rect.cut_bottom(16, 4)
        for share in (LEFT, CENTRE, RIGHT):
            paint.text(axis, commentary.clock(share * MATCH_TICKS), theme.TINY, theme.FAINT, share)
        paint.fill(rect, theme.WELL, theme.RADIUS)
        chart, tallest = rect.inset(8, 16), max(30, *map(abs, bars))
        for cell, value in zip(chart.columns(len(bars), 2), bars, strict=True):
            height = max(abs(value) / tallest * chart.h / 2, 1)
            top = chart.centre[1] - (height if value > 0 else 0)
            paint.fill(Rect(cell.x, top, cell.w, height), self._inks[value <= 0], 2)
        paint.line([chart.at(0, 0.5), chart.at(1, 0.5)], CHALK)
        for side, clock in self._view["goals"]:
            spot = (chart.at(clock / MATCH_TICKS, 0)[0], rect.inset(9).at(0, side)[1])
            _draw_shot(ui, spot, "goal", self._inks[side])

    def _draw_buttons(self, ui: Ui, row: Rect) -> None:
        table = self._table
        if table.info.fixture:
            label = (
                gettext("Tables and results")
                if table.info.repeat
                else gettext("Back to the tournament")
            )
            if controls.button(ui, "tournament", row, label, "trophy", controls.PRIMARY):
                table.to_tournament()
            return
        if not table.owned:
            wait = panel_texts.waiting(over=True, owner=False, repeat=table.info.repeat)
            ui.paint.text(row, wait, theme.SMALL, theme.MUTED, CENTRE)
            return
        setup, rematch, next_fixture = row.columns(3, 6)
        if controls.button(ui, "setup", setup, panel_texts.MATCH_SETUP):
            self.close()
            self._open_setup()
        if controls.button(ui, "rematch", rematch, gettext("Rematch")):
            table.ask(Room.start)
        if controls.button(
            ui, "next", next_fixture, panel_texts.NEXT_FIXTURE, finish=controls.PRIMARY
        ):
            table.ask(Room.start, vary=True)


def _scorers(view: Data) -> list[list[str]]:
    """List each side's scorers with their minutes, as in a match report."""
    minutes: list[dict[str, list[str]]] = [{}, {}]
    for (side, clock), player in zip(view["goals"], view.get("scorers", ()), strict=False):
        if player == NOBODY:
            name = pgettext("scorer", "Scrambled")
        else:
            name = pgettext("scorer", "No. {number}", number=commentary.shirt_number(player))
        minutes[side].setdefault(name, []).append(f"{math.ceil(90 * clock / MATCH_TICKS)}’")
    return [
        [joined("  ", [name, " ".join(times)]) for name, times in scorers.items()]
        for scorers in minutes
    ]


def _statistics(view: Data) -> list[Statistic]:
    def plain(label: str, values: Sequence[float], decimals: int = 0) -> Statistic:
        return Statistic(label, values, [number(value, decimals) for value in values])

    outcomes = [[shot[4] for shot in view["shots"] if shot[0] == side] for side in (0, 1)]
    on_target = [sum(outcome in ON_TARGET for outcome in each) for each in outcomes]
    statistics = [
        plain(gettext("Possession, %"), view["possession"]),
        plain(pgettext("football", "Shots"), [len(each) for each in outcomes]),
        plain(gettext("On target"), on_target),
    ]
    if "expected" in view:  # Rules version 1 counted neither of these.
        chances = list(zip(view["shots"], view["expected"], strict=True))
        expected = [sum(x for shot, x in chances if shot[0] == side) / 100 for side in (0, 1)]
        passes = [
            pgettext("passes", "{completed} of {tried}", completed=completed, tried=tried)
            for completed, tried in view["passes"]
        ]
        statistics += [
            plain(gettext("Expected goals"), expected, 1),
            Statistic(gettext("Passes completed"), [each[0] for each in view["passes"]], passes),
        ]
    return statistics


def _draw_shot(ui: Ui, centre: Point, outcome: str, colour: Colour) -> None:
    if outcome == "goal":
        ui.paint.disc(centre, 6.5, WHITE)
        ui.paint.disc(centre, 5.3, colour)
        ui.paint.disc(centre, 2, theme.NIGHT)
    elif outcome == "saved":
        ui.paint.disc(centre, 3.8, colour)
    else:
        ui.paint.circle(centre, 3.3, colour, 1.3)
