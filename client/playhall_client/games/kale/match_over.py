"""The result dialog."""

from playhall.remote import Room
from playhall_client.games.kale.colours import GOLD
from playhall_client.games.kale.hud import club_dot, language_switch
from playhall_client.games.kale.input.touch_pad import GOLDEN
from playhall_client.games.kale.narration import FULL_TIME, resignation, verdict
from playhall_client.games.kale.waiting import draw_wait
from playhall_client.kit import (
    CENTRE,
    Dialog,
    Props,
    Rect,
    Ui,
    controls,
    draw_rematch,
    seat_link,
    theme,
)
from playhall_client.look import gettext, pgettext

_NEW_MATCH = pgettext("kale", "New match")


class MatchOver(Dialog):
    width = 500.0

    def __init__(self, props: Props) -> None:
        self._props, self._table = props, props.table
        super().__init__(FULL_TIME)

    def content(self, ui: Ui, column: Rect) -> None:
        paint, table = ui.paint, self._table
        assert table.update and table.update.result
        clubs, result = table.view["clubs"], table.update.result
        title = verdict(clubs, result["winner"])
        paint.text(column.cut_top(40, 2), title, theme.Style(34, "Bold"), GOLD, CENTRE)
        if (resigned := table.view["resigned"]) is not None or result["capped"]:
            why = (
                gettext("The turn limit was reached.")
                if resigned is None
                else resignation(clubs[resigned])
            )
            paint.text(column.cut_top(22), why, colour=theme.MUTED, align=CENTRE)
        column.cut_top(theme.MARGIN)
        card = column.cut_top(168, theme.PADDING)
        paint.fill(card, theme.WELL, 12)
        score = "{} — {}".format(*result["score"])
        paint.text(card.inset(0, 14).cut_top(56), score, theme.Style(40, "Bold"), align=CENTRE)
        for seat, cell in enumerate(card.inset(4, 14).columns(2, theme.GAP)):
            self._draw_side(ui, cell, seat, won=seat == result["winner"])
        # The dialog takes all input, so the scene's own switch is out of reach behind it.
        language_switch(ui, card.inset(0, 6).cut_bottom(30).centred(84), self._props)
        if table.rematch_by_offer and (table.mine or table.rematch_offers):
            self._draw_offer(ui, column)
        elif not draw_wait(ui, column, table):
            again, new = column.cut_top(46).columns(2, theme.GAP)
            if controls.button(ui, "rematch", again, gettext("Rematch"), "rotate-ccw"):
                table.ask(Room.start)
            if controls.button(ui, "new", new, _NEW_MATCH, "play", GOLDEN):
                table.ask(Room.configure)

    def _draw_offer(self, ui: Ui, column: Rect) -> None:
        draw_rematch(ui, column, self._table, finish=GOLDEN)
        if self._table.arranging:
            column.cut_top(theme.GAP)
            if controls.button(ui, "new", column.cut_top(theme.CONTROL), _NEW_MATCH, "play"):
                self._table.ask(Room.configure)

    def _draw_side(self, ui: Ui, cell: Rect, seat: int, *, won: bool) -> None:
        paint, table = ui.paint, self._table
        club, name = table.view["clubs"][seat], table.cast.names[seat]
        badge = cell.cut_top(56, 6).centre
        if won:
            paint.disc(badge, 31, GOLD.faded(0.18))
        club_dot(ui, badge, club, seat, 21)
        paint.text(cell.cut_top(22), club, theme.HEADING, GOLD if won else theme.INK, CENTRE)
        row = cell.cut_top(19)
        width = paint.text(row, name, theme.SMALL, theme.MUTED, CENTRE)
        seat_link(ui, table, seat, row.centred(width), "standing")
        if (occupant := table.info.seats[seat]).name == name:
            wins = gettext("Wins: {count}", count=occupant.wins)
            paint.text(cell.cut_top(17), wins, theme.TINY, theme.FAINT, CENTRE)
