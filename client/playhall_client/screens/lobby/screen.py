"""The lobby screen, which shows a hall's rooms, the players who are online, and the chat."""

from functools import partial

from playhall.catalog import find_game
from playhall.i18n import gettext
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.i18n.formats import joined, number
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.screens.connecting import enter_room
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import shared_games
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.lobby.leaderboard import Leaderboard, rated_games
from playhall_client.screens.lobby.new_room import NewRoomForm
from playhall_client.screens.lobby.quick_play import draw_quick_play
from playhall_client.screens.lobby.room_list import RoomList
from playhall_client.screens.people.history import HallHistory
from playhall_client.screens.people.muting import mute_button
from playhall_client.screens.people.names import draw_name
from playhall_client.screens.room.confirm_leave import warn_of_guests
from playhall_client.screens.screen import Screen, cut_tool, heading, page
from playhall_client.screens.tournament.form import TournamentForm
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.chat import ChatBox, chat_panel
from playhall_client.ui.widgets.controls import (
    PRIMARY,
    button,
    button_width,
    caption,
    segments,
)
from playhall_client.ui.widgets.fields import TextField

_SIDE = 320
_CODE_ENTRY = 240
_LEAST_SERVER_WIDTH = 100
"""In less room than this, too little of the server's name would be left to recognise it."""


class LobbyScreen(Screen):
    def __init__(self, context: AppContext, session: Session) -> None:
        self._context, self._session = context, session
        self._chat = ChatBox(partial(session.say, None))
        self._code = TextField(hint=gettext("Room code"))
        self._tab = "rooms"
        self._room_list = RoomList(context, session)

    @property
    def title(self) -> str:
        session = self._session
        own = session.lobby.own if session.lobby else ()
        your_turn = any(room.to_move == session.welcome.player for room in own)
        turn = gettext("Your turn") if your_turn else ""
        return joined(" – ", [turn, session.target.title, "Playhall"])

    def leave(self) -> None:
        if self._context.session is self._session:
            self._room_list.close()

    def back(self) -> None:
        warn_of_guests(self._context, self._context.leave)

    def draw(self, ui: Ui, stage: Stage) -> None:
        draw_backdrop(ui, stage)
        area, session = page(ui), self._session
        self._header(ui, area.cut_top(44, 14))
        if not ui.narrow:
            side = area.cut_right(_SIDE, theme.MARGIN)
            self._rooms(ui, area)
            self._people(ui, side.cut_top(side.h * 0.38, theme.MARGIN))
            chat_panel(ui, side, session.lobby_log.talk(), self._chat)
            return
        online = gettext("Online")
        if session.lobby:
            online = gettext("Online ({players})", players=number(session.lobby.online))
        tabs = {"rooms": gettext("Rooms"), "people": online, "chat": gettext("Chat")}
        self._tab = segments(ui, "tab", area.cut_top(theme.CONTROL, theme.MARGIN), tabs, self._tab)
        if self._tab == "rooms":
            self._rooms(ui, area)
        elif self._tab == "people":
            self._people(ui, area)
        else:
            chat_panel(ui, area, session.lobby_log.talk(), self._chat)

    def _header(self, ui: Ui, row: Rect) -> None:
        session, labelled = self._session, not ui.narrow
        label = gettext("Copy invite") if labelled else ""
        invite = cut_tool(ui, row, label, "link")
        past = gettext("Past matches") if labelled else ""
        cell = cut_tool(ui, row, past, "history")
        if button(ui, "history", cell, past, "history", tip=gettext("Replays")):
            self._context.show(HallHistory(self._context, session))
        if rated_games(session):
            board = gettext("Leaderboard") if labelled else ""
            cell = cut_tool(ui, row, board, "medal")
            if button(ui, "leaderboard", cell, board, "medal", tip=gettext("Ratings")):
                self._context.show(Leaderboard(session))
        if heading(ui, row, gettext("Lobby"), ""):
            self.back()
        line, you = row.cut_bottom(18), session.welcome
        ink = theme.ACCENT if ui.names_open else theme.MUTED
        draw_name(ui, "you", line, you.player, you.name, theme.SMALL, ink)
        if line.w > _LEAST_SERVER_WIDTH:
            line.cut_left(ui.paint.text(line, " · ", theme.SMALL, theme.MUTED))
            ui.paint.text(line, session.target.title, theme.SMALL, theme.MUTED)
        if button(ui, "invite", invite, label, "link", tip=gettext("Copy an invite to this hall")):
            copy_invite(self._context, session)

    def _rooms(self, ui: Ui, rect: Rect) -> None:
        inside = ui.panel(rect, 12 if ui.narrow else theme.PADDING)
        draw_quick_play(ui, inside, self._session, self._context)
        self._tools(ui, inside.cut_top(theme.CONTROL, 14))
        self._room_list.draw(ui, inside)

    def _tools(self, ui: Ui, row: Rect) -> None:
        new = row.cut_right(button_width(ui, gettext("New room"), "plus"), theme.GAP)
        if "tournaments" in self._session.welcome.features:
            self._new_tournament(ui, row)
        entry = row.cut_left(min(row.w, _CODE_ENTRY))
        go = entry.cut_right(theme.CONTROL, 6)
        entered, code = self._code.draw(ui, "code", entry), self._code.text.strip()
        pressed = button(
            ui, "go", go, icon="arrow-right", enabled=bool(code), tip=gettext("Enter the room")
        )
        if code and (entered or pressed):
            enter_room(self._context, self._session, Enter(code))
        if button(ui, "new", new, gettext("New room"), "plus", PRIMARY):
            self._context.show(NewRoomForm(self._session))

    def _new_tournament(self, ui: Ui, row: Rect) -> None:
        session, label = self._session, gettext("New tournament")
        if row.w < button_width(ui, label, "trophy") + _CODE_ENTRY + theme.GAP:
            label = ""
        games = [key for key in shared_games(session) if find_game(key).has_tournaments]
        width = button_width(ui, label, "trophy") if label else theme.CONTROL
        if games and button(
            ui,
            "new_tournament",
            row.cut_right(width, theme.GAP),
            label,
            "trophy",
            tip=gettext("Organise a tournament"),
        ):
            self._context.show(TournamentForm(games, None, session.ask, online=True))

    def _people(self, ui: Ui, rect: Rect) -> None:
        inside, lobby = ui.panel(rect), self._session.lobby
        caption(
            ui, inside, joined("  ", [gettext("Online"), number(lobby.online) if lobby else ""])
        )
        with ui.scroll("people", inside) as column:
            for person in lobby.people if lobby else ():
                if ui.visible(row := column.cut_top(30)):
                    you = person.player == self._session.welcome.player
                    icon, ink = (
                        "bot" if person.bot else "user",
                        theme.ACCENT if you else theme.MUTED,
                    )
                    ui.paint.icon(row.cut_left(18, 8).centre, icon, 16, ink)
                    mute_button(ui, self._context, row, person.player, person.name)
                    draw_name(ui, "person", row, person.player, person.name)
