"""The screens of a room that watches a finished match together."""

import pygame

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.review import Swing
from playhall.review.model import NOTICEABLE
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.i18n.formats import joined
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.screens.context import AppContext
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.match.top_bar import TopBar
from playhall_client.screens.people.names import draw_names
from playhall_client.screens.replay.forms import PlayOnForm
from playhall_client.screens.replay.review_panel import Tab
from playhall_client.screens.replay.screen import DRAWING_ERRORS, ReplayScreen, Tool, cut_side, pane
from playhall_client.screens.screen import Screen
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.replay.shared import SharedReplay
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.chat import ChatBox, log_view
from playhall_client.ui.widgets.controls import (
    QUIET,
    button,
    button_width,
    pill,
    pill_width,
    pills,
    spinner,
)

_TITLE = gettext("Watching together")
_SECOND_ROW = 30
_PILLS_WIDTH, _CODE_WIDTH = 300, 96
_CHAT_HEIGHT, _BOTH_HEIGHT = 190, 560
"""The chat is below the review in a side panel of the second height. In a lower one it is a tab."""


class DownloadScreen(Screen):
    """What the room shows until its replay has arrived."""

    def __init__(self, session: Session, shared: SharedReplay) -> None:
        self.shared, self._session = shared, session

    def back(self) -> None:
        self._session.leave_room(self.shared.table.info.room)

    def update(self) -> None:
        if failure := self.shared.failure:
            self._session.show_error(failure.translatable)
            self.back()

    def draw(self, ui: Ui, stage: Stage) -> None:
        draw_backdrop(ui, stage)
        inside = ui.panel(ui.window.centred(280, 150))
        spinner(ui, inside.cut_top(36).centre)
        ui.paint.text(inside.cut_top(32, 10), gettext("Downloading the match…"), align=CENTRE)
        if button(ui, "back", inside, gettext("Leave"), "log-out"):
            self.back()


class TogetherScreen(ReplayScreen):
    """The replay screen, moved by the room's owner, with the room's people and chat."""

    def __init__(
        self, context: AppContext, session: Session, shared: SharedReplay, player: ReplayPlayer
    ) -> None:
        super().__init__(context, player)
        self.shared, self._session, self._room = shared, session, shared.table
        self._chat = ChatBox(self._room.say)
        self._chats_read = self._room.log.chats
        self.review.start()  # Even with the panel closed, the owner may show a better move.
        if player.verdict is None:
            context.check_replay(player, self._fail)

    @property
    def title(self) -> str:
        return joined(" – ", [_TITLE, self.replay_player.game.title, "Playhall"])

    @property
    def steers(self) -> bool:
        return self._room.owned

    def update(self) -> None:
        try:
            self.shared.update()
            self.highlights.update(steers=self.steers)
        except DRAWING_ERRORS as error:
            self._blame_replay(error)

    def _advance(self, dt: float) -> None:
        """Do nothing, because `update` follows the room's clock even while nothing is drawn."""

    def _close(self) -> None:
        self._session.leave_room(self._room.info.room)

    def _fail(self, error: PlayhallError) -> None:
        if self._session.shared_replay is self.shared:
            self._session.show_error(error.translatable)
            self._close()

    def _shows_better(self, swing: Swing) -> bool:
        findings = self.review.findings
        listed = findings is not None and swing in findings.listed and swing.cost >= NOTICEABLE
        return listed or super()._shows_better(swing)

    @property
    def _unread_label(self) -> str:
        unread = self._room.log.chats - self._chats_read
        return gettext("Chat ({count})", count=unread) if unread else ""

    def _cut_side(self, ui: Ui, area: Rect) -> Rect:
        return cut_side(area)

    def _draw_side(self, ui: Ui, rect: Rect) -> None:
        if not self.replay_player.reviewing:
            self._draw_chat(ui, pane(ui, rect))
        elif self.review.findings and (rect.h < _BOTH_HEIGHT or self._panel.enlarged):
            if ui.pressed(pygame.KSCAN_T):
                self._panel.tab = "chat"
            tab = Tab(self._unread_label or gettext("Chat"), self._draw_chat)
            self._panel.draw(ui, pane(ui, rect), steers=self.steers, chat=tab)
        else:
            column = rect.copy()
            tall = rect.h >= _BOTH_HEIGHT and not self.review.failure
            height = rect.h - _CHAT_HEIGHT if tall else self._height_without_findings(ui, rect)
            review = column.cut_top(height)
            self._panel.draw(ui, pane(ui, review), steers=self.steers)
            self._draw_chat(ui, pane(ui, column))

    def _draw_chat(self, ui: Ui, inside: Rect) -> None:
        room, row = self._room, inside.cut_top(18, 4)
        self._chats_read = room.log.chats
        ui.paint.icon(row.cut_left(14, 6).centre, "eye", 14, theme.MUTED)
        row.cut_left(ui.paint.text(row, str(room.info.watching), theme.CAPTION, theme.MUTED), 8)
        draw_names(ui, "watcher", row, [(each.player, each.name) for each in room.info.spectators])
        entry = inside.cut_bottom(theme.SMALL_CONTROL, 6)
        log_view(ui, "talk", inside, room.log.talk())
        self._chat.draw(ui, entry)

    def _cut_header(self, ui: Ui, area: Rect) -> Rect:
        return area.cut_top(TopBar.HEIGHT + _SECOND_ROW * ui.narrow)

    def _draw_back(self, ui: Ui, row: Rect) -> None:
        label = gettext("Leave")
        cell = row.cut_left(max(84, button_width(ui, label, "log-out") - 16), 6)
        if button(ui, "back", cell, label, "log-out", QUIET, tip=gettext("Leave (Esc)")):
            self._close()

    def _title_width(self, ui: Ui) -> float:
        pills = max(_PILLS_WIDTH, _CODE_WIDTH + pill_width(ui, self._who_steers(), "crown"))
        return ui.paint.width(_TITLE, theme.STRONG) + pills

    def _who_steers(self) -> str:
        if self.steers:
            return gettext("You are in control")
        return gettext("{name} is in control", name=self._room.owner_name)

    def _draw_title(self, ui: Ui, row: Rect, header: Rect) -> None:
        info = self._room.info
        style = theme.SMALL_STRONG if ui.narrow else theme.STRONG
        row.cut_left(ui.paint.text(row, _TITLE, style), 12)
        if ui.narrow:
            row = header.inset(10, 2).cut_bottom(_SECOND_ROW)
        pill(ui, row, info.room, theme.MUTED, "lock" if info.private else "")
        pill(ui, row, self._who_steers(), theme.ACCENT if self.steers else theme.GOLD, "crown")
        pills(ui, row, [(gettext("{count} watching", count=info.watching), theme.MUTED, "eye")])

    def _sharing_tools(self) -> list[Tool]:
        def invite() -> None:
            copy_invite(self._context, self._session, self._room.info.room)

        return [Tool("invite", gettext("Copy invite"), "link", invite)]

    def _play_on(self) -> None:
        self._context.show(PlayOnForm(self._context, self.replay_player, self._own_seat))
