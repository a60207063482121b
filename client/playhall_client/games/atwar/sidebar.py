"""The status panel, log and buttons: beside the board, or in a tall window above and below it."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil, floor

import pygame

from playhall.games.atwar.checks import PHASE_NAMES
from playhall.games.atwar.model import Phase, State
from playhall.games.atwar.world import continent_bonus
from playhall_client.games.atwar.map.timing import AtWarDirector
from playhall_client.games.atwar.names import NAMES
from playhall_client.games.atwar.orders import bar
from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.games.atwar.orders.forfeit import ForfeitQuestion
from playhall_client.games.atwar.orders.shortcuts import PHASES
from playhall_client.games.atwar.overlays import featured_seat
from playhall_client.games.atwar.pinned_chat import draw_pinned_chat
from playhall_client.games.atwar.text_layout import cells_for
from playhall_client.games.atwar.tips import next_tip
from playhall_client.kit import (
    CENTRE,
    RIGHT,
    Colour,
    Painter,
    Props,
    Rect,
    Table,
    Tone,
    Touch,
    Ui,
    clamp,
    controls,
    log_panel,
    seat_link,
    theme,
)
from playhall_client.look import Cast, gettext, pgettext

LOG_COLOURS: Mapping[Tone, Colour] = {
    "chat": theme.LAVENDER,
    "notice": theme.RED.faded(0.85),
    "event": theme.RED.faded(0.85),
    "highlight": theme.RED.lighter(0.15),
    "warning": theme.RED.lighter(0.15),
}

_BUTTON_HEIGHT = 48
_ORDER_PANEL_HEIGHT = 2 * bar.HEIGHT + 30
"""The height of the panel of orders, without its note on the keys."""
_ORDER_ROW_WIDTH, _ORDER_ROW_HEIGHT = 440, bar.HEIGHT + 6
_LEAST_LOG_HEIGHT = 126
_STANDING_WIDTH = 32
_PHASE_KEYS = (pygame.KSCAN_1, pygame.KSCAN_2, pygame.KSCAN_3)
_KEYS = gettext("Keys: Q switch, − + number, 1 2 3 phase")
_NOTE = theme.Style(12)
_ANYWAY = {
    "reinforce": gettext("Reinforce anyway"),
    "attack": gettext("Attack anyway"),
    "move": gettext("Move anyway"),
}
_BUTTONS = {
    "next_phase": (gettext("Next Phase"), gettext("Next Phase (N)"), pygame.KSCAN_N),
    "end_turn": (gettext("End Turn"), gettext("End Turn (E)"), pygame.KSCAN_E),
}
"""Each button's label, tooltip and key."""
_ROOM_FOR_LOG = 544
"""In a lower area, as above a review, a replay leaves the log out."""


class Sidebar:
    def __init__(self, props: Props, orders: Orders, director: AtWarDirector) -> None:
        self._director, self._show = director, props.show
        self._chat, self._table, self._orders = props.chat, props.table, orders

    def draw_beside(self, ui: Ui, area: Rect, width: float, state: State) -> None:
        """Draw the panels, cutting them off the right of `area`.

        In a short window the order bar goes under the board, so that the log keeps some room.
        """
        rect = area.cut_right(width, theme.MARGIN)
        if not self._table.replaying:
            self._draw_buttons(ui, rect.cut_bottom(_BUTTON_HEIGHT, theme.GAP), state)
        inside = ui.panel(rect.cut_top(222, theme.GAP), 14, self._tint(state))
        self._draw_turn(ui, inside.cut_top(26, 10), state)
        self._draw_phases(ui, inside.cut_top(26, 12), state)
        tip = next_tip(self._table, state, self._orders)
        draw = partial(self._draw_details, ui, inside.copy(), state, tip)
        ui.paint.keep("details", (inside, state, self._orders.source, tip), draw)
        keys_height = ui.paint.height(_KEYS, width - 20, _NOTE)
        if rect.h < _ORDER_PANEL_HEIGHT + keys_height + _LEAST_LOG_HEIGHT:
            if self._table.mine:
                row = area.cut_bottom(_ORDER_ROW_HEIGHT, 4).centred(_ORDER_ROW_WIDTH)
                self._draw_order_row(ui, row, state)
        elif self._playing(state):
            panel = rect.cut_top(_ORDER_PANEL_HEIGHT + keys_height, theme.GAP)
            inside = ui.panel(panel, 10, self._tint(state))
            switch, number = inside.cut_top(bar.HEIGHT, 4), inside.cut_top(bar.HEIGHT, 4)
            self._draw_order_bar(ui, switch, number.inset(2, 0))
            note = inside.centred(ui.paint.width(_KEYS, _NOTE) + 2, keys_height)
            ui.paint.paragraph(note, _KEYS, _NOTE, theme.FAINT)
        self._draw_log(ui, rect)

    def draw_around(self, ui: Ui, area: Rect, state: State) -> Rect:
        """Draw the panels, cutting them off the top and bottom of `area`.

        Return the part of the status panel that the dice may cover.
        """
        if not self._table.replaying:
            self._draw_buttons(ui, area.cut_bottom(_BUTTON_HEIGHT, 6), state)
        if not (self._table.replaying and area.h < _ROOM_FOR_LOG):
            log = area.cut_bottom(clamp(area.h - 530, _LEAST_LOG_HEIGHT, 260), 6)
            if self._playing(state):
                self._draw_order_row(ui, log.cut_top(_ORDER_ROW_HEIGHT, 4), state)
            self._draw_log(ui, log)
        status = area.cut_top(104, 6)
        inside = ui.panel(status, 8, self._tint(state)).inset(2, 0)
        head = inside.cut_top(28, 3)
        self._draw_phases(ui, head.cut_right(192, 6), state)
        self._draw_turn(ui, head, state, with_round=False)
        _draw_statistics_in_line(ui, inside.cut_top(20, 1), self._table, state)
        row = inside.cut_top(18)
        selected = gettext("Selected: {territory}", territory=self._source_name())
        row.cut_left(ui.paint.text(row, selected, theme.TINY), 6)
        self._draw_standings(ui, row, state)
        ui.paint.text(inside, next_tip(self._table, state, self._orders), theme.TINY, theme.MUTED)
        return status.inset(2).cut_bottom(43)

    def _draw_details(self, ui: Ui, column: Rect, state: State, tip: str) -> None:
        _draw_statistics(ui, column.cut_top(44, 8), self._table, state)
        self._draw_selection(ui, column.cut_top(28, 6))
        fits = ui.paint.height(tip, column.w, theme.SMALL) <= column.h
        ui.paint.paragraph(column, tip, theme.SMALL if fits else theme.TINY, theme.MUTED)

    def _draw_standings(self, ui: Ui, row: Rect, state: State) -> None:
        """Draw each seat's number of territories, if there is room."""
        if row.w >= _STANDING_WIDTH * state.seats:
            for seat, cell in enumerate(
                row.cut_right(_STANDING_WIDTH * state.seats).columns(state.seats)
            ):
                ui.paint.mark(cell.cut_left(17).at(0.6, 0.5), 3.8, self._table.colour(seat), seat)
                ui.paint.text(cell, str(len(state.owned(seat))), theme.CAPTION)

    def _playing(self, state: State) -> bool:
        return state.seat in self._table.mine and not state.over

    def _draw_order_row(self, ui: Ui, rect: Rect, state: State) -> None:
        if self._playing(state):
            row = ui.panel(rect, 3, self._tint(state))
            self._draw_order_bar(ui, row.cut_left(0.48 * row.w, 8), row)

    def _draw_order_bar(self, ui: Ui, switch: Rect, number: Rect) -> None:
        bar.draw_order_bar(ui, switch, number, self._orders, dice_shown=self._director.caught_up)

    def _tint(self, state: State) -> Colour:
        return theme.GLASS.mixed(self._table.colour(state.seat), 0.13 * self._table.my_move)

    def _draw_turn(self, ui: Ui, row: Rect, state: State, *, with_round: bool = True) -> None:
        table, seat = self._table, featured_seat(self._table, state)
        inputs = (row, seat, table.cast, state.over, state.round if with_round else None)
        heading = ui.paint.keep("turn", inputs, partial(_draw_turn, ui.paint, table, *inputs))
        if not (state.over or seat in table.mine):
            seat_link(ui, table, seat, heading, "mover")

    def _draw_phases(self, ui: Ui, rect: Rect, state: State) -> None:
        paint, colour = ui.paint, self._table.colour(featured_seat(self._table, state))
        cells = paint.keep("phase cells", rect, partial(_phase_cells, paint, rect))
        can_order, touches = self._orders.can_order, {}
        for cell, phase, key in zip(cells, PHASES, _PHASE_KEYS, strict=True):
            enabled = can_order and phase != state.phase
            touch = ui.touch(f"phase:{phase}", cell, enabled=enabled)
            touches[phase] = touch if enabled else None
            if touch.clicked or (enabled and ui.pressed(key)):
                self._ask_first(_ANYWAY[phase], partial(self._orders.go_to, phase))
        place = ui.ease("phase", PHASES.index(state.phase))
        inputs = (rect, state.phase, place, colour, touches)
        paint.keep("phases", inputs, partial(_draw_phases, paint, *inputs))

    def _end_turn(self) -> None:
        self._ask_first(gettext("End turn anyway"), self._orders.end_turn)

    def _ask_first(self, label: str, order: Callable[[], None]) -> None:
        """Give an order, after a question if it would forfeit troops."""
        if self._orders.state.troops:
            self._show(ForfeitQuestion(self._orders, label, order))
        else:
            order()

    def _draw_selection(self, ui: Ui, row: Rect) -> None:
        ui.paint.line([row.at(0, 0), row.at(1, 0)], theme.EDGE)
        row.cut_top(4)
        row.cut_left(
            ui.paint.text(row, pgettext("territory", "Selected"), theme.SMALL, theme.MUTED), 8
        )
        ink = theme.GOLD if self._orders.source else theme.FAINT
        ui.paint.text(row, self._source_name(), theme.SMALL_STRONG, ink, RIGHT)

    def _source_name(self) -> str:
        return NAMES[self._orders.source] if self._orders.source else pgettext("territory", "None")

    def _draw_log(self, ui: Ui, rect: Rect) -> None:
        draw_pinned_chat(ui, rect, self._table)
        log_panel(ui, rect, self._table, self._chat, self._director.unshown_step, LOG_COLOURS)

    def _draw_buttons(self, ui: Ui, row: Rect, state: State) -> None:
        orders = self._orders
        ending = state.phase == "move"
        advancing = not (ending or state.troops or orders.source or orders.conquest)
        actions = (
            ("next_phase", orders.next_phase, advancing),
            ("end_turn", self._end_turn, ending),
        )
        for cell, (name, on_press, likely) in zip(row.columns(2, theme.GAP), actions, strict=True):
            label, tooltip, key = _BUTTONS[name]
            ui.paint.glass(cell, theme.RADIUS)
            finish = controls.PRIMARY if likely and orders.can_order else controls.PLAIN
            pressed = controls.button(
                ui,
                name,
                cell,
                label,
                finish=finish,
                enabled=orders.can_order,
                tip=tooltip,
                eager=name == "next_phase",
            )
            if pressed or (orders.can_order and ui.pressed(key)):
                on_press()


def _draw_turn(
    paint: Painter, table: Table, row: Rect, seat: int, cast: Cast, over: bool, number: int | None
) -> Rect:
    """Draw whose turn it is and the round's `number`, and return where the former is."""
    row, colour = row.copy(), table.colour(seat)
    paint.mark(row.cut_left(14, 8).centre, 7, colour, seat)
    if number is not None:
        text = _round(number)
        paint.text(row.cut_right(paint.width(text, theme.TINY), 6), text, theme.TINY, theme.MUTED)
    text = gettext("Match over") if over else cast.whose_turn(seat)
    return row.cut_left(paint.text(row, text, theme.HEADING, colour.lighter(0.35)))


def _phase_cells(paint: Painter, rect: Rect) -> list[Rect]:
    return cells_for(rect, [paint.width(PHASE_NAMES[each], theme.CAPTION) + 6 for each in PHASES])


def _draw_phases(
    paint: Painter,
    rect: Rect,
    current: Phase,
    place: float,
    colour: Colour,
    touches: Mapping[Phase, Touch | None],
) -> None:
    """Draw the phases, with the highlight at `place`. One that is disabled has no touch."""
    cells = _phase_cells(paint, rect)
    paint.fill(rect, theme.WELL, 8)
    left, right, share = cells[floor(place)], cells[ceil(place)], place % 1
    thumb = Rect(left.x + share * left.w, rect.y, left.w + share * (right.w - left.w), rect.h)
    paint.fill(thumb, colour, 8)
    for cell, (phase, touch) in zip(cells, touches.items(), strict=True):
        if touch:
            paint.fill(cell.inset(1), theme.WASH.faded(1 + touch.glow), 7)
            if touch.focused:
                paint.outline(cell, theme.INK, 8, 2)
        ink = theme.NIGHT if phase == current else theme.INK if touch else theme.MUTED
        paint.text(cell, PHASE_NAMES[phase], theme.CAPTION, ink, CENTRE)


def _draw_statistics(ui: Ui, row: Rect, table: Table, state: State) -> None:
    paint, statistics = ui.paint, _statistics(table, state)
    cells = cells_for(row.inset(-8, 0), [paint.width(label, _NOTE) + 6 for label in statistics])
    for cell, (label, value) in zip(cells, statistics.items(), strict=True):
        paint.text(cell.cut_top(28), value, theme.TITLE, align=CENTRE)
        paint.text(cell.inset(2, 0), label, _NOTE, theme.MUTED, CENTRE)


def _draw_statistics_in_line(ui: Ui, row: Rect, table: Table, state: State) -> None:
    """Draw the statistics and the round. If they are too long, all the words shrink alike."""
    paint, statistics, round_text = ui.paint, _statistics(table, state), _round(state.round)
    words = sum(paint.width(text, theme.TINY) for text in (*statistics, round_text))
    numbers = sum(paint.width(value, theme.SMALL_STRONG) + 16 for value in statistics.values())
    size = floor(theme.TINY.size * (row.w - numbers) / words)
    style = theme.Style(clamp(size, 10, theme.TINY.size))
    for label, value in statistics.items():
        row.cut_left(paint.text(row, label, style, theme.MUTED), 4)
        row.cut_left(paint.text(row, value, theme.SMALL_STRONG), 12)
    paint.text(row, round_text, style, theme.MUTED, RIGHT)


def _round(number: int) -> str:
    return pgettext("match", "Round {round}", round=number)


def _statistics(table: Table, state: State) -> dict[str, str]:
    owned = state.owned(featured_seat(table, state))
    return {
        pgettext("territories", "Owned"): str(len(owned)),
        gettext("Continent bonus"): f"+{continent_bonus(owned)}",
        gettext("Troops left"): str(0 if state.over else state.troops),
    }
