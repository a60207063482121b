"""Simple dialogs: a notice with choices, a password prompt, and a game's help."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from playhall.i18n import gettext, pgettext
from playhall.protocol.limits import MAX_PASSWORD
from playhall_client.base.rect import Rect
from playhall_client.look import Look
from playhall_client.screens.screen import button_cells
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PLAIN, PRIMARY, ButtonStyle, button
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.fields import TextField

GENERAL_HELP = (
    gettext("Anywhere"),
    gettext(
        "Esc leads back. F11 fills the screen. T starts a chat line, and F5 to F9 each say a "
        "phrase. Tab and the arrow keys move between controls, and Enter presses one."
    ),
)


class Choice(NamedTuple):
    """A button of a `Notice`. Pressing it closes the notice and calls `do`."""

    label: str
    do: Callable[[], object] = lambda: None
    finish: ButtonStyle = PLAIN
    name: str = ""
    """The widget's name, if that is not the label's English in lower case."""


class Notice(Dialog):
    """A dialog with a message and a row of buttons. Enter presses the primary button."""

    def __init__(
        self, title: str, text: str | Callable[[], str], choices: Sequence[Choice] = ()
    ) -> None:
        """Take the text, or a function that returns it, if it may change while it is shown."""
        super().__init__(title)
        self._text = text
        self._choices = choices or [Choice(gettext("OK"), finish=PRIMARY)]

    def content(self, ui: Ui, column: Rect) -> None:
        text = self._text if isinstance(self._text, str) else self._text()
        ui.paint.paragraph(column, text, colour=theme.MUTED, gap=20)
        cells = button_cells(ui, column, [choice.label for choice in self._choices])
        for cell, choice in zip(cells, self._choices, strict=True):
            name = choice.name or choice.label.lower()
            pressed = button(ui, name, cell, choice.label, finish=choice.finish)
            if pressed or (choice.finish is PRIMARY and ui.confirmed):
                self.close()
                choice.do()


class PasswordPrompt(Dialog):
    def __init__(self, reason: str, on_submit: Callable[[str], object]) -> None:
        super().__init__(gettext("Password"))
        self._reason = reason
        self._on_submit = on_submit
        self._field = TextField(hint=gettext("Password"), secret=True, wants_focus=True)

    def content(self, ui: Ui, column: Rect) -> None:
        ui.paint.paragraph(column, self._reason, colour=theme.MUTED, gap=14)
        entered = self._field.draw(ui, "password", column.cut_top(theme.CONTROL, 14))
        ready = 0 < len(self._field.text) <= MAX_PASSWORD
        row = column.cut_top(theme.CONTROL)
        label = pgettext("password", "Enter")
        if (button(ui, "enter", row, label, finish=PRIMARY, enabled=ready) or entered) and ready:
            self.close()
            self._on_submit(self._field.text)


class Help(Dialog):
    width = 580.0

    def __init__(self, title: str, look: Look, guide: Choice | None = None) -> None:
        super().__init__(title)
        self._topics = [*look.help, GENERAL_HELP]
        self._guide = guide

    def content(self, ui: Ui, column: Rect) -> None:
        if guide := self._guide:
            row = column.cut_top(theme.SMALL_CONTROL, 14)
            if button(ui, "guide:again", row, guide.label, "lightbulb"):
                self.close()
                guide.do()
        for topic, text in self._topics:
            ui.paint.text(column.cut_top(20, 2), topic, theme.STRONG, theme.ACCENT)
            ui.paint.paragraph(column, text, colour=theme.MUTED, gap=12)
