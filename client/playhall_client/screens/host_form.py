"""The form "Host a game"."""

from playhall.catalog import find_game
from playhall.errors import Invalid, quote
from playhall.protocol.address import parse_node
from playhall_client.base.rect import Rect
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import password_in, save_name
from playhall_client.session.embedded import HostedServer
from playhall_client.session.intents import Create
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import toggle
from playhall_client.ui.fields import TextField
from playhall_client.ui.form import Form


class HostForm(Form):
    def __init__(self, context: AppContext, game: str) -> None:
        super().__init__(f"Host {find_game(game).title}", "Open the room")
        self._context, self._game = context, game
        self._name = TextField(context.name)
        self._password = TextField(hint="None: the room is listed", secret=True)
        self._port = TextField(str(context.preferences.port))
        self._public = TextField(context.preferences.public_address, hint="None: this network only")
        self._announce = context.preferences.announce

    def fields(self, ui: Ui, column: Rect) -> None:
        note = "The server runs in this window. Friends join with its invite."
        ui.paint.paragraph(column, note, colour=theme.MUTED, gap=16)
        self.field(ui, column, "name", "Your name", self._name)
        self.field(ui, column, "password", "Room password", self._password)
        row = column.cut_top(theme.CONTROL + 36)
        port = row.cut_right(84, theme.GAP)
        self.field(ui, row, "public", "Public address", self._public)
        self.field(ui, port, "port", "Port", self._port)
        label, note = "Show on this network", "Players here find it with Search"
        self._announce = toggle(ui, "announce", column.cut_top(44, 10), label, self._announce, note)

    def submit(self) -> None:
        port = self._port.text.strip()
        if not (port.isdecimal() and len(port) <= 5 and int(port) < 1 << 16):
            raise Invalid("bad_port", f"A port is a number up to 65535, not {quote(port)}.")
        intent = Create(self._game, password=password_in(self._password), start=False)
        public = _public_address(self._public)
        save_name(self._context, self._name)
        self._context.remember(port=int(port), public_address=public, announce=self._announce)
        target = HostedServer(int(port), public or None, announce=self._announce)
        self._context.show(ConnectingDialog(self._context, target, intent))


def _public_address(field: TextField) -> str:
    if (text := field.text.strip()) and ((node := parse_node(text)).loopback or node.unspecified):
        raise Invalid(
            "bad_address",
            f"Nobody else can reach {quote(text)}. Give the name or address that your router or "
            "VPN has, or leave it empty.",
        )
    return text
