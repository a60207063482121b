"""The form "Join a server"."""

from functools import partial

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.protocol.address import Address, find_invite
from playhall.remote import Hall
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.links.reading import MAX_LINK
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import save_name
from playhall_client.screens.people.identity import (
    CODE_HINT,
    WHERE_CODES_COME_FROM,
    RedeemForm,
    code_in,
)
from playhall_client.session.intents import Enter
from playhall_client.session.lan_search import LanServer, search
from playhall_client.session.servers import RemoteServer
from playhall_client.session.session import Session
from playhall_client.ui import clipboard, theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import QUIET, button, button_width, caption, spinner
from playhall_client.ui.widgets.fields import TextField
from playhall_client.ui.widgets.form import Form

_SWAP_LABELS = (gettext("I have a code"), gettext("Use a name"))


class JoinForm(Form):
    def __init__(self, context: AppContext) -> None:
        super().__init__(gettext("Join a server"), gettext("Join"))
        self._context = context
        self._name = TextField(context.name)
        self._address = TextField(
            hint=gettext("Paste an invite, or type host:port"), wants_focus=True
        )
        self._code: TextField | None = None
        """The field for a transfer code. It takes the place of the name's."""
        self._searching = False
        self._nearby: list[LanServer] | None = None
        self._copied, self._focused = _copied_invite(), context.window.focused

    def fields(self, ui: Ui, column: Rect) -> None:
        self._draw_copied(ui, column)
        self.field(ui, column, "address", gettext("Invite or address"), self._address)
        self._draw_identity(ui, column)
        self._draw_nearby(ui, column)
        servers = self._context.preferences.servers
        if servers:
            caption(ui, column, gettext("Recent servers"))
        for number, server in enumerate(servers):
            row = column.cut_top(36, 6 if number < len(servers) - 1 else 16)
            drop = row.cut_right(36, 4)
            if button(ui, f"recent:{number}", row, server, "server"):
                self._join(server)
            if button(ui, f"drop:{number}", drop, icon="x", finish=QUIET, tip=gettext("Remove")):
                self._context.remember(servers=[other for other in servers if other != server])

    def submit(self) -> None:
        typed = self._address.text.strip()
        self._connect(self._copied if self._copied and not typed else Address.parse(typed))

    def _connect(self, address: Address) -> None:
        context, target = self._context, RemoteServer(address)
        if self._code:
            then = partial(self._redeem, code_in(self._code))
            context.show(ConnectingDialog(context, target, Hall.ping, then=then))
        else:
            save_name(context, self._name)
            intent = Enter(address.code) if address.code else None
            context.show(ConnectingDialog(context, target, intent))

    def _redeem(self, code: str, session: Session) -> None:
        self._context.show(form := RedeemForm(self._context, session, code))
        form.try_to_submit()

    def _draw_copied(self, ui: Ui, column: Rect) -> None:
        """Offer the clipboard's invite. It is read again when the player returns to the window."""
        was_focused, self._focused = self._focused, self._context.window.focused
        if self._focused and not was_focused:
            self._copied = _copied_invite()
        if address := self._copied:
            caption(ui, column, gettext("On the clipboard"))
            label = joined(
                " · ", [gettext("Join {server}", server=address.server), address.code or ""]
            )
            if button(ui, "copied", column.cut_top(theme.CONTROL, 14), label, "clipboard"):
                self.attempt(partial(self._connect, address))

    def _draw_identity(self, ui: Ui, column: Rect) -> None:
        """Draw the field for a name or else for a transfer code, and the button that swaps them."""
        row = column.cut_top(theme.CONTROL + 36)
        width = max(112, *(ui.paint.width(each, theme.SMALL_STRONG) + 16 for each in _SWAP_LABELS))
        swap = row.cut_right(width, theme.GAP).moved(0, 22).cut_top(theme.CONTROL)
        if self._code:
            self.field(ui, row, "transfer_code", gettext("Code"), self._code)
            ui.paint.paragraph(column, WHERE_CODES_COME_FROM, theme.SMALL, theme.MUTED, gap=14)
        else:
            self.field(ui, row, "name", gettext("Your name"), self._name)
        label = _SWAP_LABELS[bool(self._code)]
        tip = "" if self._code else gettext("Be the player that you are on another computer")
        if button(ui, "redeem", swap.centred(h=theme.SMALL_CONTROL), label, finish=QUIET, tip=tip):
            self._code = None if self._code else TextField(hint=CODE_HINT, wants_focus=True)

    def _draw_nearby(self, ui: Ui, column: Rect) -> None:
        caption(ui, column, gettext("On this network"))
        for number, found in enumerate(self._nearby or ()):
            label, icon = (
                f"{found.name} · {found.address.server}",
                "lock" if found.locked else "wifi",
            )
            if button(ui, f"nearby:{number}", column.cut_top(36, 6), label, icon):
                self._join(found.address.invite)
        row = column.cut_top(36, 14)
        label = gettext("Search")
        cell = row.cut_left(max(112, button_width(ui, label, "search")), 12)
        if button(ui, "search", cell, label, "search", enabled=not self._searching):
            self._searching, self.fault = True, ""
            self._context.fetch(search, self._found, self._not_found)
        if self._searching:
            spinner(ui, row.cut_left(18).centre, 8)
        elif self._nearby == []:
            ui.paint.text(row, gettext("No server announces itself."), theme.SMALL, theme.MUTED)

    def _found(self, nearby: list[LanServer]) -> None:
        self._searching, self._nearby = False, nearby

    def _not_found(self, error: PlayhallError) -> None:
        self._searching, self.fault = False, error.translatable

    def _join(self, address: str) -> None:
        self._address.text = address
        self.try_to_submit()


def _copied_invite() -> Address | None:
    text = clipboard.paste() or ""
    return find_invite(text) if len(text) <= MAX_LINK else None
