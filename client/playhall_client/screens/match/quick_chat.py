"""Chat that needs no panel: one-key phrases, and new lines shown for a moment in the top bar."""

import pygame

from playhall.i18n import gettext
from playhall_client.base.log import Line
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import QUIET, button
from playhall_client.ui.widgets.fields import Select
from playhall_client.ui.widgets.player_links import speaker_link

PHRASES = {
    "F5": gettext("Good luck!"),
    "F6": gettext("Well played!"),
    "F7": gettext("Oops!"),
    "F8": gettext("Thanks!"),
    "F9": gettext("Good game!"),
}
"""Each phrase by its key. Games use letters and digits, so these are function keys."""
SHOWN_SECONDS, SECONDS_PER_CHARACTER, MOST_SHOWN_SECONDS = 4.0, 0.06, 10.0
_MENU = {key: joined("    ", (key, phrase)) for key, phrase in PHRASES.items()}
_ROWS = 2
_HISTORY_SECONDS = 5.0
"""The longest that the lines which were said before the player came may take to arrive."""


class Phrases:
    """The keys and the menu that send a phrase as a chat line, in the sender's language."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._menu = Select[str]()

    def read_keys(self, ui: Ui) -> None:
        for key in PHRASES:
            if ui.pressed(getattr(pygame, f"KSCAN_{key}")):
                self._say(ui, key)

    def draw(self, ui: Ui, cell: Rect) -> None:
        """Draw the button, whose menu lists the phrases with their keys."""
        tip = "" if ui.popup else gettext("Say a phrase (F5 to F9)")
        opens = button(ui, "phrases", cell, icon="smile", finish=QUIET, tip=tip)
        for key in self._menu.menu(ui, "phrases", cell, _MENU, opens=opens):
            self._say(ui, key)
        self.read_keys(ui)

    def _say(self, ui: Ui, key: str) -> None:
        self._table.say(str(ui.paint.language.translate(PHRASES[key])), lambda: None)


class NewChat:
    """Shows each new chat line for some seconds, unless the screen already has it in view."""

    def __init__(self, table: Table) -> None:
        self._log = table.log
        self._heard = table.log.chats
        self._joined, self._waited = False, 0.0
        self._ends: dict[Line, float] = {}
        """The time until which each recent line may be shown."""
        self.showing = False
        """Whether there is a line to show. It is drawn a frame later, once its area is clear."""

    def update(self, ui: Ui, *, joining: bool) -> None:
        """Note the lines that have arrived. Those that come while `joining` are old ones."""
        count, self._heard = self._log.chats - self._heard, self._log.chats
        if count and self._joined:
            for line in [line for line in self._log if line.said][-count:]:
                seconds = SHOWN_SECONDS + SECONDS_PER_CHARACTER * len(line.text)
                self._ends[line] = ui.time + min(seconds, MOST_SHOWN_SECONDS)
        # The last old lines arrive together with the answer, so this counts from the next frame.
        self._waited += ui.dt
        self._joined |= not joining or self._waited > _HISTORY_SECONDS
        if self._ends:
            kept = self._log.talk()  # A line may have been removed since, or its speaker muted.
            self._ends = {
                line: end for line, end in self._ends.items() if end > ui.time and line in kept
            }
            ui.restless = True

    def show_latest(self, ui: Ui) -> None:
        """Show the latest lines, however old they are, for as long as this is called."""
        said = [line for line in self._log.talk() if line.said]
        self._ends = dict.fromkeys(said[-_ROWS:], ui.time + SHOWN_SECONDS)

    def draw(self, ui: Ui, rect: Rect, in_view: set[Line]) -> None:
        """Draw the newest lines that are not `in_view`."""
        lines = [line for line in self._ends if line not in in_view][-_ROWS:]
        cleared, self.showing = self.showing, False
        if not lines:
            return
        # It starts below zero, so that it stays hidden while a log scrolls to the new line.
        shown = min(ui.ease("new_chat", 1, 14, start=-8), 4 * (self._ends[lines[-1]] - ui.time))
        self.showing = shown > 0
        if not (self.showing and cleared):
            return
        paint, style = ui.paint, theme.SMALL
        widest = max(paint.width(line.text, style) for line in lines)
        rect = rect.copy().cut_left(min(rect.w, widest + 46))
        paint.occupancy.messages.append(rect)
        with paint.faded(shown):
            paint.fill(rect, theme.NAVY.mixed(theme.LAVENDER, 0.16), theme.RADIUS)
            inside = rect.inset(10, 0)
            paint.icon(inside.cut_left(14, 8).centre, "message-circle", 14, theme.LAVENDER)
            rows = _ROWS // len(lines)
            texts = [_shortened(ui, line.text, inside.w, rows) for line in lines]
            heights = [paint.height(text, inside.w, style) for text in texts]
            column = inside.centred(h=sum(heights))
            for line, text, height in zip(lines, texts, heights, strict=True):
                row = column.cut_top(height)
                paint.paragraph(row.copy(), text, style)
                speaker_link(ui, line, row, style, "new_chat")


def _shortened(ui: Ui, text: str, width: float, rows: int) -> str:
    """Return as much of the text as fits in this many rows once it is wrapped."""
    paint, style, room = ui.paint, theme.SMALL, rows * width
    while True:
        short = paint.fonts.fit(text, style, round(room))[0]
        if room <= 0 or paint.height(short, width, style) <= rows * style.size + 1:
            return short
        room -= width / 8
