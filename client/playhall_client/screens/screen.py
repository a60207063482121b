"""What the main loop asks of a screen, and what the screens have in common."""

from abc import ABC, abstractmethod

from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.look import Look
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import QUIET, button

WIDEST = 1240


class Screen(ABC):
    @property
    def title(self) -> str:
        return "Playhall"

    @property
    def wait_message(self) -> str | None:
        """What is holding things up, if the screen would not otherwise show it."""
        return None

    @abstractmethod
    def draw(self, ui: Ui, stage: Stage) -> None: ...

    @abstractmethod
    def back(self) -> None:
        """Escape was pressed."""

    def tend(self) -> None:  # noqa: B027
        """Called before each frame, and also while the window is minimised."""

    def leave(self) -> None:  # noqa: B027
        """Another screen is taking over."""


def page(ui: Ui) -> Rect:
    """The part of the window that a menu uses."""
    margin = theme.MARGIN if ui.narrow else 20
    return ui.window.inset(margin).centred(WIDEST, 900)


def heading(ui: Ui, row: Rect, title: str, subtitle: str) -> bool:
    """A back button and two lines of text. Returns whether the button was pressed."""
    back = row.cut_left(theme.CONTROL, theme.GAP).centred(h=theme.CONTROL)
    lines = row.centred(h=44)
    ui.paint.text(lines.cut_top(26), title, theme.TITLE._replace(size=24))
    ui.paint.text(lines, subtitle, theme.SMALL, theme.MUTED)
    return button(ui, "back", back, icon="arrow-left", finish=QUIET, tip="Back (Esc)")


def poster(ui: Ui, rect: Rect, look: Look | None, radius: float = theme.RADIUS) -> None:
    if look and look.poster:
        ui.paint.picture(rect, look.poster, radius)
    else:
        ui.paint.gradient(rect, theme.NAVY.lighter(0.12), theme.NAVY, radius)
        ui.paint.icon(rect.centre, "dices", round(min(rect.h / 2, 64)), theme.FAINT)
