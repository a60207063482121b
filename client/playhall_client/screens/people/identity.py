"""The dialogs that carry a player's identity to another computer, and that delete their profile."""

from functools import partial
from typing import cast

from playhall.errors import Invalid, PlayhallError
from playhall.i18n import gettext, ngettext
from playhall.protocol.limits import CODE_SECONDS, MAX_ID
from playhall.protocol.people import Identity
from playhall.remote import Hall
from playhall_client.base.rect import Rect
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.notices import Choice, Notice
from playhall_client.screens.people.request_form import RequestForm
from playhall_client.session.servers import RemoteServer
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import DANGER, PRIMARY, button, spinner
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.fields import TextField

CODE_HINT = "XXXX-XXXX-XXXX-XXXX"
WHERE_CODES_COME_FROM = gettext(
    "On the computer where you have played, click your name in this hall’s lobby, "
    "and choose “Use on another computer”."
)


class TransferDialog(Dialog):
    """Shows a new transfer code."""

    def __init__(self, context: AppContext, session: Session) -> None:
        super().__init__(gettext("Use on another computer"))
        self._context = context
        self._code = self._fault = ""
        session.fetch(Hall.transfer_code, self._show, self._fail)

    def content(self, ui: Ui, column: Rect) -> None:
        paint = ui.paint
        if self._fault:
            paint.paragraph(column, self._fault, colour=theme.RED)
            return
        steps = gettext(
            "On the other computer, choose “Join a server”, then “I have a code”, and type:"
        )
        paint.paragraph(column, steps, colour=theme.MUTED, gap=12)
        well = column.cut_top(56, 12)
        paint.fill(well, theme.WELL, theme.RADIUS)
        if self._code:
            style = theme.HEADING if ui.narrow else theme.TITLE
            paint.text(well, self._code, style, theme.ACCENT, CENTRE)
        else:
            spinner(ui, well.centre)
        warning = ngettext(
            "It works once, for {count} minute. Whoever types it can play as you, so give it to "
            "nobody. You can go on playing on this computer too.",
            "It works once, for {count} minutes. Whoever types it can play as you, so give it to "
            "nobody. You can go on playing on this computer too.",
            round(CODE_SECONDS / 60),
        )
        paint.paragraph(column, warning, theme.SMALL, theme.MUTED, gap=16)
        row = column.cut_top(theme.CONTROL)
        if button(
            ui, "copy", row, gettext("Copy the code"), "copy", PRIMARY, enabled=bool(self._code)
        ):
            self._context.toasts.copy(self._code, gettext("The code is copied."))

    def _show(self, code: str) -> None:
        self._code = code

    def _fail(self, error: PlayhallError) -> None:
        self._fault = error.translatable


class RedeemForm(RequestForm):
    """Takes a transfer code, and connects again as the player who made it.

    The session must be with a `RemoteServer`.
    """

    def __init__(self, context: AppContext, session: Session, code: str = "") -> None:
        super().__init__(session, gettext("I have a code"), gettext("Use the code"))
        self._context, self._target = context, cast(RemoteServer, session.target)
        self._code = TextField(code, hint=CODE_HINT, wants_focus=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        ui.paint.paragraph(column, WHERE_CODES_COME_FROM, colour=theme.MUTED, gap=14)
        self.field(ui, column, "transfer_code", gettext("Code"), self._code)

    def submit(self) -> None:
        code = code_in(self._code)

        async def redeem(hall: Hall) -> tuple[Identity, bool]:
            identity = await hall.redeem(code)
            return identity, await self._target.would_lose_player(hall, identity)

        self.send(redeem, lambda answer: self._redeemed(*answer))

    def _redeemed(self, identity: Identity, loses_player: bool) -> None:
        if not loses_player:
            self._adopt(identity)
            return
        text = gettext(
            "This computer already has a player for the name {name} in this hall. If you "
            "replace them, it can no longer reach their ratings or their matches. To keep both, "
            "first give that player another name in Settings, and then make a new code.",
            name=identity.name,
        )
        choices = [
            Choice(gettext("Keep")),
            Choice(gettext("Replace"), partial(self._adopt, identity), DANGER),
        ]
        self._context.show(Notice(gettext("Replace a player?"), text, choices))

    def _adopt(self, identity: Identity) -> None:
        def reconnect(_: None) -> None:
            context = self._context
            context.name, context.replay_player = identity.name, None
            context.remember(name=identity.name)
            context.show(ConnectingDialog(context, self._target, None))
            context.toasts.add(gettext("You are now {name}.", name=identity.name))

        self.session.fetch(partial(self._target.adopt, identity=identity), reconnect)


def code_in(field: TextField) -> str:
    if not 0 < len(code := field.text.strip()) <= MAX_ID:
        message = gettext("Type the code that your other computer shows: {form}.", form=CODE_HINT)
        raise Invalid("bad_code", message)
    return code


def confirm_deletion(context: AppContext, session: Session, profile: Dialog) -> Notice:
    """Return the dialog that deletes the player's profile, and then closes its dialog."""

    def deleted(_: None) -> None:
        profile.close()
        context.toasts.add(gettext("Your profile is deleted."))

    text = gettext(
        "Your ratings, record, trophies and list of matches in this hall go for good, and anyone "
        "may take your name.\n\nThe results of your matches stand, and so do your opponents’ "
        "ratings. Replays keep the name that you played under. Bans and reports stay."
    )
    delete = partial(session.fetch, Hall.delete_profile, deleted)
    return Notice(
        gettext("Delete your profile?"),
        text,
        [Choice(gettext("Keep")), Choice(gettext("Delete"), delete, DANGER)],
    )
