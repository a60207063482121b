"""A dialog with text fields and a submit button. The text is kept if it is rejected."""

from abc import abstractmethod
from collections.abc import Callable

from playhall.errors import Invalid
from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PRIMARY, button, caption
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.fields import TextField


class Form(Dialog):
    def __init__(self, title: str, action: str) -> None:
        super().__init__(title)
        self._action = action
        self.fault = ""

    @abstractmethod
    def fields(self, ui: Ui, column: Rect) -> None: ...

    @abstractmethod
    def submit(self) -> None:
        """Act on the fields, or raise `Invalid`, whose message is shown below them."""

    def content(self, ui: Ui, column: Rect) -> None:
        self.fields(ui, column)
        if self.fault:
            ui.paint.paragraph(column, self.fault, theme.SMALL, theme.RED, gap=10)
        column.cut_top(4)
        if button(ui, "submit", column.cut_top(44), self._action, finish=PRIMARY) or ui.confirmed:
            self.try_to_submit()

    def field(self, ui: Ui, column: Rect, name: str, label: str, field: TextField) -> None:
        """Draw a labelled field, in which Enter submits the form."""
        caption(ui, column, label)
        if field.draw(ui, name, column.cut_top(theme.CONTROL, 14)):
            self.try_to_submit()

    def try_to_submit(self) -> None:
        self.attempt(self.submit)

    def attempt(self, action: Callable[[], None]) -> None:
        """Call `action`, and show the message of any `Invalid` below the fields."""
        self.fault = ""
        try:
            action()
        except Invalid as error:
            self.fault = error.translatable
