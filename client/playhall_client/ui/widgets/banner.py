"""A banner that announces each turn, so that people who share a screen know when to take over."""

from playhall_client.base.colour import Colour
from playhall_client.base.easing import ease_out, fade_in_out
from playhall_client.base.rect import Point, Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Ui

SECONDS = 1.8


class TurnBanner:
    def __init__(self) -> None:
        self._turn: int | None = None
        self._age = 0.0

    def draw(self, ui: Ui, centre: Point, turn: int, text: str, colour: Colour, seat: int) -> None:
        """Show the banner for `SECONDS` after `turn` changes. Call this on every frame."""
        self._age = self._age + ui.dt if turn == self._turn else 0.0
        self._turn = turn
        if self._age >= SECONDS:
            return
        paint = ui.paint
        widest = ui.window.w - 2 * theme.MARGIN
        style = theme.TITLE if paint.width(text, theme.TITLE) + 76 <= widest else theme.STRONG
        width = min(paint.width(text, style) + 76, widest)
        rect = Rect.around(centre, width, 54).moved(0, 14 * ease_out(self._age / 0.35) - 14)
        with paint.faded(fade_in_out(self._age, SECONDS)):
            paint.glass(rect, 27, theme.NAVY.mixed(colour, 0.25).faded(0.92))
            paint.outline(rect, colour, 27, 2)
            row = rect.inset(22, 0)
            paint.mark(row.cut_left(18, 12).centre, 9, colour, seat)
            paint.text(row, text, style)
