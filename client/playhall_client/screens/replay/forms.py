"""The dialogs that lead from a finished match to a room: play on from it, or watch it together."""

from functools import partial

from playhall.i18n import gettext, pgettext
from playhall.remote import Hall, Room
from playhall.text import printable
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import level_name
from playhall_client.i18n.formats import joined
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import password_in
from playhall_client.screens.notices import Choice, Notice
from playhall_client.screens.people.request_form import RequestForm
from playhall_client.screens.room.confirm_leave import (
    after_leaving_match,
    warn_of_guests,
)
from playhall_client.session.bots import bot_levels
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.intents import PlayOn
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import RIGHT
from playhall_client.ui.widgets.controls import PRIMARY, caption, focus_ring, segments
from playhall_client.ui.widgets.fields import TextField
from playhall_client.ui.widgets.form import Form

_USUAL_LEVEL = "normal"


class PlayOnForm(Form):
    """Starts an offline match from the position at which a replay stands."""

    def __init__(self, context: AppContext, player: ReplayPlayer, own_seat: int | None) -> None:
        super().__init__(gettext("Play on from here"), pgettext("match", "Play"))
        self._context, self._replay, self._step = context, player.replay, player.step
        self._colour = player.table.panel_colour
        header, position = player.replay.header, player.replay.steps[player.step]
        self._seats = [seat for seat in range(len(header.names)) if seat not in position.out]
        self._to_move = position.to_move
        self._seat = next(s for s in (own_seat, self._to_move, *self._seats) if s in self._seats)
        self._levels = {level: level_name(level) for level in bot_levels(player.game)}
        known = (level for level in (*header.levels, _USUAL_LEVEL) if level in self._levels)
        self._level = next(known, None) or next(iter(self._levels), "me")

    def fields(self, ui: Ui, column: Rect) -> None:
        text = gettext(
            "Try this position against bots, with new dice. The match is offline and unrated."
        )
        ui.paint.paragraph(column, text, theme.SMALL, theme.MUTED, gap=12)
        caption(ui, column, gettext("Your seat"))
        for seat in self._seats:
            self._draw_seat(ui, column.cut_top(theme.SMALL_CONTROL, 4), seat)
        column.cut_top(theme.GAP)
        if self._levels:
            caption(ui, column, gettext("The bots’ level"))
            row = column.cut_top(theme.CONTROL, 14)
            self._level = segments(ui, "level", row, self._levels, self._level)

    def submit(self) -> None:
        session = self._context.session
        if session and (cost := _cost_of_going_offline(session)):
            leave = partial(warn_of_guests, self._context, self._leave_and_play)
            choices = [
                Choice(gettext("Stay")),
                Choice(gettext("Leave and play"), leave, PRIMARY, "leave"),
            ]
            title = gettext("Leave the room?") if session.offline else gettext("Leave the server?")
            self._context.show(Notice(title, cost, choices))
        else:
            self._leave_and_play()

    def _draw_seat(self, ui: Ui, rect: Rect, seat: int) -> None:
        touch, paint, row = ui.touch(f"seat:{seat}", rect), ui.paint, rect.inset(12, 0)
        self._seat = seat if touch.clicked else self._seat
        if seat == self._seat:
            paint.fill(rect, theme.ACCENT.faded(0.18), theme.RADIUS)
            paint.outline(rect, theme.ACCENT.faded(0.55), theme.RADIUS)
        else:
            paint.fill(rect, theme.WASH.faded(1 + touch.glow), theme.RADIUS)
        paint.mark(row.cut_left(12, 10).centre, 6, self._colour(seat), seat)
        if seat == self._to_move:
            text = gettext("To move")
            cell = row.cut_right(paint.width(text, theme.TINY) + 1, theme.GAP)
            paint.text(cell, text, theme.TINY, theme.MUTED, RIGHT)
        paint.text(row, printable(self._replay.header.names[seat]), theme.SMALL_STRONG)
        focus_ring(ui, rect, touch)

    def _leave_and_play(self) -> None:
        """Leave the room first, since a player who only disconnects keeps their seat there."""
        session = self._context.session
        if session and session.table and session.link.online:
            self.close()
            session.ask_room(session.table.info.room, Room.leave, lambda _: self._play())
        else:
            self._play()

    def _play(self) -> None:
        context, sides = self._context, range(len(self._replay.header.names))
        seats = ["me" if seat == self._seat else self._level for seat in sides]
        intent = PlayOn(self._replay, self._step, seats)
        context.remember(seated_at=None)
        context.show(ConnectingDialog(context, OfflineServer(), intent, then=self._close_replay))

    def _close_replay(self, _: Session) -> None:
        self._context.replay_player = None


def _cost_of_going_offline(session: Session) -> str:
    """Return what the player would leave to start an offline match, or nothing."""
    table = session.table
    if session.offline:
        kept = gettext("You can open the tournament again later.") if session.tournament else ""
        own_room = gettext("The new match has a room of its own.")
        return joined(" ", [own_room, kept]) if table or kept else ""
    server = session.target.title
    text = gettext("The new match is offline, so you leave {server}.", server=server)
    if table and table.mine and table.info.phase == "playing":
        bot = gettext("A bot plays for you in your match there, which may count as a loss.")
        return joined(" ", [text, bot])
    if table:
        return gettext(
            "The new match is offline, so you leave {server} and your room there.", server=server
        )
    return text


class WatchTogetherForm(RequestForm):
    """Opens a room that plays one of the hall's finished matches, paused at `step`."""

    def __init__(self, context: AppContext, session: Session, match: str, step: int = 0) -> None:
        super().__init__(session, gettext("Watch together"), gettext("Open the room"))
        self._context, self._match, self._step = context, match, step
        self._password = TextField(hint=pgettext("password", "None"), secret=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        text: str = gettext(
            "Open a room that plays this match, with chat and the review. You pause, step and seek "
            "for everyone. The room is listed, unless it has a password or the match was private."
        )
        if self.session.table:
            text = joined(" ", [text, gettext("You leave the room that you are in.")])
        ui.paint.paragraph(column, text, theme.SMALL, theme.MUTED, gap=12)
        self.field(ui, column, "password", gettext("Room password"), self._password)

    def submit(self) -> None:
        password = password_in(self._password)

        async def open_room(hall: Hall) -> Room:
            return await hall.watch_together(self._match, password, step=self._step, paused=True)

        def opened(room: Room) -> None:
            self.session.leave_rooms(but=room.code)
            self._context.uncover_room()

        after_leaving_match(self._context, self.session, partial(self.send, open_room, opened))
