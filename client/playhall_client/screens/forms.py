"""The dialogs that lead somewhere: Join a server, Host a game and New room."""

from playhall.catalog import find_game
from playhall.errors import Invalid, quote
from playhall.protocol.address import Address
from playhall.protocol.limits import MAX_PASSWORD
from playhall.text import clean_name
from playhall_client.errands import Create, Enter
from playhall_client.geometry import Rect
from playhall_client.local import Hosted
from playhall_client.look import looks
from playhall_client.screens.arrival import Arrival
from playhall_client.shell import Shell
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import QUIET, button, caption
from playhall_client.ui.fields import Field, Select
from playhall_client.ui.form import Form
from playhall_client.venue import Remote
from playhall_client.visit import Visit


class JoinForm(Form):
    def __init__(self, shell: Shell) -> None:
        super().__init__("Join a server", "Join")
        self._shell = shell
        self._name = Field(shell.name)
        self._address = Field(hint="Paste an invite, or type host:port", wants_focus=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        self.field(ui, column, "address", "Invite or address", self._address)
        self.field(ui, column, "name", "Your name", self._name)
        servers = self._shell.preferences.servers
        if servers:
            caption(ui, column, "Recent servers")
        for number, server in enumerate(servers):
            row = column.cut_top(36, 6 if number < len(servers) - 1 else 16)
            drop = row.cut_right(36, 4)
            if button(ui, f"recent:{number}", row, server, "server"):
                self._address.text = server
                self.try_to_submit()
            if button(ui, f"drop:{number}", drop, icon="x", finish=QUIET, tip="Remove"):
                self._shell.remember(servers=[other for other in servers if other != server])

    def submit(self) -> None:
        address = Address.parse(self._address.text)
        _take_name(self._shell, self._name)
        errand = Enter(address.code) if address.code else None
        self._shell.show(Arrival(self._shell, Remote(address), errand))


class HostForm(Form):
    def __init__(self, shell: Shell, game: str) -> None:
        super().__init__(f"Host {find_game(game).title}", "Open the room")
        self._shell, self._game = shell, game
        self._name = Field(shell.name)
        self._password = Field(hint="None: the room is listed", secret=True)
        self._port = Field(str(shell.preferences.port))

    def fields(self, ui: Ui, column: Rect) -> None:
        note = "The server runs in this window. Friends on your network join with its invite."
        ui.paint.paragraph(column, note, colour=theme.MUTED, gap=16)
        self.field(ui, column, "name", "Your name", self._name)
        self.field(ui, column, "password", "Room password", self._password)
        self.field(ui, column, "port", "Port", self._port)

    def submit(self) -> None:
        port = self._port.text.strip()
        if not (port.isdecimal() and len(port) <= 5 and int(port) < 1 << 16):
            raise Invalid("bad_port", f"A port is a number up to 65535, not {quote(port)}.")
        errand = Create(self._game, password=_password(self._password), start=False)
        _take_name(self._shell, self._name)
        self._shell.remember(port=int(port))
        self._shell.show(Arrival(self._shell, Hosted(int(port)), errand))


class NewRoomForm(Form):
    def __init__(self, visit: Visit) -> None:
        super().__init__("New room", "Create")
        self._visit = visit
        self._games = shared_games(visit)
        self._game = next(iter(self._games), "")
        self._select = Select[str]()
        self._password = Field(hint="None: the room is listed", secret=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        caption(ui, column, "Game")
        row = column.cut_top(theme.CONTROL, 14)
        self._game = self._select.draw(ui, "game", row, self._games, self._game)
        self.field(ui, column, "password", "Room password", self._password)

    def submit(self) -> None:
        self._visit.ask(Create(self._game, password=_password(self._password), start=False))
        self.close()


def shared_games(visit: Visit) -> dict[str, str]:
    """The titles, by key, of the games that both the server and this client have."""
    return {game.key: game.title for game in visit.welcome.games if game.key in looks()}


def _take_name(shell: Shell, field: Field) -> None:
    if (name := clean_name(field.text)) != shell.name:
        shell.name = name
        shell.remember(name=name)


def _password(field: Field) -> str | None:
    if len(field.text) > MAX_PASSWORD:
        raise Invalid("bad_password", f"A password has at most {MAX_PASSWORD} characters.")
    return field.text or None
