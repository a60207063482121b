"""The result dialog."""

from collections.abc import Mapping
from dataclasses import fields

from playhall.remote import Room
from playhall_client.games.kale.colours import GOLD
from playhall_client.games.kale.hud import club_dot
from playhall_client.games.kale.strings import phrases_for, verdict
from playhall_client.games.kale.touch_pad import GOLDEN
from playhall_client.games.kale.waiting import draw_wait
from playhall_client.kit import (
    CENTRE,
    Dialog,
    Props,
    Rect,
    RematchWords,
    Ui,
    controls,
    draw_rematch,
    seat_link,
    theme,
)


class MatchOver(Dialog):
    width = 500.0

    def __init__(self, props: Props) -> None:
        self._memory, self._table = props.memory, props.table
        super().__init__("")

    def content(self, ui: Ui, column: Rect) -> None:
        paint, table, phrases = ui.paint, self._table, phrases_for(self._memory.recall("kale"))
        assert table.update and table.update.result
        clubs, result, self.title = table.view["clubs"], table.update.result, phrases["over"]
        title = verdict(phrases, clubs, result["winner"])
        paint.text(column.cut_top(40, 2), title, theme.Style(34, "Bold"), GOLD, CENTRE)
        if (resigned := table.view["resigned"]) is not None or result["capped"]:
            why = (
                phrases["capped"]
                if resigned is None
                else phrases["resigned"].format(club=clubs[resigned])
            )
            paint.text(column.cut_top(22), why, colour=theme.MUTED, align=CENTRE)
        column.cut_top(theme.MARGIN)
        card = column.cut_top(148, theme.PADDING)
        paint.fill(card, theme.WELL, 12)
        score = "{} — {}".format(*result["score"])
        paint.text(card.inset(0, 14).cut_top(56), score, theme.Style(40, "Bold"), align=CENTRE)
        for seat, cell in enumerate(card.inset(4, 14).columns(2, theme.GAP)):
            self._draw_side(ui, cell, seat, phrases["won"], won=seat == result["winner"])
        if table.rematch_by_offer and (table.mine or table.rematch_offers):
            self._draw_offer(ui, column, phrases)
        elif not draw_wait(ui, column, table, phrases):
            again, new = column.cut_top(46).columns(2, theme.GAP)
            if controls.button(ui, "rematch", again, phrases["again"], "rotate-ccw"):
                table.ask(Room.start)
            if controls.button(ui, "new", new, phrases["new"], "play", GOLDEN):
                table.ask(Room.configure)

    def _draw_offer(self, ui: Ui, column: Rect, phrases: Mapping[str, str]) -> None:
        words = {each.name: phrases[f"rematch_{each.name}"] for each in fields(RematchWords)}
        draw_rematch(ui, column, self._table, RematchWords(**words), GOLDEN)
        if self._table.arranging:
            column.cut_top(theme.GAP)
            if controls.button(ui, "new", column.cut_top(theme.CONTROL), phrases["new"], "play"):
                self._table.ask(Room.configure)

    def _draw_side(self, ui: Ui, cell: Rect, seat: int, wins_format: str, *, won: bool) -> None:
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
            paint.text(
                cell, wins_format.format(count=occupant.wins), theme.TINY, theme.FAINT, CENTRE
            )
