"""The panels of a room between matches: the game and its options, the seats, and the chat."""

from collections.abc import Callable

from playhall.i18n import gettext, ngettext, pgettext
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.scenes.base import Props
from playhall_client.scenes.rematch import REMATCH_HEIGHT, draw_rematch
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import shared_games
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.lobby.quick_play import draw_wait
from playhall_client.screens.match.cautions import draw_cautions
from playhall_client.screens.notices import Help
from playhall_client.screens.room.options import OptionsEditor
from playhall_client.screens.room.seats import SeatList
from playhall_client.screens.screen import cut_tool, heading, page, poster
from playhall_client.screens.tournament.predictions import PredictionsDialog, offers_predictions
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.chat import chat_panel
from playhall_client.ui.widgets.controls import (
    PRIMARY,
    button,
    button_width,
    caption,
    segments,
    waiting_line,
)
from playhall_client.ui.widgets.fields import Select

_THREE_COLUMNS = 1080
_TABS = {"seats": gettext("Seats"), "game": gettext("Game"), "chat": gettext("Chat")}


class RoomPanels:
    def __init__(
        self, context: AppContext, session: Session, props: Props, back: Callable[[], None]
    ) -> None:
        self._context, self._session, self._props, self._back = context, session, props, back
        self._table = props.table
        self._offline = session.target.offline
        self._seats = SeatList(context, props.table)
        self._options = OptionsEditor(props.table)
        self._games = Select[str]()
        self.tab = "seats"
        self._chats_read = 0

    def draw(self, ui: Ui) -> None:
        area = page(ui).centred(940) if self._offline else page(ui)
        self._header(ui, area.cut_top(44, 14))
        panels = {"seats": self._seat_panel, "game": self._game_panel, "chat": self._chat_panel}
        if self._offline:
            del panels["chat"]
        if not ui.narrow:
            panels.pop("game")(ui, area.cut_left(330, theme.MARGIN))
            if "chat" in panels and ui.window.w >= _THREE_COLUMNS:
                panels.pop("chat")(ui, area.cut_right(310, theme.MARGIN))
        if len(panels) > 1:
            unread = self._table.log.chats - self._chats_read
            tabs = {key: _TABS[key] for key in panels}
            if "chat" in tabs and unread:
                tabs["chat"] = gettext("Chat ({count})", count=unread)
            self.tab = segments(
                ui, "tab", area.cut_top(theme.CONTROL, theme.MARGIN), tabs, self.tab
            )
        panels.get(self.tab, self._seat_panel)(ui, area)

    def _header(self, ui: Ui, row: Rect) -> None:
        info = self._table.info
        if not (self._offline or info.invited):
            label = gettext("Copy invite")
            invite = row.cut_right(min(button_width(ui, label, "link"), row.w * 0.4), theme.GAP)
            if button(ui, "invite", invite.centred(h=theme.CONTROL), label, "link"):
                copy_invite(self._context, self._session, info.room)
        if offers_predictions(self._table):
            cell = cut_tool(ui, row)
            if button(ui, "predictions", cell, icon="target", tip=gettext("Predictions")):
                self._context.show(PredictionsDialog(self._table))
        if heading(ui, row, *self._title_and_subtitle()):
            self._back()

    def _title_and_subtitle(self) -> tuple[str, str]:
        if self._offline:
            return gettext("Offline"), gettext("Against bots, or hot-seat at this screen")
        info = self._table.info
        about = gettext("Private, at {server}") if info.private else gettext("Public, at {server}")
        about = about.format(server=self._session.target.title)
        if self._session.target.hosting:
            about = (
                gettext("Private, in your hall")
                if info.private
                else gettext("Public, in your hall")
            )
        if info.quick:
            return gettext("Quick play"), about
        if info.invited:
            return pgettext("room", "Challenge"), about
        return gettext("Room {code}", code=info.room), about

    def _game_panel(self, ui: Ui, rect: Rect) -> None:
        table, key = self._table, self._table.game.key
        with ui.scroll("game", ui.panel(rect)) as column:
            poster(ui, column.cut_top(min(column.w * 9 / 16, 220), 14), table.look)
            caption(ui, column, gettext("Game"))
            row = column.cut_top(theme.CONTROL, 12)
            rules = row.cut_right(theme.CONTROL, theme.GAP)
            games = shared_games(self._session)
            if (
                chosen := self._games.draw(ui, "game", row, games, key, enabled=table.arranging)
            ) != key:
                table.ask(Room.configure, game=chosen)
            if button(ui, "help", rules, icon="circle-help", tip=gettext("How to play")):
                self._context.show(Help(table.game.title, table.look))
            ui.paint.paragraph(column, table.look.blurb, theme.SMALL, theme.MUTED, gap=18)
            self._options.draw(ui, column)

    def _seat_panel(self, ui: Ui, rect: Rect) -> None:
        inside = ui.panel(rect, 12 if ui.narrow else theme.PADDING)
        if self._table.info.quick and self._table.info.phase == "waiting":
            draw_wait(ui, inside, self._table)
        elif self._table.info.invited:
            self._await_answer(ui, inside)
        elif self._table.rematch_by_offer and self._table.mine:
            self._rematch(ui, inside)
        else:
            self._start(ui, inside.cut_bottom(48, 12))
        self._options.draw_featured(ui, inside)
        with ui.scroll("seats", inside) as column:
            draw_cautions(ui, column, self._table)
            self._seats.draw(ui, column)

    def _await_answer(self, ui: Ui, inside: Rect) -> None:
        if self._table.mine:
            row = inside.cut_bottom(48, theme.GAP)
            if button(ui, "withdraw", row, gettext("Withdraw the challenge"), "x"):
                self._table.ask(Room.leave)
        waiting_line(ui, inside.cut_bottom(24, 12), gettext("Waiting for an answer…"))

    def _rematch(self, ui: Ui, inside: Rect) -> None:
        table = self._table
        draw_rematch(ui, inside.cut_bottom(REMATCH_HEIGHT, 12), table)
        if table.owned and table.bots and any(seat.kind == "open" for seat in table.info.seats):
            row = inside.cut_bottom(theme.CONTROL, 12)
            if button(ui, "fill", row, gettext("Fill with bots"), "bot"):
                table.ask(Room.fill)

    def _start(self, ui: Ui, row: Rect) -> None:
        table, info = self._table, self._table.info
        free = sum(seat.kind == "open" for seat in info.seats)
        if info.phase == "playing":
            if button(ui, "resume", row, gettext("Back to the match"), "play", PRIMARY):
                self._back()
            return
        if not table.owned:
            waiting = gettext("{name} will start the match", name=table.owner_name)
            if free:
                waiting = ngettext(
                    "Waiting for {count} more player", "Waiting for {count} more players", free
                )
            elif info.repeat:
                waiting = gettext("The next match starts shortly")
            elif table.rematch_by_offer:
                draw_rematch(ui, row, table)
                return
            ui.paint.text(row, waiting, colour=theme.MUTED, align=CENTRE)
            return
        if free and table.bots:
            fill, row = row.columns(2, theme.GAP)
            if button(ui, "fill", fill, gettext("Fill with bots"), "bot"):
                table.ask(Room.fill)
        label = gettext("Rematch") if info.phase == "finished" else gettext("Start")
        if info.starting:
            if button(
                ui,
                "hold",
                row,
                gettext("Do not start yet"),
                "pause",
                tip=gettext("It starts when full"),
            ):
                table.ask(Room.hold)
        elif button(
            ui, "start", row, gettext("Start when full") if free else label, "play", PRIMARY
        ):
            table.ask(Room.start)

    def _chat_panel(self, ui: Ui, rect: Rect) -> None:
        self._chats_read = self._table.log.chats
        chat_panel(ui, rect, self._table.log.talk(), self._props.chat)
