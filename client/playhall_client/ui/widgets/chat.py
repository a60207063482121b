"""Widgets that show the log of events and chat, and the box for typing a chat message."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import pygame

from playhall.i18n import gettext
from playhall.protocol.limits import MAX_CHAT
from playhall_client.base.colour import Colour
from playhall_client.base.log import Line, Tone
from playhall_client.base.rect import Rect
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, Painter
from playhall_client.ui.widgets.controls import button, caption
from playhall_client.ui.widgets.fields import TextField
from playhall_client.ui.widgets.player_links import speaker_link

TONE_COLOURS: Mapping[Tone, Colour] = {
    "chat": theme.LAVENDER,
    "notice": theme.FAINT,
    "event": theme.MUTED,
    "highlight": theme.INK,
    "warning": theme.GOLD,
}
BOX_HEIGHT = 36
TAB_STOPS = 3
"""Tab reaches the last visible line of this many speakers. The pointer reaches every line."""
_LINE_GAP = 5
_SEND = gettext("Send")


def log_view(
    ui: Ui,
    name: str,
    rect: Rect,
    lines: Iterable[Line],
    colours: Mapping[Tone, Colour] = TONE_COLOURS,
    seat_colour: Callable[[int], Colour] | None = None,
) -> list[Line]:
    """Draw the lines as a scrolling list that follows the newest one. Return the chat in view.

    With `seat_colour`, a line about a seat starts with that seat's mark.
    """
    paint, indent, shown = ui.paint, 14 if seat_colour else 0, list(lines)
    width = rect.w - indent
    heights = paint.keep(("heights", name), width, partial(_LineHeights, paint, width))

    def draw(column: Rect) -> tuple[float, list[tuple[Line, Rect]]]:
        chat, top = [], column.y
        for line, height in zip(shown, heights.of(shown), strict=True):
            if top + height > rect.y and top < rect.bottom:
                row, style = Rect(column.x, top, column.w, height), _style_of(line)
                gutter = row.cut_left(indent)
                if seat_colour and line.seat is not None:
                    paint.mark((gutter.x + 4, gutter.y + 8), 3.5, seat_colour(line.seat), line.seat)
                if line.said and row.y >= rect.y - 1 and row.y + style.size <= rect.bottom + 1:
                    chat.append((line, row))
                paint.write((row.x, top), str(line), style, colours[line.tone], max(row.w, 1))
            top += height + _LINE_GAP
        return top, chat

    with ui.scroll(name, rect, follow=True) as column:
        inputs = (rect.copy(), column.y, shown, colours, seat_colour)
        column.y, chat = paint.keep(("log", name), inputs, partial(draw, column))
        if not chat:
            return []
        latest = {line.speaker: line for line, _ in chat}
        stops = [line for line, _ in chat if latest[line.speaker] is line][-TAB_STOPS:]
        for line, row in chat:
            speaker_link(ui, line, row, theme.SMALL, by_tab=line in stops)
    return [line for line, _ in chat]


class _LineHeights:
    """The heights of a list's lines at one width, so that only a new line is measured."""

    def __init__(self, paint: Painter, width: float) -> None:
        self._paint, self._width = paint, width
        self._lines: Sequence[Line] = ()
        self._heights: list[float] = []

    def of(self, lines: Sequence[Line]) -> list[float]:
        known = dict(zip(map(id, self._lines), self._heights, strict=True))  # A line hashes slowly.
        self._heights = [known.get(id(line)) or self._measure(line) for line in lines]
        self._lines = lines
        return self._heights

    def _measure(self, line: Line) -> float:
        return self._paint.height(str(line), self._width, _style_of(line))


def _style_of(line: Line) -> theme.Style:
    return theme.SMALL_STRONG if line.tone == "highlight" else theme.SMALL


class ChatBox:
    """A text field and a Send button. The T key gives the field the focus."""

    def __init__(self, say: Callable[[str, Callable[[], None]], None] | None) -> None:
        """Take `say`, which sends the text and calls its second argument if that is refused.

        With None there is nobody to talk to, and nothing is drawn.
        """
        self._say = say
        self._field = TextField(hint=gettext("Chat"))

    def draw(self, ui: Ui, rect: Rect) -> None:
        """Draw the field and its button in a row, and send what is entered."""
        if self._say is None:
            return
        row, field = rect.copy(), self._field
        send = row.cut_right(max(60, ui.paint.width(_SEND, theme.STRONG) + 18), 6)
        field.wants_focus |= ui.pressed(pygame.KSCAN_T)
        entered = field.draw(ui, "chat", row)
        excess = len(field.text) - MAX_CHAT
        sendable = bool(field.text.strip()) and excess <= 0
        label = f"−{excess}" if excess > 0 else _SEND
        if (button(ui, "send", send, label, enabled=sendable) or entered) and sendable:
            self._say(field.text, partial(self._restore_text, field.text))
            field.text = ""
        elif entered and not field.text:
            ui.stop_typing()

    def _restore_text(self, text: str) -> None:
        self._field.text = f"{text} {self._field.text}".rstrip()


def chat_panel(ui: Ui, rect: Rect, lines: Sequence[Line], box: ChatBox) -> None:
    inside = ui.panel(rect)
    caption(ui, inside, gettext("Chat"))
    entry = inside.cut_bottom(BOX_HEIGHT, theme.GAP)
    if lines:
        log_view(ui, "talk", inside, lines)
    else:
        ui.paint.text(
            inside, gettext("Nothing has been said yet."), theme.SMALL, theme.FAINT, CENTRE
        )
    box.draw(ui, entry)


def log_panel(
    ui: Ui,
    rect: Rect,
    table: Table,
    box: ChatBox,
    unshown_step: float,
    colours: Mapping[Tone, Colour] = TONE_COLOURS,
) -> None:
    """Draw a match's log and chat as one list, with the chat box, `props.chat`, below it.

    Lines from `unshown_step` onward are hidden, because the scene has not shown those steps yet.
    Pass `Director.unshown_step`, or `math.inf` to show them all.
    """
    inside = ui.panel(rect, 10).inset(2, 0)
    entry = None if table.replaying else inside.cut_bottom(BOX_HEIGHT, 6)
    in_view = log_view(
        ui,
        "log",
        inside,
        table.log.before(unshown_step),
        colours,
        table.panel_colour,
    )
    table.log.in_view.update(in_view)
    if entry:
        box.draw(ui, entry)
