"""The form that reports a player's name, or a line of their chat, to the hall's host."""

from playhall.i18n import gettext
from playhall.text import clean_chat
from playhall_client.base.rect import Rect
from playhall_client.screens.context import AppContext
from playhall_client.screens.people.request_form import RequestForm
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.controls import segments
from playhall_client.ui.widgets.fields import TextField

_SUBJECTS = {"line": gettext("This chat line"), "name": gettext("Their name")}
_WHAT_IS_SENT = {
    "line": gettext(
        "The hall’s host gets this line, the chat around it, and your name. The player is not told."
    ),
    "name": gettext(
        "The hall’s host gets this name, the chat around it, and your name. The player is not told."
    ),
}


class ReportForm(RequestForm):
    def __init__(self, context: AppContext, session: Session, mention: Mention) -> None:
        super().__init__(
            session, gettext("Report {name}", name=mention.name), gettext("Send the report")
        )
        self._context, self._mention = context, mention
        self._subject = "name" if mention.line is None else "line"
        self._reason = TextField(hint=gettext("Optional"), wants_focus=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        if self._mention.line is not None:
            row = column.cut_top(theme.CONTROL, 14)
            self._subject = segments(ui, "subject", row, _SUBJECTS, self._subject)
        ui.paint.paragraph(column, _WHAT_IS_SENT[self._subject], colour=theme.MUTED, gap=14)
        self.field(ui, column, "reason", gettext("Reason"), self._reason)

    def submit(self) -> None:
        player, room = self._mention.player, self._mention.room
        line = self._mention.line if self._subject == "line" else None
        reason = clean_chat(self._reason.text) if self._reason.text.strip() else ""
        self.send(
            lambda hall: hall.report(player, reason, room=room, line=line),
            lambda _: self._context.toasts.add(gettext("The host has your report.")),
        )
