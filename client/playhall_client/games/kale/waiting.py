"""What stands between a room and its next match, as the menu and the result both show it."""

from collections.abc import Mapping

from playhall.remote import Room
from playhall_client.games.kale.clubs import GOLD
from playhall_client.games.kale.pad import GOLDEN
from playhall_client.kit import Rect, Table, Ui, controls, theme


def draw_wait(ui: Ui, column: Rect, table: Table, say: Mapping[str, str]) -> bool:
    """Cut off the top of the column. Returns `False` if it is for this player to start."""
    info = table.info
    free = any(seat.kind == "open" for seat in info.seats)
    if info.quick and table.mine:
        _quick(ui, column, table, say, free=free)
    elif table.arranging:
        if free and not table.offline:
            invite = say["invite"].format(room=info.room)
            ui.paint.paragraph(column, invite, theme.SMALL, theme.MUTED, 12)
        if not info.starting:
            return False
        row = column.cut_top(46)
        if controls.button(ui, "hold", row.cut_right(96, theme.GAP), say["cancel"]):
            table.ask(Room.hold)
        _waiting(ui, row, say["await_opponent"])
    elif free and not table.mine:
        if controls.button(ui, "sit", column.cut_top(46), say["sit"], "log-in", GOLDEN):
            table.ask(Room.sit)
    else:
        awaited = "opponent" if free else "next" if info.repeat or info.starting else "owner"
        _waiting(ui, column.cut_top(46), say[f"await_{awaited}"])
    return True


def _quick(ui: Ui, column: Rect, table: Table, say: Mapping[str, str], *, free: bool) -> None:
    if not (free and table.info.bots_offered):
        away = not free and any(s.player and s.connection is None for s in table.info.seats)
        text = say["searching" if free else "await_link" if away else "await_next"]
        _waiting(ui, column.cut_top(46), text)
        return
    _waiting(ui, column.cut_top(24, theme.GAP), say["or_computer"])
    cells = column.cut_top(46).columns(len(table.bots), theme.GAP)
    for level, cell in zip(table.bots, cells, strict=True):
        finish = GOLDEN if level == "normal" else controls.PLAIN
        if controls.button(ui, f"fill:{level}", cell, say.get(level, level).title(), "bot", finish):
            table.ask(Room.fill, level)


def _waiting(ui: Ui, row: Rect, text: str) -> None:
    line = row.centred(ui.paint.width(text) + 30)
    controls.spinner(ui, line.cut_left(18, 10).centre, 8, GOLD)
    ui.paint.text(line, text, colour=theme.MUTED)
