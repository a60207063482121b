"""The lobby screen, which shows a hall's rooms, the players who are online, and the chat."""

from functools import partial

from playhall.protocol.messages import Listing
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.look import looks
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.screens.confirm_leave import warn_of_guests
from playhall_client.screens.connecting import enter_room
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import NewRoomForm
from playhall_client.screens.history import hall_history
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.leaderboard import Leaderboard, rated_games
from playhall_client.screens.muting import mute_button
from playhall_client.screens.quick_play import draw_quick_play
from playhall_client.screens.screen import Screen, heading, page, poster
from playhall_client.session.intents import Enter
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.chat import ChatBox, chat_panel
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import (
    PLAIN,
    PRIMARY,
    button,
    button_width,
    caption,
    pill,
    segments,
    spinner,
)
from playhall_client.ui.fields import TextField
from playhall_client.ui.painter import CENTRE

_SIDE = 320
_ROW = 88


class LobbyScreen(Screen):
    def __init__(self, context: AppContext, session: Session) -> None:
        self._context, self._session = context, session
        self._chat = ChatBox(partial(session.say, None))
        self._code = TextField(hint="Room code")
        self._tab = "rooms"
        session.ask(lambda hall: hall.lobby(follow=True))

    @property
    def title(self) -> str:
        return f"{self._session.target.title} – Playhall"

    def leave(self) -> None:
        if self._context.session is self._session:
            self._session.ask(lambda hall: hall.lobby(follow=False))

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
        online = f"Online ({session.lobby.online})" if session.lobby else "Online"
        tabs = {"rooms": "Rooms", "people": online, "chat": "Chat"}
        self._tab = segments(ui, "tab", area.cut_top(theme.CONTROL, theme.MARGIN), tabs, self._tab)
        if self._tab == "rooms":
            self._rooms(ui, area)
        elif self._tab == "people":
            self._people(ui, area)
        else:
            chat_panel(ui, area, session.lobby_log.talk(), self._chat)

    def _header(self, ui: Ui, row: Rect) -> None:
        session, label = self._session, "" if ui.narrow else "Copy invite"
        invite = row.cut_right(
            button_width(ui, label, "link") if label else theme.CONTROL, theme.GAP
        )
        past = "" if ui.narrow else "Past matches"
        cell = row.cut_right(
            button_width(ui, past, "history") if past else theme.CONTROL, theme.GAP
        )
        if button(ui, "history", cell.centred(h=theme.CONTROL), past, "history", tip="Replays"):
            self._context.show(hall_history(self._context, session))
        if rated_games(session):
            board = "" if ui.narrow else "Leaderboard"
            width = button_width(ui, board, "trophy") if board else theme.CONTROL
            cell = row.cut_right(width, theme.GAP).centred(h=theme.CONTROL)
            if button(ui, "leaderboard", cell, board, "trophy", tip="Ratings"):
                self._context.show(Leaderboard(session))
        if heading(ui, row, "Lobby", f"{session.welcome.name} at {session.target.title}"):
            self.back()
        if button(
            ui,
            "invite",
            invite.centred(h=theme.CONTROL),
            label,
            "link",
            tip="Copy an invite to this hall",
        ):
            copy_invite(self._context, session)

    def _rooms(self, ui: Ui, rect: Rect) -> None:
        inside, lobby = ui.panel(rect, 12 if ui.narrow else theme.PADDING), self._session.lobby
        draw_quick_play(ui, inside, self._session)
        self._tools(ui, inside.cut_top(theme.CONTROL, 14))
        if lobby is None:
            spinner(ui, inside.centre)
        elif not lobby.rooms:
            text = "No rooms yet. Make the first."
            ui.paint.text(inside, text, colour=theme.MUTED, align=CENTRE)
        else:
            with ui.scroll("rooms", inside) as column:
                for listing in sorted(lobby.rooms, key=self._sort_key):
                    if ui.visible((row := column.cut_top(_ROW, theme.GAP)).inset(0, -_ROW)):
                        self._room(ui, row, listing)

    def _tools(self, ui: Ui, row: Rect) -> None:
        new = row.cut_right(button_width(ui, "New room", "plus"), theme.GAP)
        entry = row.cut_left(min(row.w, 240))
        go = entry.cut_right(theme.CONTROL, 6)
        entered, code = self._code.draw(ui, "code", entry), self._code.text.strip()
        pressed = button(ui, "go", go, icon="arrow-right", enabled=bool(code), tip="Enter the room")
        if code and (entered or pressed):
            enter_room(self._context, self._session, Enter(code))
        if button(ui, "new", new, "New room", "plus", PRIMARY):
            self._context.show(NewRoomForm(self._session))

    def _sort_key(self, listing: Listing) -> tuple[bool, bool, bool]:
        """Return a sort key: the player's rooms first, then open seats, and exhibitions last."""
        yours = self._session.welcome.player in listing.players
        return not yours, not listing.open_seats, listing.exhibition

    def _room(self, ui: Ui, rect: Rect, listing: Listing) -> None:
        paint, code = ui.paint, listing.code
        paint.fill(rect, theme.WASH, 12)
        row = rect.inset(8)
        if not ui.narrow:
            poster(ui, row.cut_left(128, 8), looks().get(listing.game), 8)
        row.cut_left(6)
        self._entry_buttons(ui, row, listing)
        titles = {game.key: game.title for game in self._session.welcome.games}
        title = row.cut_top(22)
        title.cut_left(paint.text(title, titles.get(listing.game, listing.game), theme.STRONG), 8)
        paint.text(title, code, theme.SMALL_STRONG, theme.FAINT)
        paint.text(row.cut_top(22, 4), ", ".join(listing.names), theme.SMALL, theme.MUTED)
        if listing.exhibition:
            pill(ui, row, "Exhibition", theme.LAVENDER, "tv")
        elif listing.phase == "playing":
            pill(ui, row, "Playing", theme.GOLD, "swords")
        elif free := listing.open_seats:
            pill(ui, row, "1 seat free" if free == 1 else f"{free} seats free", theme.ACCENT)
        else:
            pill(ui, row, "Between matches")
        if listing.quick and not ui.narrow:
            pill(ui, row, "Quick play", icon="zap")
        if listing.private:
            pill(ui, row, "Private", icon="lock")
        elif listing.spectators:
            pill(ui, row, str(listing.spectators), icon="eye")

    def _entry_buttons(self, ui: Ui, row: Rect, listing: Listing) -> None:
        """Draw a room's buttons, cut off the right of the row. A narrow window stacks them."""
        buttons = [("Watch", False)]
        if self._session.welcome.player in listing.players:
            buttons = [("Return", True)]
        elif listing.open_seats:
            buttons.append(("Join", True))
        stack = row.cut_right(84, theme.GAP).centred(h=38 * len(buttons) - 6) if ui.narrow else None
        for label, seat in reversed(buttons):
            rect = stack.cut_top(32, 6) if stack else row.cut_right(96, theme.GAP).centred(h=40)
            name = f"{label.lower()}:{listing.code}"
            if button(ui, name, rect, label, finish=PRIMARY if seat else PLAIN):
                enter_room(self._context, self._session, Enter(listing.code, seat))

    def _people(self, ui: Ui, rect: Rect) -> None:
        inside, lobby = ui.panel(rect), self._session.lobby
        caption(ui, inside, f"Online  {lobby.online}" if lobby else "Online")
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
                    ui.paint.text(row, person.name)
