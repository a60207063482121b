"""Connecting to a hall and entering a room, with the progress dialog, passwords and errors."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.remote import trust
from playhall.remote.diagnosis import diagnose, explained
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.profile.preferences import DEFAULT_NAME
from playhall_client.screens.context import AppContext
from playhall_client.screens.notices import Choice, Notice, PasswordPrompt
from playhall_client.session.embedded import HostedServer
from playhall_client.session.intents import Enter, Intent, return_to_seat
from playhall_client.session.servers import RemoteServer, ServerTarget
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import DANGER, PRIMARY, button, spinner
from playhall_client.ui.widgets.dialog import Dialog

_CHANGED_ERRORS = ("certificate_changed", "unknown_authority", "trust_unreadable")
_PASSWORD_ERRORS = ("password_needed", "wrong_password")
_SHOW_AFTER_SECONDS = 0.3
"""A connection that takes less time than this shows no dialog at all."""


class ConnectingDialog(Dialog):
    """A dialog that opens a session, and stays until the intent has reached a room or finished.

    With `fatal`, a failure is raised instead of shown, so that the command line reports it. With
    no intent, the player returns to their seat, and with `only_if_seated` the session is closed
    again if they have none. `then` is called with the session once it is open.
    """

    def __init__(
        self,
        context: AppContext,
        target: ServerTarget,
        intent: Intent | None,
        *,
        fatal: bool = False,
        only_if_seated: bool = False,
        then: Callable[[Session], None] | None = None,
    ) -> None:
        super().__init__(gettext("Connecting"))
        self._context, self._target, self._intent, self._fatal = context, target, intent, fatal
        self._needs_seat, self._then = only_if_seated, then
        self._session = context.enter(target)
        self._refusal: PlayhallError | None = None
        self._waited = 0.0
        self._session.fetch(intent or return_to_seat, self._finished, self._refused)

    def close(self) -> None:
        super().close()
        self._context.leave()

    def draw(self, ui: Ui) -> None:
        session = self._session
        self._waited += ui.dt
        ui.restless = True
        if failure := session.failure or self._refusal:
            self._fail(failure)
        elif session.welcomed and (session.table or session.tournament or not session.pending):
            self._succeed()
        elif self._waited > _SHOW_AFTER_SECONDS:
            super().draw(ui)

    def content(self, ui: Ui, column: Rect) -> None:
        row = column.cut_top(32, 16)
        spinner(ui, row.cut_left(24, 12).centre)
        ui.paint.text(row, self._target.title, colour=theme.MUTED)
        if button(ui, "cancel", column.cut_top(theme.CONTROL), gettext("Cancel")):
            self.close()

    def _finished(self, seated: object) -> None:
        self._needs_seat &= not seated

    def _refused(self, refusal: PlayhallError) -> None:
        self._refusal = refusal

    def _succeed(self) -> None:
        context, session = self._context, self._session
        for dialog in context.dialogs:  # This also closes the form that opened this dialog.
            dialog.closed = True
        if self._needs_seat and not (session.table or session.tournament):
            context.leave()
        elif isinstance(self._target, RemoteServer):
            context.remember(servers=context.preferences.with_server(self._target.address.server))
        elif isinstance(self._target, HostedServer):  # The same port keeps old invites valid.
            context.remember(port=self._target.port)
        if isinstance(self._intent, Enter):
            _explain_seat(context, session, self._intent)
        if self._then:
            self._then(session)
        elif context.session and (note := name_taken(session)):
            hint = gettext("If it is yours, click your name and choose “I have a code”.")
            context.toasts.add(joined(" ", [note, hint]) if session.has_people else note)

    def _fail(self, error: PlayhallError) -> None:
        context, session = self._context, self._session
        can_ask = error.code in _PASSWORD_ERRORS and context.window.visible
        joining = isinstance(self._target, RemoteServer) and not session.welcomed
        diagnosis = diagnose(error) if joining else None
        if self._fatal and not can_ask:
            raise explained(error) if joining else error
        if not (session.failure or session.offline) and isinstance(self._intent, Enter):
            # Only entering the room failed, so stay in the hall's lobby.
            self._succeed()
            _on_entry_refused(context, session, self._intent, error)
            return
        self.close()
        if can_ask:
            context.show(PasswordPrompt(error.translatable, self._try_again))
        elif diagnosis:
            text = joined("\n\n", [error.translatable, diagnosis.remedy])
            context.show(Notice(diagnosis.title, text, self._choices(error)))
        else:
            context.show(Notice(gettext("That did not work"), error.translatable))

    def _choices(self, error: PlayhallError) -> list[Choice]:
        """Offer what `playhall forget` does, since a player with a download has no terminal."""
        if error.code not in _CHANGED_ERRORS:
            return [
                Choice(gettext("Close")),
                Choice(gettext("Try again"), self._connect_again, PRIMARY),
            ]
        return [
            Choice(gettext("Close"), finish=PRIMARY),
            Choice(gettext("The host confirms it"), self._trust_afresh, DANGER, "forget"),
        ]

    def _trust_afresh(self) -> None:
        try:
            for node in cast(RemoteServer, self._target).address.nodes:
                trust.forget(node)
        except PlayhallError as error:
            self._context.show_error(error)
        else:
            self._connect_again()

    def _connect_again(self) -> None:
        context = self._context
        context.show(ConnectingDialog(context, self._target, self._intent, then=self._then))

    def _try_again(self, password: str) -> None:
        address = replace(cast(RemoteServer, self._target).address, password=password)
        self._target = RemoteServer(replace(address, other_passwords=()))
        self._connect_again()


def name_taken(session: Session) -> str | None:
    """Return a sentence that says why the player has a number after their name, if they do."""
    asked, given = session.asked_name, session.welcome.name
    if asked in (given, DEFAULT_NAME):
        return None
    return gettext(
        "The name {asked} belongs to someone else in this hall, so you are {given}.",
        asked=asked,
        given=given,
    )


def enter_room(context: AppContext, session: Session, intent: Enter) -> None:
    """Enter a room in an open session, and ask for its password if it needs one."""

    def answered(refusal: PlayhallError | None) -> None:
        if refusal:
            _on_entry_refused(context, session, intent, refusal)
        else:
            _explain_seat(context, session, intent)

    session.ask(intent, answered)


def _on_entry_refused(
    context: AppContext, session: Session, intent: Enter, refusal: PlayhallError
) -> None:
    def try_again(password: str) -> None:
        enter_room(context, session, replace(intent, password=password))

    if refusal.code in _PASSWORD_ERRORS:
        context.show(PasswordPrompt(refusal.translatable, try_again))
    else:
        session.show_error(refusal.translatable)


def _explain_seat(context: AppContext, session: Session, intent: Enter) -> None:
    if intent.seat and session.table and session.table.info.seats and not session.table.mine:
        context.toasts.add(gettext("No seat is free, so you are watching."))
    elif intent.seat and (followed := session.tournament) and followed.info.phase == "playing":
        people = any(each.player for each in followed.info.entrants)
        if people and not (followed.mine or followed.organising):
            context.toasts.add(gettext("It has begun and entry is closed, so you are watching."))
