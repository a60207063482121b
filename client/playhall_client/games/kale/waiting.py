"""Shows what a room is waiting for before its next match, in the menu and the result dialog."""

from playhall.remote import Room
from playhall_client.games.kale.colours import GOLD
from playhall_client.games.kale.input.touch_pad import GOLDEN
from playhall_client.kit import Rect, Table, Ui, controls, theme
from playhall_client.look import gettext, level_name, pgettext

NEXT_MATCH = gettext("The next match starts shortly…")

_OPPONENT = gettext("Waiting for an opponent…")


def draw_wait(ui: Ui, column: Rect, table: Table) -> bool:
    """Draw what the room is waiting for, cutting its rows off the top of `column`.

    Return `False` if this player is the one to start the match. The caller then draws that button.
    """
    info = table.info
    free = any(seat.kind == "open" for seat in info.seats)
    if info.fixture:
        row, label = column.cut_top(46), gettext("Back to the tournament")
        if controls.button(ui, "tournament", row, label, "trophy", GOLDEN):
            table.to_tournament()
    elif info.invited and table.mine:
        row = column.cut_top(46)
        if _button_at_right(ui, "withdraw", row, pgettext("kale", "Withdraw")):
            table.ask(Room.leave)
        _draw_spinner(ui, row, gettext("Waiting for an answer…"))
    elif info.quick and table.mine:
        _draw_quick_play(ui, column, table, free=free)
    elif table.arranging:
        if free and not table.offline:
            invite = gettext(
                "The room’s code is {room}. The people button in the top bar has an invite to "
                "copy.",
                room=info.room,
            )
            ui.paint.paragraph(column, invite, theme.SMALL, theme.MUTED, 12)
        if not info.starting:
            return False
        row = column.cut_top(46)
        if _button_at_right(ui, "hold", row, gettext("Cancel")):
            table.ask(Room.hold)
        _draw_spinner(ui, row, _OPPONENT)
    elif free and not (table.mine or info.invited):
        label = pgettext("kale", "Take the free seat")
        if controls.button(ui, "sit", column.cut_top(46), label, "log-in", GOLDEN):
            table.ask(Room.sit)
    elif free or info.repeat or info.starting:
        _draw_spinner(ui, column.cut_top(46), _OPPONENT if free else NEXT_MATCH)
    else:
        _draw_spinner(ui, column.cut_top(46), gettext("Waiting for the owner to start…"))
    return True


def _draw_quick_play(ui: Ui, column: Rect, table: Table, *, free: bool) -> None:
    if not (free and table.info.bots_offered):
        away = not free and any(s.player and s.connection is None for s in table.info.seats)
        if free:
            text = gettext("Looking for an opponent…")
        else:
            text = gettext("Waiting for a player to reconnect…") if away else NEXT_MATCH
        _draw_spinner(ui, column.cut_top(46), text)
        return
    _draw_spinner(ui, column.cut_top(24, theme.GAP), gettext("Keep waiting, or play the computer:"))
    cells = column.cut_top(46).columns(len(table.bots), theme.GAP)
    for level, cell in zip(table.bots, cells, strict=True):
        finish = GOLDEN if level == "normal" else controls.PLAIN
        if controls.button(ui, f"fill:{level}", cell, level_name(level), "bot", finish):
            table.ask(Room.fill, level)


def _button_at_right(ui: Ui, name: str, row: Rect, label: str) -> bool:
    cell = row.cut_right(max(ui.paint.width(label, theme.STRONG) + 24, 96), theme.GAP)
    return controls.button(ui, name, cell, label)


def _draw_spinner(ui: Ui, row: Rect, text: str) -> None:
    line = row.centred(ui.paint.width(text) + 30)
    controls.spinner(ui, line.cut_left(18, 10).centre, 8, GOLD)
    ui.paint.text(line, text, colour=theme.MUTED)
