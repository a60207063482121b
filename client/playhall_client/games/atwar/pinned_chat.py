"""Keeps the latest chat in view above the log, once the match's events have pushed it out."""

from playhall_client.kit import Rect, Table, Ui, speaker_link, theme
from playhall_client.look import Line

MOST_LINES = 3
_HEIGHT_SHARE = 0.4
"""The pinned lines take at most this much of the log's height."""
_LOG_CHROME = 62
"""The height of the log panel's padding and of its chat box."""
_LOG_INDENT, _LINE_GAP = 38, 5
_PADDING, _ICON_WIDTH = 5, 20


def draw_pinned_chat(ui: Ui, log: Rect, table: Table) -> None:
    """Draw the pinned lines, if there are any, and cut their space off the top of the `log`."""
    paint, lines = ui.paint, list(table.log) if table.log.has_chat else []
    chat = [n for n, line in enumerate(lines) if line.tone == "chat"][-MOST_LINES:]
    if not chat:
        return
    width, room = log.w - 4 * _PADDING - _ICON_WIDTH, _HEIGHT_SHARE * (log.h - _LOG_CHROME)
    room = max(room, theme.SMALL.size)
    pinned: list[tuple[Line, float]] = []
    # Each pinned line shortens the log, which may push out another. So allow for all of them.
    first_visible = _first_visible(ui, lines, log.w, log.h - _LOG_CHROME - room - 3 * _PADDING)
    if chat[0] >= _first_visible(ui, lines, log.w, log.h - _LOG_CHROME):
        return
    for line in (lines[n] for n in reversed(chat) if n < first_visible):
        height = paint.height(line.text, width, theme.SMALL)
        if height > room and not pinned:
            height = theme.SMALL.size
        if height > room:
            break
        pinned.insert(0, (line, height))
        room -= height
    panel = log.cut_top(sum(height for _, height in pinned) + 2 * _PADDING, _PADDING)
    inside = ui.panel(panel, _PADDING).inset(_PADDING, 0)
    icon = inside.cut_left(_ICON_WIDTH).cut_top(theme.SMALL.size)
    paint.icon(icon.at(0.35, 0.5), "message-circle", 13, theme.LAVENDER)
    for line, height in pinned:
        row = inside.cut_top(height)
        if height > theme.SMALL.size:
            paint.paragraph(row.copy(), line.text, theme.SMALL, theme.LAVENDER)
        else:
            paint.text(row, line.text, theme.SMALL, theme.LAVENDER)
        speaker_link(ui, line, row, theme.SMALL, "pinned", by_tab=line is pinned[-1][0])
        table.log.in_view.add(line)


def _first_visible(ui: Ui, lines: list[Line], width: float, height: float) -> int:
    """Return the index of the first line that a log of this size shows in full."""
    for n in reversed(range(len(lines))):
        style = theme.SMALL_STRONG if lines[n].tone == "highlight" else theme.SMALL
        height -= ui.paint.height(str(lines[n]), width - _LOG_INDENT, style) + _LINE_GAP
        if height < 0:
            return n + 1
    return 0
