"""The form that reports a player's name, or a line of their chat, to the hall's host."""

from playhall.text import clean_chat
from playhall_client.base.rect import Rect
from playhall_client.screens.context import AppContext
from playhall_client.screens.people.request_form import RequestForm
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.controls import segments
from playhall_client.ui.fields import TextField

_SUBJECTS = {"line": "This chat line", "name": "Their name"}


class ReportForm(RequestForm):
    def __init__(self, context: AppContext, session: Session, mention: Mention) -> None:
        super().__init__(session, f"Report {mention.name}", "Send the report")
        self._context, self._mention = context, mention
        self._subject = "name" if mention.line is None else "line"
        self._reason = TextField(hint="Optional", wants_focus=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        if self._mention.line is not None:
            row = column.cut_top(theme.CONTROL, 14)
            self._subject = segments(ui, "subject", row, _SUBJECTS, self._subject)
        text = (
            f"The hall’s host gets this {self._subject}, the chat around it, and your name. "
            "The player is not told."
        )
        ui.paint.paragraph(column, text, colour=theme.MUTED, gap=14)
        self.field(ui, column, "reason", "Reason", self._reason)

    def submit(self) -> None:
        player, room = self._mention.player, self._mention.room
        line = self._mention.line if self._subject == "line" else None
        reason = clean_chat(self._reason.text) if self._reason.text.strip() else ""
        self.send(
            lambda hall: hall.report(player, reason, room=room, line=line),
            lambda _: self._context.toasts.add("The host has your report."),
        )
