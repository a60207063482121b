"""The form "New room"."""

from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.screens.forms import password_in, shared_games
from playhall_client.session.intents import Create
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import caption
from playhall_client.ui.widgets.fields import Select, TextField
from playhall_client.ui.widgets.form import Form


class NewRoomForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(gettext("New room"), gettext("Create"))
        self._session = session
        self._games = shared_games(session)
        self._game = next(iter(self._games), "")
        self._select = Select[str]()
        self._password = TextField(hint=gettext("None: the room is listed"), secret=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        caption(ui, column, gettext("Game"))
        row = column.cut_top(theme.CONTROL, 14)
        self._game = self._select.draw(ui, "game", row, self._games, self._game)
        self.field(ui, column, "password", gettext("Room password"), self._password)

    def submit(self) -> None:
        self._session.ask(Create(self._game, password=password_in(self._password), start=False))
        self.close()
