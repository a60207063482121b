"""The screen that follows a bug. It draws nothing of a game, and leaves the session as it is."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from playhall.i18n import gettext, pgettext
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.i18n.formats import joined
from playhall_client.profile.bug_log import where
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.screens.context import AppContext
from playhall_client.screens.room.confirm_leave import warn_of_guests
from playhall_client.screens.screen import Screen, button_cells
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PRIMARY, button
from playhall_client.ui.widgets.dialog import Dialog

_GO_ON = pgettext("after a bug", "Go on")


class BugScreen(Screen):
    """It stays until the player goes on, so a bug that recurs on every frame cannot loop."""

    def __init__(self, context: AppContext, log: Path | None) -> None:
        self._dialog = _BugDialog(context, log)

    @property
    def dismissed(self) -> bool:
        return self._dialog.closed

    def draw(self, ui: Ui, stage: Stage) -> None:
        draw_backdrop(ui, stage)
        if ui.live:
            self._dialog.draw(ui)

    def back(self) -> None:
        self._dialog.close()


class _BugDialog(Dialog):
    width = 480.0

    def __init__(self, context: AppContext, log: Path | None) -> None:
        super().__init__(gettext("Playhall met a bug"))
        self._context, self._log = context, log

    def content(self, ui: Ui, column: Rect) -> None:
        context, paint = self._context, ui.paint
        paint.paragraph(column, self._what_is_kept(), gap=12)
        paint.paragraph(column, where(self._log), theme.SMALL, theme.MUTED, gap=12)
        if self._log:
            row = column.cut_top(theme.SMALL_CONTROL, 16)
            if button(ui, "copy", row, gettext("Copy the file’s path"), "copy"):
                context.toasts.copy(str(self._log), gettext("The path is copied."))
        label, way_out = self._way_out()
        leave, go_on = button_cells(ui, column, [label, _GO_ON])
        if button(ui, "leave", leave, label):
            way_out()
        if button(ui, "go_on", go_on, _GO_ON, finish=PRIMARY) or ui.confirmed:
            self.close()

    def _what_is_kept(self) -> str:
        session, sentences = self._context.session, [gettext("It is not your fault.")]
        if session and not session.failure:
            if session.target.hosting:
                sentences.append(gettext("Your hall is still open, and your guests can play on."))
            if session.table and session.table.mine:
                sentences.append(gettext("You still have your seat."))
        return joined(" ", sentences)

    def _way_out(self) -> tuple[str, Callable[[], None]]:
        """Return a label and an action that leave the screen to which Go on would return."""
        context, session = self._context, self._context.session
        if context.replay_player:
            return gettext("Close the replay"), partial(self._after, context.uncover_room)
        if session and session.table:
            leave = partial(session.leave_room, session.table.info.room)
            return gettext("Leave the room"), partial(self._after, leave)
        if session and session.tournament:
            return gettext("Leave the tournament"), partial(self._after, session.leave_tournament)
        if session:
            leave = partial(self._after, context.leave)
            return gettext("Leave the hall"), partial(warn_of_guests, context, leave)
        return gettext("Quit"), context.quit

    def _after(self, action: Callable[[], None]) -> None:
        action()
        self.close()
