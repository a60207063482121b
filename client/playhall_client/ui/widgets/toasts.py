"""Short messages over any screen: timed notices, and a spinner while something is awaited.

No space is reserved for them, so nothing moves when one appears. Each goes where the frame's
`Occupancy` says that it covers least.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playhall_client.base.colour import Colour
from playhall_client.base.easing import clamp, fade_in_out
from playhall_client.base.rect import Point, Rect
from playhall_client.ui import clipboard, theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import spinner

WAIT_NOTICE_DELAY_SECONDS = 0.8
"""A wait that is shorter than this shows no message."""
_TOGETHER_SECONDS = 0.5
"""A new toast replaces the others, unless they have been shown for less than this."""
_MAX_SHOWN = 3
_TEXT_WIDTHS = (640, 480, 330, 220, 150)
"""The widths at which a toast's text may be wrapped. A narrow one fits beside a list's buttons."""
_SIDES, _ENDS, _ICON, _ICON_GAP = 14, 9, 18, 10
_FRAME_WIDTH = 2 * _SIDES + _ICON + _ICON_GAP


@dataclass
class _Toast:
    text: str
    bad: bool = False
    while_true: Callable[[], bool] | None = None
    age: float = 0.0
    place: Rect | None = None
    placed_for: object = None
    """The window, the language and what `place` covered, when the place was chosen."""

    @property
    def lifetime(self) -> float:
        """The seconds for which it is shown, which is long enough to read it."""
        return 2.0 + len(self.text) / 16

    @property
    def over(self) -> bool:
        return self.age >= self.lifetime or bool(self.while_true and not self.while_true())


class Toasts:
    def __init__(self) -> None:
        self._toasts: list[_Toast] = []
        self._wait = _Toast("")

    def add(
        self, text: str, *, bad: bool = False, while_true: Callable[[], bool] | None = None
    ) -> None:
        """Show a message until it has been read, or until `while_true` returns false."""
        kept = [each for each in self._toasts if each.text != text and each.age < _TOGETHER_SECONDS]
        self._toasts = [*kept, _Toast(text, bad, while_true)][-_MAX_SHOWN:]

    def copy(self, text: str, success: str) -> None:
        """Put text on the clipboard, and show `success` or else why that failed."""
        copied = clipboard.copy(text)
        self.add(success if copied else clipboard.CANNOT_COPY, bad=not copied)

    def clear(self) -> None:
        """Remove every toast at once, with no fading."""
        self._toasts = []

    @property
    def showing(self) -> bool:
        """Whether there is a toast, or a wait that `draw` has yet to see end."""
        return bool(self._toasts or self._wait.text)

    def draw(self, ui: Ui, awaited: str | None) -> None:
        """Draw the toasts, and the message of a wait. Call this after all else has been drawn."""
        wait = self._wait
        wait.text, wait.age = awaited or "", wait.age + ui.dt if awaited else 0.0
        if shown := clamp((wait.age - WAIT_NOTICE_DELAY_SECONDS) * 5):
            with ui.paint.faded(shown):
                spinner(ui, _draw_toast(ui, wait, theme.GOLD), 8, theme.GOLD)
        self._toasts = [toast for toast in self._toasts if not toast.over]
        for toast in self._toasts:
            toast.age += ui.dt
            ui.restless = True
            colour = theme.RED if toast.bad else theme.ACCENT
            icon = "circle-alert" if toast.bad else "info"
            with ui.paint.faded(fade_in_out(toast.age, toast.lifetime)):
                ui.paint.icon(_draw_toast(ui, toast, colour), icon, _ICON, colour)


def _draw_toast(ui: Ui, toast: _Toast, colour: Colour) -> Point:
    """Draw one toast, and return the centre of its icon."""
    paint, rect = ui.paint, _place(ui, toast)
    paint.occupancy.messages.append(rect)
    paint.glass(rect, 12, theme.NAVY.mixed(colour, 0.12).faded(0.95))
    paint.outline(rect, colour.faded(0.6), 12)
    inside = rect.inset(_SIDES, _ENDS)
    icon = inside.cut_left(_ICON, _ICON_GAP).centre
    paint.paragraph(inside, toast.text)
    return icon


def _place(ui: Ui, toast: _Toast) -> Rect:
    """Return the toast's place, which is chosen again only if what lies under it has changed."""
    occupancy, setting = ui.paint.occupancy, (ui.window, ui.paint.language, toast.text)
    if toast.place is None or toast.placed_for != (setting, occupancy.under(toast.place)):
        toast.place = occupancy.best_place(ui.window, _sizes(ui, toast.text), toast.place)
        toast.placed_for = (setting, occupancy.under(toast.place))
    return toast.place


def _sizes(ui: Ui, text: str) -> Sequence[Point]:
    """Return the sizes that a toast with this text may have, from the widest to the narrowest."""
    widest = min(ui.paint.width(text) + 2, ui.window.w - 2 * theme.MARGIN - _FRAME_WIDTH)
    widths = dict.fromkeys(int(min(widest, width)) for width in _TEXT_WIDTHS)
    return [(width + _FRAME_WIDTH, ui.paint.height(text, width) + 2 * _ENDS) for width in widths]
