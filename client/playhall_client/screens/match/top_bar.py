"""The bar above every match: its status, and buttons to leave, resign, pause, chat or get help."""

from collections.abc import Callable

import pygame

from playhall.i18n import gettext
from playhall.protocol.ladder import PAUSE_SECONDS
from playhall.protocol.messages import Speed
from playhall.remote import Room
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Rect
from playhall_client.scenes.base import Props, Scene
from playhall_client.screens.context import AppContext
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.match.chances_bar import ChancesBar
from playhall_client.screens.match.guided_turn import GuidedTurn
from playhall_client.screens.match.hints import ask_for_hint, hints_allowed
from playhall_client.screens.match.quick_chat import NewChat, Phrases
from playhall_client.screens.match.stakes import confirm_resign, seat_to_resign
from playhall_client.screens.match.status import (
    draw_cautions_as_pills,
    draw_clock,
    draw_pills,
    draw_title,
)
from playhall_client.screens.notices import Choice, Help
from playhall_client.screens.screen import USUAL_SCENE, draw_top_bar
from playhall_client.screens.settings import SettingsForm
from playhall_client.screens.tournament.predictions import PredictionsDialog, offers_predictions
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.chat import BOX_HEIGHT, chat_panel
from playhall_client.ui.widgets.controls import PRIMARY, QUIET, button

NEXT_SPEED: dict[Speed, Speed] = {1: 2, 2: 4, 4: 1}
_BUTTON, _RESIGN_WIDTH, _SECOND_ROW = 34, 66, 34
_ICON_WIDTH, _DRAWER_WIDTH = 24, 320
_DRAWER_HEIGHTS, _SCENE_ABOVE_DRAWER = (150, 300), 520
"""The least and the most height of a drawer below the scene, and what it tries to leave above."""
_LEAST_ABOVE_DRAWER = 460
"""If the scene would be shorter than this, the drawer is only the chat field."""


class TopBar:
    HEIGHT = 46

    def __init__(
        self,
        context: AppContext,
        session: Session,
        props: Props,
        leave: Callable[[], None],
        show_room: Callable[[], None],
        guide: GuidedTurn,
    ) -> None:
        self._context, self._session, self._props, self._leave = context, session, props, leave
        self._table, self._show_room, self._guide = props.table, show_room, guide
        self._drawer_open = False
        self._chats_read = 0
        self._phrases, self._new_chat = Phrases(props.table), NewChat(props.table)
        self._chances = ChancesBar(context, props.table)
        self._phrases_cell: Rect | None = None
        self._new_chat_area = Rect(0, 0, 0, 0)

    def follow_chat(self, ui: Ui, *, shown: bool) -> None:
        """Note new chat, before the scene is drawn. If the bar is not `shown`, read its keys."""
        self._table.log.in_view.clear()
        self._new_chat.update(ui, joining=bool(self._session.pending))
        if not (shown or self._table.offline):
            self._phrases.read_keys(ui)

    def close_drawer(self) -> bool:
        """Close the chat drawer, and return whether it was open."""
        was_open, self._drawer_open = self._drawer_open, False
        return was_open

    def cut(self, ui: Ui, area: Rect) -> Rect:
        """Cut the bar off the top of the window. Online, a narrow one needs a second row."""
        rect = area.cut_top(self.HEIGHT + _SECOND_ROW * (ui.narrow and not self._table.offline))
        self._chances.cut(area)
        return rect

    def draw(self, ui: Ui, rect: Rect, scene: Scene | None, *, offer_result: bool) -> bool:
        """Draw the bar, and return whether its Result button was pressed."""
        context, table = self._context, self._table
        if scene:
            self._chances.draw(ui, scene)
        draw_top_bar(ui, rect)
        status = row = rect.copy().cut_top(self.HEIGHT).inset(6)
        if rect.h > self.HEIGHT:
            status = rect.inset(6, 4).cut_bottom(_BUTTON)
        if button(
            ui,
            "back",
            row.cut_left(_BUTTON, 6),
            icon="arrow-left",
            finish=QUIET,
            tip=gettext("Leave (Esc)"),
        ):
            self._leave()
        if _tool(ui, row, "settings", "settings", gettext("Settings")):
            context.show(SettingsForm(context))
        if _tool(ui, row, "help", "circle-help", gettext("How to play (F1)")) or ui.pressed(
            pygame.KSCAN_F1
        ):
            words = self._guide.available(scene)
            again = Choice(words.again, self._guide.start) if words else None
            context.show(Help(table.game.title, table.look, again))
        online = not self._session.target.offline
        invites = online and not (ui.narrow or table.info.invited)
        if invites and _tool(ui, row, "invite", "link", gettext("Copy invite")):
            copy_invite(context, self._session, table.info.room)
        if table.info.fixture:
            if _tool(ui, row, "to_tournament", "trophy", gettext("The tournament")):
                table.to_tournament()
        elif (online or not scene) and _tool(
            ui, row, "seats", "users", gettext("The room and its people")
        ):
            self._show_room()
        if offers_predictions(table) and _tool(
            ui, row, "predictions", "target", gettext("Predictions")
        ):
            context.show(PredictionsDialog(table))
        if online and not (scene and scene.has_chat):
            self._chat_button(ui, row)
        if self._chances.offered:
            self._chances.draw_switch(ui, row.cut_right(_BUTTON, 2))
        self._phrases_cell = status.cut_right(_BUTTON, 2) if online else None
        label = gettext("Rematch?") if table.rematch_awaits else gettext("Result")
        wanted = offer_result and button(
            ui, "result", row.cut_right(_width(ui, label, 88), 6).inset(0, 1), label, finish=PRIMARY
        )
        if table.info.phase == "playing" and scene and not scene.has_pace:
            self._pace(ui, row)
        if scene:
            self._hint(ui, row, scene)
            self._resign(ui, row)
        draw_clock(ui, status, table)
        draw_title(ui, row, table, with_pills=status is row)
        draw_cautions_as_pills(ui, status, table, context.show, brief=self._new_chat.showing)
        self._new_chat_area = status.copy()
        if not self._new_chat.showing:
            draw_pills(ui, status, table)
        return wanted

    def draw_quick_chat(self, ui: Ui, *, dimmed: bool) -> None:
        """Draw the phrases' button and new chat, where `draw` has left room for them.

        They are drawn last, so that they also work over the result, by which the scene is `dimmed`.
        """
        if not (cell := self._phrases_cell):
            return
        area, close = self._new_chat_area.copy(), ui.widgets.get("close") if dimmed else None
        if close and close.overlaps(area):  # A tall result reaches up into the bar.
            area.w = close.x - area.x - theme.GAP
        if close and close.inset(-theme.PADDING).overlaps(cell):
            self._phrases.read_keys(ui)
        else:
            self._phrases.draw(ui, cell)
        self._new_chat.draw(ui, area, set() if dimmed else self._table.log.in_view)

    def cut_drawer(self, area: Rect) -> Rect | None:
        """Cut the open chat drawer off the scene's area, so that it covers none of the game.

        It is beside the scene if the window is wide, and below it if not. In a window that is too
        small for both, it is only the chat field, and the bar shows the latest lines.
        """
        if not self._drawer_open:
            return None
        if area.w >= _DRAWER_WIDTH + USUAL_SCENE:
            return area.cut_right(_DRAWER_WIDTH).inset(theme.MARGIN)
        height = clamp(area.h - _SCENE_ABOVE_DRAWER, *_DRAWER_HEIGHTS)
        fits = area.h - height >= _LEAST_ABOVE_DRAWER
        area.cut_bottom(theme.GAP)
        return area.cut_bottom(height - theme.GAP if fits else BOX_HEIGHT).inset(theme.GAP, 0)

    def draw_drawer(self, ui: Ui, rect: Rect) -> None:
        self._chats_read = self._table.log.chats
        with ui.layer("drawer", live=ui.live, within=rect):
            if rect.h > BOX_HEIGHT:
                chat_panel(ui, rect, talk := self._table.log.talk(), self._props.chat)
                self._table.log.in_view.update(talk)
            else:
                ui.paint.glass(rect, theme.RADIUS)
                self._props.chat.draw(ui, rect)
                self._new_chat.show_latest(ui)

    def _chat_button(self, ui: Ui, row: Rect) -> None:
        corner = (row.right - 8, row.y + 8)
        if _tool(ui, row, "drawer", "message-square", gettext("Chat (T)")):
            self._drawer_open = not self._drawer_open
        self._drawer_open |= ui.pressed(pygame.KSCAN_T)
        if self._table.log.chats > self._chats_read:
            ui.paint.disc(corner, 4, theme.ACCENT)

    def _pace(self, ui: Ui, row: Rect) -> None:
        table, info, left = self._table, self._table.info, self._table.pauses_left
        if table.paces and (any(seat.level for seat in info.seats) or table.game.tick_seconds):
            cell = row.cut_right(_BUTTON + 4).inset(0, 1)
            if button(
                ui,
                "speed",
                cell,
                f"{info.speed}x",
                finish=QUIET,
                tip=gettext("The bots’ speed"),
                eager=True,
            ):
                table.ask(Room.pace, speed=NEXT_SPEED[info.speed])
        allowed = table.may_resume if info.paused else table.may_pause
        counted = left is not None and bool(table.mine)
        if not (allowed or counted):
            return
        icon, tip = (
            ("play", gettext("Resume (P)")) if info.paused else ("pause", gettext("Pause (P)"))
        )
        if counted and not info.paused:
            tip = gettext(
                "Pause for up to {seconds} s: {count} left (P)",
                seconds=round(PAUSE_SECONDS),
                count=left,
            )
        cell, label = row.cut_right(_BUTTON + 12 * counted, 2), str(left) if counted else ""
        pressed = button(ui, "pause", cell, label, icon, QUIET, enabled=allowed, tip=tip)
        if pressed or ui.pressed(pygame.KSCAN_P):
            if allowed:
                table.ask(Room.pace, paused=not info.paused)
            else:
                table.warn(gettext("You have no pauses left in this match."))

    def _hint(self, ui: Ui, row: Rect, scene: Scene) -> None:
        table, tip = self._table, gettext("The move that a hard bot would make (H)")
        if hints_allowed(table):
            label = "" if ui.narrow else gettext("Hint")
            cell = row.cut_right(
                _width(ui, label, 50) + _ICON_WIDTH if label else _BUTTON, 4
            ).inset(0, 1)
            pressed = button(ui, "hint", cell, label, "lightbulb", enabled=table.my_move, tip=tip)
            if pressed or ui.pressed(pygame.KSCAN_H):
                ask_for_hint(self._context, scene)

    def _resign(self, ui: Ui, row: Rect) -> None:
        if (seat := seat_to_resign(self._table)) is None:
            return
        word = gettext("Resign")
        needed = _width(ui, word, _RESIGN_WIDTH)
        label = word if row.w >= needed else ""
        width = _BUTTON if not label else needed if ui.narrow else needed + _ICON_WIDTH
        cell = row.cut_right(width, 6).inset(0, 1)
        if button(ui, "resign", cell, label, "flag", tip="" if label else word):
            self._context.show(confirm_resign(self._table, seat))


def _width(ui: Ui, label: str, least: float) -> float:
    return max(least, ui.paint.width(label, theme.SMALL_STRONG) + 16)


def _tool(ui: Ui, row: Rect, name: str, icon: str, tip: str) -> bool:
    return button(ui, name, row.cut_right(_BUTTON, 2), icon=icon, finish=QUIET, tip=tip)
