"""The dialog that shows a hall's leaderboard for each game, and the ladder's rules."""

from playhall.errors import PlayhallError
from playhall.i18n import gettext, ngettext, pgettext
from playhall.protocol import ladder
from playhall.protocol.messages import Rung
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import bot_name
from playhall_client.screens.people.names import draw_name
from playhall_client.screens.words import matches_to_settle
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT
from playhall_client.ui.widgets.controls import caption, pills, segments, spinner
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.fields import Select

ICONS = {"person": "user", "program": "code", "bot": "bot"}
RULES = (
    gettext(
        "A rated match counts for you once you and an opponent have both moved. After that, to "
        "resign or to leave a bot in your seat at the end is a loss."
    ),
    ngettext(
        "For its first {count} match a rating is provisional (?) and unranked.",
        "For its first {count} matches a rating is provisional (?) and unranked.",
        ladder.PROVISIONAL_MATCHES,
    ),
    gettext("Two people’s second match of a day counts half, their third a third, and so on."),
    gettext(
        "A win lifts nobody more than {lead} above the opponent, nor above {ceiling} against a "
        "provisional one.",
        lead=ladder.MOST_LEAD,
        ceiling=ladder.PROVISIONAL_CEILING,
    ),
)
_COLUMNS = (
    (pgettext("leaderboard", "Rating").upper(), 58),
    (pgettext("leaderboard", "Won").upper(), 46),
    (pgettext("leaderboard", "Played").upper(), 44),
)
"""Each column's heading and least width, from right to left."""
_ROW = 38
_ROWS_SHOWN = 7
"""The list's height in rows. It is fixed, so that the game selector stays under the pointer."""


def rated_games(session: Session) -> dict[str, str]:
    return {game.key: game.title for game in session.welcome.games if game.rated}


class Leaderboard(Dialog):
    width = 560.0

    def __init__(self, session: Session) -> None:
        super().__init__(gettext("Leaderboard"))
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
        widths = [max(least, ui.paint.width(label, theme.CAPTION) + 8) for label, least in _COLUMNS]
        for (label, _), width in zip(_COLUMNS, widths, strict=True):
            ui.paint.text(head.cut_right(width), label, theme.CAPTION, theme.FAINT, RIGHT)
        self._draw_entries(ui, column.cut_top(_ROWS_SHOWN * (_ROW + 4), 4), widths)
        ui.paint.text(column.cut_top(24), self._own_place(), theme.SMALL, theme.GOLD, CENTRE)
        if self._session.has_people:
            column.cut_top(8)
            caption(ui, column, gettext("How it works"))
            for rule in RULES:
                ui.paint.paragraph(column, rule, theme.TINY, theme.MUTED, gap=5)

    def _draw_entries(self, ui: Ui, area: Rect, widths: list[float]) -> None:
        if (entries := self._entries.get(self._game)) is not None:
            with ui.scroll("rungs", area) as rows:
                for entry in entries:
                    self._draw_entry(ui, rows.cut_top(_ROW, 4), entry, widths)
        elif self._fault:
            ui.paint.paragraph(area, self._fault, colour=theme.RED)
        else:
            spinner(ui, area.centre)

    def _own_place(self) -> str:
        """Return the player's rank, or what they must do to get one."""
        if (entries := self._entries.get(self._game)) is None:
            return ""
        own = next((each for each in entries if each.player == self._session.welcome.player), None)
        if own is None:
            return gettext("Finish a rated match to get your rating.")
        if own.provisional:
            return ngettext(
                "Play {count} more match to settle your rating.",
                "Play {count} more matches to settle your rating.",
                matches_to_settle(own.played),
            )
        return gettext("Your rank is {rank}.", rank=own.rank)

    def _show(self, game: str) -> None:
        self._game, self._fault = game, ""
        self._session.fetch(
            lambda hall: hall.leaderboard(game),
            lambda entries: self._entries.update({game: entries}),
            self._fail,
        )

    def _fail(self, error: PlayhallError) -> None:
        self._fault = error.translatable

    def _draw_entry(self, ui: Ui, rect: Rect, entry: Rung, widths: list[float]) -> None:
        paint, you = ui.paint, entry.player == self._session.welcome.player
        paint.fill(rect, theme.ACCENT.faded(0.14) if you else theme.WASH, theme.RADIUS)
        row, ink = rect.inset(10, 0), theme.LAVENDER if entry.kind == "bot" else theme.INK
        medal = theme.GOLD if entry.rank == 1 else theme.MUTED
        paint.text(row.cut_left(30), str(entry.rank or "–"), theme.STRONG, medal)
        paint.icon(row.cut_left(18, 8).centre, ICONS[entry.kind], 16, ink.faded(0.75))
        points = f"{entry.rating}?" if entry.provisional else str(entry.rating)
        weight = theme.MUTED if entry.provisional else theme.INK
        rating, won, played = map(row.cut_right, widths)
        paint.text(rating, points, theme.STRONG, weight, RIGHT)
        paint.text(won, str(entry.won), colour=theme.MUTED, align=RIGHT)
        paint.text(played, str(entry.played), colour=theme.MUTED, align=RIGHT)
        style = theme.STRONG if you else theme.BODY
        name = bot_name(entry.player) if entry.kind == "bot" else entry.name
        draw_name(ui, "rung", row, entry.player, name, style, ink)
        row.cut_left(8)
        tags = [gettext("Bot")] * (entry.kind == "program")
        tags += [gettext("Unranked")] * entry.provisional
        pills(ui, row, [(label, theme.MUTED, "") for label in tags])
