"""The base class of screens, and the drawing functions that several screens share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.look import Look
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import QUIET, button, button_width

MAX_PAGE_WIDTH = 1240
USUAL_SCENE, LEAST_SCENE = 400, 360
"""The size that a side panel leaves a scene, and the least height that a scene's panels fit in."""
_LABEL_MARGINS = 14
_TITLE_STYLES = [theme.TITLE._replace(size=size) for size in (24, 20, 17, 15)]


class Screen(ABC):
    """A view that fills the window. The main loop shows one at a time."""

    @property
    def title(self) -> str:
        return "Playhall"

    @property
    def game(self) -> str | None:
        """The key of the game that the screen shows, which may have a language of its own."""
        return None

    @property
    def wait_message(self) -> str | None:
        """A message that says what the player is waiting for, if the screen does not show it."""
        return None

    @abstractmethod
    def draw(self, ui: Ui, stage: Stage) -> None: ...

    @abstractmethod
    def back(self) -> None:
        """Go back one level. The main loop calls this when Escape is pressed."""

    def update(self) -> None:  # noqa: B027
        """Update the screen's state. This runs before each frame, even when nothing is drawn."""

    def leave(self) -> None:  # noqa: B027
        """Clean up, because another screen is replacing this one."""


def page(ui: Ui) -> Rect:
    """Return the part of the window that a menu uses."""
    margin = theme.MARGIN if ui.narrow else 20
    return ui.window.inset(margin).centred(MAX_PAGE_WIDTH, 900)


def heading(ui: Ui, row: Rect, title: str, subtitle: str) -> bool:
    """Draw a back button, a title and a subtitle. Return whether the button was pressed."""
    back = row.cut_left(theme.CONTROL, theme.GAP).centred(h=theme.CONTROL)
    lines = row.centred(h=44)
    fitting = (style for style in _TITLE_STYLES if ui.paint.width(title, style) <= lines.w)
    ui.paint.text(lines.cut_top(26), title, next(fitting, _TITLE_STYLES[-1]))
    ui.paint.text(lines, subtitle, theme.SMALL, theme.MUTED)
    return button(ui, "back", back, icon="arrow-left", finish=QUIET, tip=gettext("Back (Esc)"))


def cut_tool(ui: Ui, row: Rect, label: str = "", icon: str = "") -> Rect:
    """Cut the place for a button off the right of a page's heading. With no label it is square."""
    width = button_width(ui, label, icon) if label else theme.CONTROL
    return row.cut_right(width, theme.GAP).centred(h=theme.CONTROL)


def button_cells(ui: Ui, column: Rect, labels: Sequence[str]) -> list[Rect]:
    """Cut a rectangle for each of some buttons off the top of the column.

    They share a row, in equal parts if their labels allow. If a row is too short, they are stacked.
    """
    widths = [ui.paint.width(label, theme.STRONG) + _LABEL_MARGINS for label in labels]
    row = column.cut_top(theme.CONTROL)
    room = row.w - theme.GAP * (len(labels) - 1)
    if max(widths) * len(labels) <= room:
        return list(row.columns(len(labels), theme.GAP))
    if (spare := (room - sum(widths)) / len(labels)) >= 0:
        return [row.cut_left(width + spare, theme.GAP) for width in widths]
    step = theme.CONTROL + theme.GAP
    column.cut_top(step * (len(labels) - 1))
    return [row.moved(0, step * place) for place in range(len(labels))]


def entry_button_size(ui: Ui, labels: Sequence[str]) -> tuple[float, float]:
    """Return the width and the height of the buttons that enter a room or a tournament."""
    style, least = (theme.SMALL_STRONG, 84) if ui.narrow else (theme.STRONG, 96)
    width = max(least, *(ui.paint.width(label, style) + 16 for label in labels))
    return width, theme.SMALL_CONTROL if ui.narrow else theme.CONTROL


def draw_top_bar(ui: Ui, rect: Rect) -> None:
    """Draw the background of a bar along the window's top. Only its lower border shows."""
    ui.paint.glass(rect.inset(-2, 0).moved(0, -1), 0)
    ui.block(rect)


def poster(ui: Ui, rect: Rect, look: Look | None, radius: float = theme.RADIUS) -> None:
    """Draw a game's poster, or a placeholder if it has none."""
    if look and look.poster:
        ui.paint.picture(rect, look.poster, radius)
    else:
        ui.paint.gradient(rect, theme.NAVY.lighter(0.12), theme.NAVY, radius)
        ui.paint.icon(rect.centre, "dices", round(min(rect.h / 2, 64)), theme.FAINT)
