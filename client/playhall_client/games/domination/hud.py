"""The panels around the board: the players, the actions left, the odds, the log and the chat."""

from collections.abc import Sequence
from functools import partial

from playhall.games.domination.model import ACTIONS_PER_TURN, State
from playhall_client.games.domination.board import Highlights
from playhall_client.games.domination.odds import draw_odds
from playhall_client.games.domination.orders import Orders, promising_orders
from playhall_client.games.domination.timing import DominationDirector
from playhall_client.games.domination.tips import next_tip
from playhall_client.kit import (
    CENTRE,
    LEFT,
    RIGHT,
    WHITE,
    Colour,
    Painter,
    Props,
    Rect,
    Table,
    Ui,
    controls,
    log_panel,
    seat_link,
    theme,
)
from playhall_client.look import gettext, joined, ngettext

OUTCOME_SECONDS = 2.8
"""How long a battle's outcome is shown, unless the player aims at another target."""

SLOW_ANSWER_SECONDS = 0.4
"""The tip says that an order is on its way only once the server has taken this long to answer."""

_STANDINGS, _TIP, _BUTTON = 72, 76, 48
_ROOM_FOR_LOG = 560
"""In a lower area, as above a review, a replay leaves the log and the button out."""


class Hud:
    def __init__(self, props: Props, orders: Orders, director: DominationDirector) -> None:
        self._chat = props.chat
        self._table = props.table
        self._orders = orders
        self._director = director
        self._sent_for = 0.0

    def draw(self, ui: Ui, area: Rect) -> tuple[Rect, Rect]:
        """Draw the panels. Return the area left for the board, and the area for `draw_tip`."""
        if self._table.replaying and area.w < 700 and area.h < _ROOM_FOR_LOG:
            area = area.inset(theme.GAP)
            self._draw_standings(ui, area.cut_top(_STANDINGS, 4).centred(640), self._director.shown)
            return area, area.cut_bottom(_TIP, 4).centred(640)
        if area.w < max(area.h, 700):
            area = area.inset(theme.GAP)
            self._draw_end_turn(ui, area, 6)
            log = area.cut_bottom(max(96, min(area.h - 480, 240)), 6)
        else:
            area = area.inset(theme.MARGIN)
            log = area.cut_right(max(256, ui.window.w / 5), theme.MARGIN)
            self._draw_end_turn(ui, log, theme.GAP)
        self._draw_standings(ui, area.cut_top(_STANDINGS, 4).centred(640), self._director.shown)
        log_panel(ui, log, self._table, self._chat, self._director.unshown_step)
        return area, area.cut_bottom(_TIP, 4).centred(640)

    def _draw_end_turn(self, ui: Ui, column: Rect, gap: float) -> None:
        """Draw the button, cutting it off the bottom of the column. A replay has none."""
        if self._table.replaying:
            return
        end_turn = column.cut_bottom(_BUTTON, gap)
        ui.paint.glass(end_turn, theme.RADIUS)
        enabled, tip = self._orders.can_order, gettext("End Turn (E)")
        little_left = enabled and not promising_orders(self._director.shown)
        finish = controls.PRIMARY if little_left else controls.PLAIN
        if controls.button(
            ui, "end_turn", end_turn, gettext("End Turn"), finish=finish, enabled=enabled, tip=tip
        ):
            self._orders.end_turn()

    def draw_tip(self, ui: Ui, rect: Rect, highlights: Highlights) -> None:
        """Draw the odds of the battle being aimed, or else the last battle, or else a tip."""
        state, latest = self._director.shown, self._director.latest
        inside = ui.panel(rect, 12)
        self._sent_for = self._sent_for + ui.dt if self._orders.unanswered else 0.0
        aim = highlights.aim
        if aim and state.squares[aim[1]].owner == 1 - state.seat:
            attackers, defenders = (state.squares[square].armies for square in aim)
            odds = (inside, attackers, defenders)
            ui.paint.keep("odds", odds, partial(draw_odds, ui, inside.copy(), attackers, defenders))
        elif latest and latest.event["type"] == "battle" and latest.age < OUTCOME_SECONDS:
            fight = latest.event
            battle = (fight["attackers"], fight["defenders"], fight["outcome"], latest.progress)
            ui.paint.keep("odds", (inside, battle), partial(draw_odds, ui, inside.copy(), *battle))
        else:
            tip = (inside, *self._tip(state, highlights))
            ui.paint.keep("tip", tip, partial(_draw_tip, ui, *tip))

    def _tip(self, state: State, highlights: Highlights) -> tuple[str, str]:
        latest = self._director.latest
        if latest and latest.age < OUTCOME_SECONDS and not self._orders.can_order:
            if latest.event["type"] == "stole":
                return gettext("A steal!"), gettext(
                    "The total win takes the weakest square beside it too."
                )
            if latest.event["type"] == "recruited":
                return gettext("New armies"), gettext(
                    "One for each square, sent to the front line."
                )
        if self._sent_for > SLOW_ANSWER_SECONDS:
            return gettext("Your order is on its way"), gettext(
                "The next must wait for its outcome."
            )
        return next_tip(self._table, state, highlights)

    def _draw_standings(self, ui: Ui, rect: Rect, state: State) -> None:
        paint, table = ui.paint, self._table
        inside = ui.panel(rect, 10).inset(4, 0)
        bar, middle = inside.cut_bottom(5, 6), inside.centred(104)
        draw = partial(_draw_sides, paint, table, inside, middle.w, state)
        sides = paint.keep("sides", (inside, state, table.cast), draw)
        for seat, (name, _) in enumerate(sides):
            seat_link(ui, table, seat, name)
        shares = [ui.ease(f"share:{seat}", share, 8) for seat, (_, share) in enumerate(sides)]
        paint.keep("shares", (bar, shares), partial(_draw_shares, paint, table, bar, shares))
        lit = [ui.ease(f"action:{n}", n < state.actions_left, 10) for n in range(ACTIONS_PER_TURN)]
        actions = (middle, state.actions_left, lit, table.colour(state.seat))
        paint.keep("actions", actions, partial(_draw_actions, paint, *actions))


def _draw_tip(ui: Ui, rect: Rect, headline: str, detail: str) -> None:
    lines = rect.centred(h=42)
    ui.paint.text(lines.cut_top(23), headline, theme.STRONG, align=CENTRE)
    ui.paint.text(lines, detail, theme.SMALL, theme.MUTED, CENTRE)


def _draw_sides(
    paint: Painter, table: Table, row: Rect, gap: float, state: State
) -> list[tuple[Rect, float]]:
    """Draw both sides. Return where each one's name is, and its share of the squares."""
    cast, sides = table.cast, []
    for seat, cell in enumerate(row.columns(2, gap)):
        colour, align, moving = table.colour(seat), RIGHT if seat else LEFT, seat == state.seat
        name = cell.cut_top(23)
        cut = name.cut_right if seat else name.cut_left
        paint.mark(cut(14, 7).centre, 6.5, colour, seat)
        text = cast.whose_turn(seat) if moving and not state.over else cast.name(seat)
        ink = colour.lighter(0.3) if moving else theme.MUTED
        width = paint.text(name, text, theme.STRONG, ink, align)
        paint.text(cell, _holding(state, seat), theme.TINY, theme.MUTED, align)
        sides.append((cut(width), len(state.owned(seat)) / len(state.squares)))
    return sides


def _draw_shares(paint: Painter, table: Table, bar: Rect, shares: Sequence[float]) -> None:
    """Draw each side's share of the squares, from opposite ends of one bar."""
    paint.fill(bar, WHITE.faded(0.12), 2.5)
    for seat, share in enumerate(shares):
        cut = bar.copy().cut_right if seat else bar.copy().cut_left
        paint.fill(cut(bar.w * share), table.colour(seat), 2.5)


def _draw_actions(
    paint: Painter, rect: Rect, left: int, lit: Sequence[float], colour: Colour
) -> None:
    """Draw how many actions are `left`, and an icon for each that is `lit` from 0 to 1."""
    rect = rect.copy()
    for pip, share in zip(rect.cut_top(23).centred(60).columns(len(lit)), lit, strict=True):
        paint.icon(pip.centre, "zap", 18, WHITE.faded(0.2).mixed(colour, share))
    text = ngettext("{count} action left", "{count} actions left", left)
    paint.text(rect, text, theme.TINY, align=CENTRE)


def _holding(state: State, seat: int) -> str:
    squares = ngettext("{count} square", "{count} squares", len(state.owned(seat)))
    return joined(" · ", (squares, ngettext("{count} army", "{count} armies", state.armies(seat))))
