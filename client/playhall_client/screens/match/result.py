"""The panel at the end of a match: the winner, the scores, the room's wins and what to do next."""

from collections.abc import Callable

from playhall.game import Result, winners_of
from playhall.i18n import gettext
from playhall.ranks import placed_last
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.scenes.rematch import draw_rematch
from playhall_client.screens.match.units import looked_up, match_length
from playhall_client.screens.match.winners import leavers_placed_last, who_wins
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT
from playhall_client.ui.widgets.controls import PRIMARY, button
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.player_links import seat_link

_FULL_HEIGHT, _SEAT_HEIGHT = 568, 59
"""The window height that the full-size panel needs, and the extra height for each seat."""
_WINS = gettext("Wins").upper()


class ResultPanel(Dialog):
    """The default result dialog. Closing it reveals the final position."""

    def __init__(
        self, table: Table, to_room: Callable[[], None], leave: Callable[[], None]
    ) -> None:
        super().__init__(gettext("Match over"))
        self._table, self._to_room, self._leave = table, to_room, leave

    def content(self, ui: Ui, column: Rect) -> None:
        table, paint = self._table, ui.paint
        assert table.update and table.update.result
        ended = table.update.result
        result = Result(
            ended["winner"],
            ended["score"],
            ended["length"],
            ended["capped"],
            list(table.info.ranks or ended.get("ranks", ())),
        )
        winners = winners_of(ended)
        colour = table.panel_colour(winners[0]) if winners else theme.MUTED
        roomy = ui.window.h >= _FULL_HEIGHT + _SEAT_HEIGHT * len(result.score)
        if roomy:
            medal = column.cut_top(72, 10).centre
            paint.disc(medal, 34, colour.faded(0.16))
            paint.circle(medal, 34, colour.faded(0.6), 1.5)
            paint.icon(medal, "trophy" if winners else "handshake", 34, colour)
        verdict = who_wins(table.cast, winners)
        if len(winners) == 1 and winners[0] in leavers_placed_last(table.info):
            verdict = gettext("{name}'s bot wins", name=table.cast.names[winners[0]])
        style = theme.TITLE if paint.width(verdict, theme.TITLE) <= column.w else theme.STRONG
        paint.text(column.cut_top(32, 2), verdict, style, align=CENTRE)
        how = match_length(result.length, table.game.length_unit, capped=result.capped)
        paint.text(column.cut_top(20, 16), how, colour=theme.MUTED, align=CENTRE)
        self._standings(ui, column, result, winners, 36 if roomy else 27)
        self._what_next(ui, column)

    def _standings(
        self, ui: Ui, column: Rect, result: Result, winners: list[int], height: float
    ) -> None:
        table, paint = self._table, ui.paint
        head = column.cut_top(16, 4).inset(12, 0)
        wins_width = max(56, paint.width(_WINS, theme.CAPTION) + 14)
        paint.text(head.cut_right(wins_width), _WINS, theme.CAPTION, theme.FAINT, RIGHT)
        unit = looked_up(table.look.score_unit or gettext("score"))
        paint.text(head, unit.upper(), theme.CAPTION, theme.FAINT, RIGHT)
        wins = {seat.name: seat.wins for seat in table.info.seats}
        leavers = leavers_placed_last(table.info)
        ranks = placed_last(result.ranks_of(len(result.score)), leavers)
        order = sorted(range(len(ranks)), key=lambda seat: (ranks[seat], -result.score[seat]))
        for seat in order:
            rect, name = column.cut_top(height, 4), table.cast.names[seat]
            won = seat in winners
            paint.fill(
                rect, table.panel_colour(seat).faded(0.15) if won else theme.WASH, theme.RADIUS
            )
            row = rect.inset(12, 0)
            paint.mark(row.cut_left(12, 10).centre, 6, table.panel_colour(seat), seat)
            tally = str(wins.get(name, "–"))
            paint.text(row.cut_right(wins_width), tally, colour=theme.MUTED, align=RIGHT)
            paint.text(row.cut_right(44), str(result.score[seat]), theme.STRONG, align=RIGHT)
            width = paint.text(row, name, theme.STRONG if won else theme.BODY)
            seat_link(ui, table, seat, row.cut_left(width).centred(h=21), "standing")
        column.cut_top(12)

    def _what_next(self, ui: Ui, column: Rect) -> None:
        table = self._table
        if table.info.fixture:
            label = gettext("Back to the tournament")
            if button(ui, "tournament", column.cut_top(44), label, "trophy", PRIMARY):
                table.to_tournament()
            return
        if table.rematch_by_offer:
            draw_rematch(ui, column, table)
            column.cut_top(theme.GAP)
        elif table.owned:
            label = gettext("Next match") if table.info.repeat else gettext("Rematch")
            if button(ui, "rematch", column.cut_top(44, theme.GAP), label, "rotate-ccw", PRIMARY):
                table.ask(Room.start, vary=table.info.repeat)
        else:
            wait = gettext("{name} can start a rematch.", name=table.owner_name)
            wait = gettext("The next match starts shortly.") if table.info.repeat else wait
            ui.paint.text(column.cut_top(20, 12), wait, theme.SMALL, theme.MUTED, CENTRE)
        seat_free = not table.mine and any(seat.kind == "open" for seat in table.info.seats)
        room, leave = column.cut_top(theme.CONTROL).columns(2, theme.GAP)
        if button(
            ui,
            "room",
            room,
            gettext("Take a seat") if seat_free else gettext("Seats and chat"),
            "users",
        ):
            self._to_room()
        if button(ui, "leave", leave, gettext("Leave"), "log-out"):
            self._leave()
