"""Shows what a room is waiting for before its next match, in the menu and the result dialog."""

from collections.abc import Mapping

from playhall.remote import Room
from playhall_client.games.kale.colours import GOLD
from playhall_client.games.kale.touch_pad import GOLDEN
from playhall_client.kit import Rect, Table, Ui, controls, theme


def draw_wait(ui: Ui, column: Rect, table: Table, phrases: Mapping[str, str]) -> bool:
    """Draw what the room is waiting for, cutting its rows off the top of `column`.

    Return `False` if this player is the one to start the match. The caller then draws that button.
    """
    info = table.info
    free = any(seat.kind == "open" for seat in info.seats)
    if info.fixture:
        row = column.cut_top(46)
        if controls.button(ui, "tournament", row, phrases["tournament"], "trophy", GOLDEN):
            table.to_tournament()
    elif info.invited and table.mine:
        row = column.cut_top(46)
        if controls.button(
            ui, "withdraw", row.cut_right(96, theme.GAP), phrases["rematch_withdraw"]
        ):
            table.ask(Room.leave)
        _draw_spinner(ui, row, phrases["await_answer"])
    elif info.quick and table.mine:
        _draw_quick_play(ui, column, table, phrases, free=free)
    elif table.arranging:
        if free and not table.offline:
            invite = phrases["invite"].format(room=info.room)
            ui.paint.paragraph(column, invite, theme.SMALL, theme.MUTED, 12)
        if not info.starting:
            return False
        row = column.cut_top(46)
        if controls.button(ui, "hold", row.cut_right(96, theme.GAP), phrases["cancel"]):
            table.ask(Room.hold)
        _draw_spinner(ui, row, phrases["await_opponent"])
    elif free and not (table.mine or info.invited):
        if controls.button(ui, "sit", column.cut_top(46), phrases["sit"], "log-in", GOLDEN):
            table.ask(Room.sit)
    else:
        awaited = "opponent" if free else "next" if info.repeat or info.starting else "owner"
        _draw_spinner(ui, column.cut_top(46), phrases[f"await_{awaited}"])
    return True


def _draw_quick_play(
    ui: Ui, column: Rect, table: Table, phrases: Mapping[str, str], *, free: bool
) -> None:
    if not (free and table.info.bots_offered):
        away = not free and any(s.player and s.connection is None for s in table.info.seats)
        text = phrases["searching" if free else "await_link" if away else "await_next"]
        _draw_spinner(ui, column.cut_top(46), text)
        return
    _draw_spinner(ui, column.cut_top(24, theme.GAP), phrases["or_computer"])
    cells = column.cut_top(46).columns(len(table.bots), theme.GAP)
    for level, cell in zip(table.bots, cells, strict=True):
        finish = GOLDEN if level == "normal" else controls.PLAIN
        if controls.button(
            ui, f"fill:{level}", cell, phrases.get(level, level).title(), "bot", finish
        ):
            table.ask(Room.fill, level)


def _draw_spinner(ui: Ui, row: Rect, text: str) -> None:
    line = row.centred(ui.paint.width(text) + 30)
    controls.spinner(ui, line.cut_left(18, 10).centre, 8, GOLD)
    ui.paint.text(line, text, colour=theme.MUTED)
