"""Short messages over any screen: those that go by themselves, and what is being waited for."""

from dataclasses import dataclass

from playhall_client.base.colour import Colour
from playhall_client.base.easing import clamp, presence
from playhall_client.base.rect import Point, Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import spinner

PATIENCE_SECONDS = 0.8
"""A shorter wait than this is not worth a word."""
_MOST_SHOWN = 3
_WIDEST = 480
_ROOMY = 1100
"""In a window this wide, the middle of the top row is empty, so the first covers nothing."""


@dataclass
class _Toast:
    text: str
    bad: bool
    age: float = 0.0

    @property
    def lifetime(self) -> float:
        """Long enough to read it."""
        return 2.0 + len(self.text) / 16


class Toasts:
    def __init__(self) -> None:
        self._toasts: list[_Toast] = []
        self._waited = 0.0

    def add(self, text: str, *, bad: bool = False) -> None:
        others = [toast for toast in self._toasts if toast.text != text]
        self._toasts = [*others, _Toast(text, bad)][-_MOST_SHOWN:]

    def draw(self, ui: Ui, awaited: str | None) -> None:
        column = ui.window
        column.cut_top(3 if column.w >= _ROOMY else 54)
        self._waited = self._waited + ui.dt if awaited else 0.0
        if awaited and (shown := clamp((self._waited - PATIENCE_SECONDS) * 5)):
            with ui.paint.faded(shown):
                spinner(ui, _strip(ui, column, awaited, theme.GOLD, shown), 8, theme.GOLD)
        self._toasts = [toast for toast in self._toasts if toast.age < toast.lifetime]
        for toast in self._toasts:
            toast.age += ui.dt
            ui.restless = True
            colour = theme.RED if toast.bad else theme.ACCENT
            icon = "circle-alert" if toast.bad else "circle-check"
            with ui.paint.faded(shown := presence(toast.age, toast.lifetime)):
                ui.paint.icon(_strip(ui, column, toast.text, colour, shown), icon, 18, colour)


def _strip(ui: Ui, column: Rect, text: str, colour: Colour, shown: float) -> Point:
    """Cut off the top of the column, as far as it is `shown`. Returns the place for its icon."""
    paint = ui.paint
    width = min(paint.width(text) + 2, _WIDEST, column.w - 90)
    height = paint.height(text, width) + 22
    rect = column.copy().cut_top(height).centred(width + 58)
    column.cut_top((height + theme.GAP) * shown)
    paint.glass(rect, 12, theme.NAVY.mixed(colour, 0.12).faded(0.95))
    inside = rect.inset(15, 11)
    icon = inside.cut_left(18, 10).centre
    paint.paragraph(inside, text)
    return icon
