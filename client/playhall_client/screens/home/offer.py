"""What a link or a dropped file leads to: an offer to join, a replay, or a refusal."""

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.protocol.address import Address
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.links.reading import read_link
from playhall_client.profile.preferences import DEFAULT_NAME
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import save_name
from playhall_client.screens.notices import Notice
from playhall_client.screens.room.confirm_leave import warn_of_guests
from playhall_client.session.intents import Enter
from playhall_client.session.servers import RemoteServer
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import caption
from playhall_client.ui.widgets.fields import TextField
from playhall_client.ui.widgets.form import Form


class JoinOffer(Form):
    """Shows where an invite leads. Nothing is looked up, sent or stored until the player joins."""

    def __init__(self, context: AppContext, address: Address) -> None:
        super().__init__(gettext("Join this server?"), gettext("Join"))
        self._context, self._address = context, address
        new = context.name == DEFAULT_NAME
        self._name = TextField("" if new else context.name, hint=DEFAULT_NAME, wants_focus=new)

    def fields(self, ui: Ui, column: Rect) -> None:
        address, paint = self._address, ui.paint
        caption(ui, column, gettext("Server"))
        paint.paragraph(column, ", ".join(map(str, address.nodes)), theme.STRONG, gap=14)
        caption(ui, column, gettext("Room"))
        paint.paragraph(column, address.code or gettext("The lobby"), theme.STRONG, gap=14)
        self.field(ui, column, "name", gettext("Your name"), self._name)
        notes = [
            gettext(
                "Join only if you know who sent the invite. The server will see your IP address."
            )
        ]
        if not address.tls:
            notes.append(gettext("The connection is not encrypted."))
        if session := self._context.session:
            notes.append(
                gettext("You will leave this game.")
                if session.offline
                else gettext("You will leave this hall.")
            )
        paint.paragraph(column, joined(" ", notes), theme.SMALL, theme.MUTED, gap=12)

    def submit(self) -> None:
        if self._name.text.strip():
            save_name(self._context, self._name)
        warn_of_guests(self._context, self._connect)

    def _connect(self) -> None:
        context, address = self._context, self._address
        context.replay_player = None
        intent = Enter(address.code) if address.code else None
        context.show(ConnectingDialog(context, RemoteServer(address), intent))


def open_dropped(context: AppContext, text: str) -> None:
    """Open a file or a link that was dropped on the window, which is how macOS delivers both."""
    try:
        opened = read_link([text.strip()])
    except PlayhallError as error:
        context.show(Notice(gettext("That cannot be opened"), error.translatable))
        return
    for dialog in context.dialogs:
        if not dialog.closed:
            dialog.close()
    if isinstance(opened, Address):
        context.show(JoinOffer(context, opened))
    else:
        context.play_replay(opened)
