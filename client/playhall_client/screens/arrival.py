"""The way into a hall or a room: the wait, the passwords, and what can go wrong."""

from dataclasses import replace
from typing import cast

from playhall.errors import PlayhallError
from playhall_client.errands import Enter, Errand, return_to_seat
from playhall_client.geometry import Rect
from playhall_client.local import Hosted
from playhall_client.screens.notices import Notice, PasswordPrompt
from playhall_client.shell import Shell
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import button, spinner
from playhall_client.ui.dialog import Dialog
from playhall_client.venue import Remote, Venue
from playhall_client.visit import Visit

_ABOUT_A_PASSWORD = ("password_needed", "wrong_password")
_QUIET_SECONDS = 0.3
"""A quicker arrival than this shows no dialog at all."""


class Arrival(Dialog):
    """Stays until the hall has been entered and the errand has led to a room.

    With `fatal`, a failure is raised, for the terminal that asked for this place.
    """

    def __init__(
        self,
        shell: Shell,
        venue: Venue,
        errand: Errand | None,
        *,
        fatal: bool = False,
        only_to_a_room: bool = False,
    ) -> None:
        super().__init__("Connecting")
        self._shell, self._venue, self._errand, self._fatal = shell, venue, errand, fatal
        self._only_to_a_room = only_to_a_room
        self._visit = shell.enter(venue)
        self._refusal: PlayhallError | None = None
        self._waited = 0.0
        self._visit.ask(errand or return_to_seat, self._answered)

    def close(self) -> None:
        super().close()
        self._shell.leave()

    def draw(self, ui: Ui) -> None:
        visit = self._visit
        self._waited += ui.dt
        ui.restless = True
        if failure := visit.failure or self._refusal:
            self._fail(failure)
        elif visit.arrived and (visit.table or not visit.errands):
            self._succeed()
        elif self._waited > _QUIET_SECONDS:
            super().draw(ui)

    def content(self, ui: Ui, column: Rect) -> None:
        row = column.cut_top(32, 16)
        spinner(ui, row.cut_left(24, 12).centre)
        ui.paint.text(row, self._venue.title, colour=theme.MUTED)
        if button(ui, "cancel", column.cut_top(theme.CONTROL), "Cancel"):
            self.close()

    def _answered(self, refusal: PlayhallError | None) -> None:
        self._refusal = refusal

    def _succeed(self) -> None:
        shell, visit = self._shell, self._visit
        for dialog in shell.dialogs:  # The form that led here has done its work too.
            dialog.closed = True
        if self._only_to_a_room and not visit.table:
            shell.leave()
        elif isinstance(self._venue, Remote):
            shell.remember(servers=shell.preferences.with_server(self._venue.address.server))
        elif isinstance(self._venue, Hosted):  # So that its invites still work next time.
            shell.remember(port=self._venue.port)
        if isinstance(self._errand, Enter):
            _explain_seat(shell, visit, self._errand)

    def _fail(self, error: PlayhallError) -> None:
        shell, visit = self._shell, self._visit
        can_ask = error.code in _ABOUT_A_PASSWORD and shell.window.visible
        if self._fatal and not can_ask:
            raise error
        if not (visit.failure or visit.offline) and isinstance(
            self._errand, Enter
        ):  # The hall was right: stay.
            self._succeed()
            _refused_at_door(shell, visit, self._errand, error)
            return
        self.close()
        if can_ask:
            shell.show(PasswordPrompt(str(error), self._try_again))
        else:
            shell.show(Notice("That did not work", str(error)))

    def _try_again(self, password: str) -> None:
        address = replace(cast(Remote, self._venue).address, password=password)
        self._shell.show(Arrival(self._shell, Remote(address), self._errand))


def enter_room(shell: Shell, visit: Visit, errand: Enter) -> None:
    def answered(refusal: PlayhallError | None) -> None:
        if refusal:
            _refused_at_door(shell, visit, errand, refusal)
        else:
            _explain_seat(shell, visit, errand)

    visit.ask(errand, answered)


def _refused_at_door(shell: Shell, visit: Visit, errand: Enter, refusal: PlayhallError) -> None:
    def try_again(password: str) -> None:
        enter_room(shell, visit, replace(errand, password=password))

    if refusal.code in _ABOUT_A_PASSWORD:
        shell.show(PasswordPrompt(str(refusal), try_again))
    else:
        visit.complain(str(refusal))


def _explain_seat(shell: Shell, visit: Visit, errand: Enter) -> None:
    if errand.seat and visit.table and visit.table.info.seats and not visit.table.mine:
        shell.toasts.add("No seat is free, so you are watching.")
