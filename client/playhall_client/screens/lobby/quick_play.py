"""The views of quick play: the lobby's cards, and the wait for other players."""

from playhall.i18n import gettext, ngettext
from playhall.protocol.limits import BOTS_OFFERED_SECONDS, MAX_CHOICE
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import level_name
from playhall_client.look import looks
from playhall_client.scenes.base import Memory
from playhall_client.screens.screen import poster
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import (
    PLAIN,
    PRIMARY,
    button,
    caption,
    focus_ring,
    waiting_line,
)

_PER_ROW = 3


def quick_games(session: Session) -> dict[str, str]:
    games = (game for game in session.welcome.games if game.quick and game.key in looks())
    return {game.key: game.title for game in games}


def draw_quick_play(ui: Ui, column: Rect, session: Session, memory: Memory) -> None:
    """Draw a card for each quick-play game, cut off the top of the column."""
    if games := list(quick_games(session).items()):
        caption(ui, column, gettext("Quick play"))
    for first in range(0, len(games), _PER_ROW):
        cells = column.cut_top(58, 14).columns(_PER_ROW, theme.GAP)
        for (key, title), cell in zip(games[first:], cells, strict=False):
            if _draw_card(ui, cell, session, key, title):
                _ask(session, key, memory.recall(key).get(looks()[key].choice_key))


def _ask(session: Session, key: str, remembered: object) -> None:
    choice = remembered[:MAX_CHOICE] if isinstance(remembered, str) else None
    session.ask(lambda hall: hall.quick_play(key, choice))


def _draw_card(ui: Ui, rect: Rect, session: Session, key: str, title: str) -> bool:
    waiting = session.lobby.waiting.get(key, 0) if session.lobby else 0
    paint, touch = ui.paint, ui.touch(f"quick:{key}", rect, enabled=not session.pending)
    paint.fill(rect, theme.ACCENT.faded(0.1 + 0.1 * touch.glow), 12)
    paint.outline(rect, theme.ACCENT.faded(0.7 if waiting else 0.25 + 0.3 * touch.glow), 12)
    row = rect.inset(6)
    if rect.w > 230:
        poster(ui, row.cut_left(80, 4), looks()[key], 8)
    lines, roomy = row.inset(4, 0).centred(h=38), rect.w > 160
    if not roomy and paint.width(title, theme.SMALL_STRONG) > lines.w:
        title = title.split()[-1]
    paint.text(lines.cut_top(21), title, theme.STRONG if roomy else theme.SMALL_STRONG)
    note = gettext("{count} waiting", count=waiting) if waiting else gettext("Find a match")
    paint.text(lines, note, theme.TINY, theme.ACCENT if waiting else theme.MUTED)
    focus_ring(ui, rect, touch, 12)
    return touch.clicked


def draw_wait(ui: Ui, inside: Rect, table: Table) -> None:
    """Draw the waiting message or the offer of bots, cut off the bottom of the seats panel."""
    row, free = inside.cut_bottom(48, 8), sum(seat.kind == "open" for seat in table.info.seats)
    if table.info.bots_offered and table.mine and free:
        for level, cell in zip(table.bots, row.columns(len(table.bots), theme.GAP), strict=True):
            finish = PRIMARY if level == "normal" else PLAIN
            if button(ui, f"fill:{level}", cell, level_name(level), "bot", finish):
                table.ask(Room.fill, level)
        text, row = gettext("Keep waiting, or play against bots:"), inside.cut_bottom(24, 8)
    else:
        if free and table.bots:
            offer = ngettext(
                "If nobody comes in {count} second, you can play bots.",
                "If nobody comes in {count} seconds, you can play bots.",
                round(BOTS_OFFERED_SECONDS),
            )
            ui.paint.text(row.cut_bottom(20), offer, theme.SMALL, theme.FAINT, CENTRE)
        text = ngettext(
            "Looking for {count} more player…", "Looking for {count} more players…", free
        )
        text = text if free else gettext("Waiting for a player whose link is down…")
    waiting_line(ui, row, text)
