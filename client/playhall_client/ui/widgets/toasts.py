"""Short messages over any screen: timed notices, and a spinner while something is awaited."""

from dataclasses import dataclass

from playhall_client.base.colour import Colour
from playhall_client.base.easing import clamp, fade_in_out
from playhall_client.base.rect import Point, Rect
from playhall_client.ui import clipboard, theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import spinner

WAIT_NOTICE_DELAY_SECONDS = 0.8
"""A wait that is shorter than this shows no message."""
_MAX_SHOWN = 3
_MAX_TEXT_WIDTH = 480
_WIDE_WINDOW = 1100
"""From this window width, the middle of the top row is empty, so the first toast goes there."""


@dataclass
class _Toast:
    text: str
    bad: bool
    age: float = 0.0

    @property
    def lifetime(self) -> float:
        """The seconds for which it is shown, which is long enough to read it."""
        return 2.0 + len(self.text) / 16


class Toasts:
    def __init__(self) -> None:
        self._toasts: list[_Toast] = []
        self._waited = 0.0

    def add(self, text: str, *, bad: bool = False) -> None:
        others = [toast for toast in self._toasts if toast.text != text]
        self._toasts = [*others, _Toast(text, bad)][-_MAX_SHOWN:]

    def copy(self, text: str, success: str) -> None:
        """Put text on the clipboard, and show `success` or else why that failed."""
        copied = clipboard.copy(text)
        self.add(success if copied else clipboard.CANNOT_COPY, bad=not copied)

    def clear(self) -> None:
        """Remove every toast at once, with no fading."""
        self._toasts = []

    def draw(self, ui: Ui, awaited: str | None) -> None:
        column = ui.window
        column.cut_top(3 if column.w >= _WIDE_WINDOW else 54)
        self._waited = self._waited + ui.dt if awaited else 0.0
        if awaited and (shown := clamp((self._waited - WAIT_NOTICE_DELAY_SECONDS) * 5)):
            with ui.paint.faded(shown):
                spinner(ui, _draw_toast(ui, column, awaited, theme.GOLD, shown), 8, theme.GOLD)
        self._toasts = [toast for toast in self._toasts if toast.age < toast.lifetime]
        for toast in self._toasts:
            toast.age += ui.dt
            ui.restless = True
            colour = theme.RED if toast.bad else theme.ACCENT
            icon = "circle-alert" if toast.bad else "circle-check"
            with ui.paint.faded(shown := fade_in_out(toast.age, toast.lifetime)):
                ui.paint.icon(_draw_toast(ui, column, toast.text, colour, shown), icon, 18, colour)


def _draw_toast(ui: Ui, column: Rect, text: str, colour: Colour, shown: float) -> Point:
    """Draw one toast, and return the centre of its icon.

    Its height is cut off the top of the column in proportion to `shown`, so that later toasts
    slide.
    """
    paint = ui.paint
    width = min(paint.width(text) + 2, _MAX_TEXT_WIDTH, column.w - 90)
    height = paint.height(text, width) + 22
    rect = column.copy().cut_top(height).centred(width + 58)
    column.cut_top((height + theme.GAP) * shown)
    paint.glass(rect, 12, theme.NAVY.mixed(colour, 0.12).faded(0.95))
    inside = rect.inset(15, 11)
    icon = inside.cut_left(18, 10).centre
    paint.paragraph(inside, text)
    return icon
