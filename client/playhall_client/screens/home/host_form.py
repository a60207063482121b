"""The form "Host a game"."""

from functools import partial

from playhall.catalog import find_game
from playhall.errors import Invalid, quote
from playhall.i18n import gettext
from playhall.protocol.address import parse_node
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import password_in, save_name
from playhall_client.screens.notices import Notice
from playhall_client.session.embedded import HostedServer
from playhall_client.session.intents import Create
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import toggle
from playhall_client.ui.widgets.fields import TextField
from playhall_client.ui.widgets.form import Form

_STILL_RUNS = gettext("Your hall is running, and friends on this network can join.")


class HostForm(Form):
    def __init__(self, context: AppContext, game: str) -> None:
        super().__init__(
            gettext("Host {game}", game=find_game(game).title), gettext("Open the room")
        )
        self._context, self._game = context, game
        self._name = TextField(context.name)
        self._password = TextField(hint=gettext("None: the room is listed"), secret=True)
        self._port = TextField(str(context.preferences.port))
        self._public = TextField(context.preferences.public_address)
        self._announce = context.preferences.announce
        self._open_port = context.preferences.open_port

    def fields(self, ui: Ui, column: Rect) -> None:
        note = gettext("The server runs in this window. Friends join with its invite.")
        ui.paint.paragraph(column, note, colour=theme.MUTED, gap=16)
        self.field(ui, column, "name", gettext("Your name"), self._name)
        self.field(ui, column, "password", gettext("Room password"), self._password)
        self._public.hint = (
            gettext("None: the router’s") if self._open_port else gettext("None: this network only")
        )
        row = column.cut_top(theme.CONTROL + 36)
        port = row.cut_right(84, theme.GAP)
        self.field(ui, row, "public", gettext("Public address"), self._public)
        self.field(ui, port, "port", gettext("Port"), self._port)
        label, note = (
            gettext("Open the port on my router"),
            gettext("Friends on the internet can then join"),
        )
        row = column.cut_top(44, 4)
        self._open_port = toggle(ui, "open_port", row, label, self._open_port, note)
        label, note = gettext("Show on this network"), gettext("Players here find it with Search")
        self._announce = toggle(ui, "announce", column.cut_top(44, 10), label, self._announce, note)

    def submit(self) -> None:
        port = self._port.text.strip()
        if not (port.isdecimal() and len(port) <= 5 and int(port) < 1 << 16):
            message = gettext("A port is a number up to 65535, not {text}.", text=quote(port))
            raise Invalid("bad_port", message)
        intent = Create(self._game, password=password_in(self._password), start=False)
        public = _public_address(self._public)
        save_name(self._context, self._name)
        switches = {"announce": self._announce, "open_port": self._open_port}
        self._context.remember(port=int(port), public_address=public, **switches)
        target = HostedServer(int(port), public or None, **switches)
        then = partial(_report_router, self._context, target) if self._open_port else None
        self._context.show(ConnectingDialog(self._context, target, intent, then=then))


def _report_router(
    context: AppContext, target: HostedServer, session: Session, *, first: bool = True
) -> None:
    """Say what came of asking the router, now and whenever that changes."""
    if context.session is not session or not (router := target.router):
        return
    if router.failed and first:
        text = joined("\n\n", [router.message, _STILL_RUNS])
        context.show(Notice(gettext("The port is not open"), text))
    else:  # A dialog would interrupt a match. Copy invite shows a failure again.
        advice = gettext("Copy invite has the new address.") if router.open and not first else ""
        context.toasts.add(joined(" ", [router.message, advice]), bad=not router.open)

    def changed(has_changed: bool) -> None:
        if has_changed:
            _report_router(context, target, session, first=False)

    context.fetch(target.router_change, changed)


def _public_address(field: TextField) -> str:
    if (text := field.text.strip()) and ((node := parse_node(text)).loopback or node.unspecified):
        raise Invalid(
            "bad_address",
            gettext(
                "Nobody else can reach {address}. Give the name or address that your router or "
                "VPN has, or leave it empty.",
                address=quote(text),
            ),
        )
    return text
