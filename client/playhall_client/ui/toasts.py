"""Short messages that appear over any screen, and go by themselves."""

from dataclasses import dataclass

from playhall_client.geometry import Rect
from playhall_client.motion import presence
from playhall_client.ui import theme
from playhall_client.ui.context import Ui

_MOST_SHOWN = 3
_WIDEST = 480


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

    def add(self, text: str, *, bad: bool = False) -> None:
        others = [toast for toast in self._toasts if toast.text != text]
        self._toasts = [*others, _Toast(text, bad)][-_MOST_SHOWN:]

    def draw(self, ui: Ui) -> None:
        paint, top = ui.paint, 64.0
        self._toasts = [toast for toast in self._toasts if toast.age < toast.lifetime]
        for toast in self._toasts:
            toast.age += ui.dt
            ui.restless = True
            width = min(paint.width(toast.text) + 2, _WIDEST, ui.window.w - 90)
            height = paint.height(toast.text, width) + 24
            rect = Rect((ui.window.w - width - 58) / 2, top, width + 58, height)
            colour = theme.RED if toast.bad else theme.ACCENT
            with paint.faded(shown := presence(toast.age, toast.lifetime)):
                paint.glass(rect, 12, theme.NAVY.mixed(colour, 0.1).faded(0.95))
                inside = rect.inset(15, 12)
                icon = "circle-alert" if toast.bad else "circle-check"
                paint.icon(inside.cut_left(18, 10).centre, icon, 18, colour)
                paint.paragraph(inside, toast.text)
            top += (height + theme.GAP) * shown
