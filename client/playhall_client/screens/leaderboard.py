"""The views of ratings: a hall's leaderboard, and the player's rating change after a match."""

from playhall.errors import PlayhallError
from playhall.protocol.messages import RatingChange, Rung
from playhall_client.base.rect import Rect
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import pill, segments, spinner
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.fields import Select
from playhall_client.ui.painter import CENTRE, RIGHT

ICONS = {"person": "user", "program": "code", "bot": "bot"}
_ROW = 38
_ROWS_SHOWN = 8
"""The list's height in rows. It is fixed, so that the game selector stays under the pointer."""


def rated_games(session: Session) -> dict[str, str]:
    return {game.key: game.title for game in session.welcome.games if game.rated}


class Leaderboard(Dialog):
    width = 560.0

    def __init__(self, session: Session) -> None:
        super().__init__("Leaderboard")
        self._session, self._games = session, rated_games(session)
        self._select = Select[str]()
        self._entries: dict[str, list[Rung]] = {}
        last = session.last_game
        self._show(last if last and last in self._games else next(iter(self._games)))

    def content(self, ui: Ui, column: Rect) -> None:
        choose = self._select.draw if ui.narrow or len(self._games) > 3 else segments
        row = column.cut_top(theme.CONTROL, 12)
        if (game := choose(ui, "board", row, self._games, self._game)) != self._game:
            self._show(game)
        head = column.cut_top(16, 4).inset(10, 0)
        for label, width in (("RATING", 58), ("WON", 46), ("PLAYED", 54)):
            ui.paint.text(head.cut_right(width), label, theme.CAPTION, theme.FAINT, RIGHT)
        area = column.cut_top(_ROWS_SHOWN * (_ROW + 4))
        if (entries := self._entries.get(self._game)) is None:
            if self._fault:
                ui.paint.paragraph(area, self._fault, colour=theme.RED)
            else:
                spinner(ui, area.centre)
            return
        with ui.scroll("rungs", area) as rows:
            for entry in entries:
                self._draw_entry(ui, rows.cut_top(_ROW, 4), entry)
            if all(entry.player != self._session.welcome.player for entry in entries):
                note = "Finish a rated match to get your place."
                ui.paint.text(rows.cut_top(_ROW), note, theme.SMALL, theme.MUTED, CENTRE)

    def _show(self, game: str) -> None:
        self._game, self._fault = game, ""
        self._session.fetch(
            lambda hall: hall.leaderboard(game),
            lambda entries: self._entries.update({game: entries}),
            self._fail,
        )

    def _fail(self, error: PlayhallError) -> None:
        self._fault = str(error)

    def _draw_entry(self, ui: Ui, rect: Rect, entry: Rung) -> None:
        paint, you = ui.paint, entry.player == self._session.welcome.player
        paint.fill(rect, theme.ACCENT.faded(0.14) if you else theme.WASH, theme.RADIUS)
        row, ink = rect.inset(10, 0), theme.LAVENDER if entry.kind == "bot" else theme.INK
        medal = theme.GOLD if entry.rank == 1 else theme.MUTED
        paint.text(row.cut_left(30), str(entry.rank), theme.STRONG, medal)
        paint.icon(row.cut_left(18, 8).centre, ICONS[entry.kind], 16, ink.faded(0.75))
        paint.text(row.cut_right(58), str(entry.rating), theme.STRONG, align=RIGHT)
        paint.text(row.cut_right(46), str(entry.won), colour=theme.MUTED, align=RIGHT)
        paint.text(row.cut_right(44, 4), str(entry.played), colour=theme.MUTED, align=RIGHT)
        row.cut_left(paint.text(row, entry.name, theme.STRONG if you else theme.BODY, ink), 8)
        if entry.kind == "program" and row.w > 50:
            pill(ui, row, "Bot")


class RatingLine:
    """The line of a result panel that shows this player's new rating.

    Its height does not change when the server's answer arrives.
    """

    def __init__(self, session: Session, table: Table) -> None:
        self._seat, room = table.mine[0], table.info.room
        self._changes: list[RatingChange] | None = None
        session.fetch(lambda hall: hall.room(room).rating_changes(), self._on_changes)

    def _on_changes(self, changes: list[RatingChange]) -> None:
        self._changes = changes

    def draw(self, ui: Ui, column: Rect) -> None:
        paint, rect = ui.paint, column.cut_top(40, 12)
        paint.fill(rect, theme.WASH, theme.RADIUS)
        row = rect.inset(12, 0)
        paint.icon(row.cut_left(18, 8).centre, "medal", 18, theme.GOLD)
        if self._changes:
            change = self._changes[self._seat]
            gain = f"{change.gain:+}".replace("-", "−")
            ink = theme.ACCENT if change.gain >= 0 else theme.RED
            paint.text(row.cut_right(50), gain, theme.STRONG, ink, RIGHT)
            counted = round(ui.ease("rating", change.after, 5, start=change.before))
            paint.text(row.cut_right(56), str(counted), theme.STRONG, align=RIGHT)
        label = "Not rated: a player never moved" if self._changes == [] else "Your rating"
        paint.text(row, label, colour=theme.MUTED)
