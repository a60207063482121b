"""The base class of modal dialogs: a panel in the middle of the window, over a dimmed screen."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import QUIET, button

_PADDING = 22
_HEADER_HEIGHT = 32
_FRAME_HEIGHT = _HEADER_HEIGHT + 14 + 2 * _PADDING
_TINT = theme.NAVY.faded(0.93)


class Dialog(ABC):
    """A modal dialog that is as tall as its content, and scrolls if the window is too small.

    Subclass it, and open it with `props.show` or return it from `Scene.result_panel`.
    """

    width = 440.0
    """The width in layout units, if the window has room for it."""

    def __init__(self, title: str) -> None:
        """Take the `title`, which is drawn at the top and may be changed later."""
        self.title = title
        self.closed = False
        """Whether it has been closed."""
        self.footer: Callable[[Ui, Rect], None] | None = None
        """An optional function that draws below the content, and is called like `content`."""
        self.header: Callable[[Ui, Rect], None] | None = None
        """The same, but above the content."""
        self._content_height = 0.0

    @abstractmethod
    def content(self, ui: Ui, column: Rect) -> None:
        """Draw the body, cutting each row off the top of the column."""

    def close(self) -> None:
        """Close the dialog. Escape and the close button also call this."""
        self.closed = True

    def _spare_height(self, ui: Ui) -> float:
        """Return by how much the last frame's content could grow before it has to scroll."""
        return ui.window.h - 2 * theme.MARGIN - _FRAME_HEIGHT - self._content_height

    def draw(self, ui: Ui) -> None:
        # The first frame only measures the content.
        shown = ui.ease(f"dialog:{id(self)}", 1, 22, start=0) if self._content_height else 0
        height = self._content_height + _FRAME_HEIGHT
        rect = ui.window.inset(theme.MARGIN).centred(self.width, height).moved(0, 14 * (1 - shown))
        ui.restless |= shown < 1
        with ui.paint.faded(shown):
            ui.paint.fill(ui.window, theme.SCRIM)
            inside = ui.panel(rect, _PADDING, _TINT)
            ui.keep_clear(rect)
            header = inside.cut_top(_HEADER_HEIGHT, 14)
            with ui.scroll("content", inside, keys=True, bar=rect.h < height) as column:
                top = column.y
                if self.header:
                    self.header(ui, column)
                self.content(ui, column)
                if self.footer:
                    self.footer(ui, column)
                self._content_height = column.y - top + 1
            if button(
                ui, "close", header.cut_right(_HEADER_HEIGHT, theme.GAP), icon="x", finish=QUIET
            ):
                self.close()
            ui.paint.text(header, self.title, theme.HEADING._replace(size=23))
