"""The cover between two hands of a hidden game, when several people play at one screen."""

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.scenes.base import Scene
from playhall_client.screens.context import AppContext
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.keys import CONFIRM_KEYS
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import PRIMARY, button
from playhall_client.ui.widgets.dialog import Dialog

GUARD_SECONDS = 0.6
"""A new cover ignores input for this long, so that the last player's second press opens nothing."""
_WIDTH, _HEIGHT = 440, 108


class BlankScene(Scene):
    """What stands in for the game's scene while there is no view that everyone may see."""

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        draw_backdrop(ui, stage)
        inside = ui.panel(area.inset(theme.MARGIN), tint=theme.NAVY).centred(h=110)
        ui.paint.icon(inside.cut_top(56, 12).centre, "eye-off", 48, theme.MUTED)
        if (update := self.table.update) and update.to_move is not None:
            text = self.table.cast.whose_turn(update.to_move)
            ui.paint.text(inside, text, theme.TITLE, align=CENTRE)


class Cover:
    """Asks the person to move to say that they have the screen, and tidies up after the last."""

    def __init__(self, context: AppContext, table: Table) -> None:
        self._context, self._table = context, table
        self._viewer: int | None = None
        self._dialogs: list[Dialog] = []
        self._awaited: int | None = None
        self._age = 0.0

    def show(self, dialog: Dialog) -> None:
        """Open a scene's dialog, which is closed when the hand that it may show is covered."""
        self._dialogs = [*(each for each in self._dialogs if not each.closed), dialog]
        self._context.show(dialog)

    def update(self) -> None:
        """Once a hand is covered, remove what could give it away, such as a hint's toast."""
        table, context = self._table, self._context
        if table.hot_seat and self._viewer not in (None, table.viewer):
            context.toasts.clear()
            context.dialogs = [each for each in context.dialogs if each not in self._dialogs]
        if table.awaited != self._awaited:
            self._age = 0.0
        self._viewer, self._awaited = table.viewer, table.awaited

    def draw(self, ui: Ui, area: Rect) -> None:
        """Draw the cover at the foot of the scene, so that the last move can be seen above it."""
        if (seat := self._table.awaited) is None:
            return
        self._age += ui.dt
        ui.arrows_play = True  # Enter and Space then lift the cover, whatever had the focus.
        name, ready = self._table.cast.names[seat], self._age >= GUARD_SECONDS
        rect = area.inset(theme.MARGIN + 4).cut_bottom(_HEIGHT).centred(_WIDTH)
        with ui.layer("cover", live=ui.live, within=rect):
            inside = ui.panel(rect, 14, theme.NAVY)
            ui.paint.outline(rect, self._table.panel_colour(seat), theme.PANEL_RADIUS, 2)
            cell = inside.cut_bottom(44, theme.GAP)
            request = gettext("Pass the screen to {name}", name=name)
            label = gettext("I am {name}: show my hand", name=name)
            ui.paint.text(inside, request, theme.HEADING, align=CENTRE)
            pressed = button(ui, "show_hand", cell, label, "eye", PRIMARY, enabled=ready)
        if pressed or (ready and ui.pressed(*CONFIRM_KEYS)):
            self._table.show_hand()
