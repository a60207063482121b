"""The bar above every match, with its status and the buttons for leaving, pace, chat and help."""

import math
from collections.abc import Callable

import pygame

from playhall.protocol.messages import Speed
from playhall.remote import Room
from playhall_client.base.rect import Rect
from playhall_client.scenes.base import Props, Scene
from playhall_client.screens.context import AppContext
from playhall_client.screens.guided_turn import GuidedTurn
from playhall_client.screens.hints import ask_for_hint, hints_allowed
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.notices import Choice, Help
from playhall_client.screens.settings import SettingsForm
from playhall_client.screens.tournament.predictions import PredictionsDialog, offers_predictions
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.chat import chat_panel
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import PRIMARY, QUIET, button, button_width, pill, pill_width

NEXT_SPEED: dict[Speed, Speed] = {1: 2, 2: 4, 4: 1}
HURRY_SECONDS = 10
_BUTTON = 34
_DRAWER_WIDTH = 320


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

    def close_drawer(self) -> bool:
        """Close the chat drawer, and return whether it was open."""
        was_open, self._drawer_open = self._drawer_open, False
        return was_open

    def draw(self, ui: Ui, rect: Rect, scene: Scene | None, *, offer_result: bool) -> bool:
        """Draw the bar, and return whether its Result button was pressed."""
        context, table = self._context, self._table
        ui.paint.glass(rect.inset(-2, 0).moved(0, -1), 0)
        ui.block(rect)
        row = rect.inset(6)
        if button(
            ui, "back", row.cut_left(_BUTTON, 6), icon="arrow-left", finish=QUIET, tip="Leave (Esc)"
        ):
            self._leave()
        if _tool(ui, row, "settings", "settings", "Settings"):
            context.show(SettingsForm(context))
        if _tool(ui, row, "help", "circle-help", "How to play (F1)") or ui.pressed(pygame.KSCAN_F1):
            words = self._guide.available(scene)
            again = Choice(words.again, self._guide.start) if words else None
            context.show(Help(table.game.title, table.look, again))
        online = not self._session.target.offline
        if online and not ui.narrow and _tool(ui, row, "invite", "link", "Copy invite"):
            copy_invite(context, self._session, table.info.room)
        if table.info.fixture:
            if _tool(ui, row, "to_tournament", "trophy", "The tournament"):
                table.to_tournament()
        elif (online or not scene) and _tool(ui, row, "seats", "users", "The room and its people"):
            self._show_room()
        if offers_predictions(table) and _tool(ui, row, "predictions", "target", "Predictions"):
            context.show(PredictionsDialog(table))
        if online and not (scene and scene.has_chat):
            self._chat_button(ui, row)
        wanted = offer_result and button(
            ui, "result", row.cut_right(76, 6).inset(0, 1), "Result", finish=PRIMARY
        )
        if table.info.phase == "playing" and scene and not scene.has_pace:
            self._pace(ui, row)
        if scene:
            self._hint(ui, row, scene)
        self._clock(ui, row)
        self._describe(ui, row)
        return wanted

    def cut_drawer(self, ui: Ui, area: Rect) -> Rect | None:
        """Cut the open chat drawer off the scene's area, so that it covers none of the game.

        A narrow window has no room for both, and there the drawer lies over the top of the scene.
        """
        if not self._drawer_open:
            return None
        if ui.narrow:
            return area.inset(theme.MARGIN).cut_top(min(380, area.h - 24))
        return area.cut_right(_DRAWER_WIDTH).inset(theme.MARGIN)

    def draw_drawer(self, ui: Ui, rect: Rect) -> None:
        self._chats_read = self._table.log.chats
        with ui.layer("drawer", live=ui.live, within=rect):
            chat_panel(ui, rect, self._table.log.talk(), self._props.chat)

    def _chat_button(self, ui: Ui, row: Rect) -> None:
        corner = (row.right - 8, row.y + 8)
        if _tool(ui, row, "drawer", "message-square", "Chat (T)"):
            self._drawer_open = not self._drawer_open
        self._drawer_open |= ui.pressed(pygame.KSCAN_T)
        if self._table.log.chats > self._chats_read:
            ui.paint.disc(corner, 4, theme.ACCENT)

    def _pace(self, ui: Ui, row: Rect) -> None:
        table, info = self._table, self._table.info
        at_stake = info.quick or (info.match and info.match.rated)
        if not (table.paces or (info.paused and table.mine and at_stake)):
            return
        if table.paces and (any(seat.level for seat in info.seats) or table.game.tick_seconds):
            cell = row.cut_right(_BUTTON + 4).inset(0, 1)
            if button(
                ui, "speed", cell, f"{info.speed}x", finish=QUIET, tip="The bots’ speed", eager=True
            ):
                table.ask(Room.pace, speed=NEXT_SPEED[info.speed])
        icon, tip = ("play", "Resume (P)") if info.paused else ("pause", "Pause (P)")
        if _tool(ui, row, "pause", icon, tip) or ui.pressed(pygame.KSCAN_P):
            table.ask(Room.pace, paused=not info.paused)

    def _hint(self, ui: Ui, row: Rect, scene: Scene) -> None:
        table, tip = self._table, "The move that a hard bot would make (H)"
        if hints_allowed(table):
            label = "" if ui.narrow else "Hint"
            cell = row.cut_right(72 if label else _BUTTON, 4).inset(0, 1)
            pressed = button(ui, "hint", cell, label, "lightbulb", enabled=table.my_move, tip=tip)
            if pressed or ui.pressed(pygame.KSCAN_H):
                ask_for_hint(self._context, scene)

    def _clock(self, ui: Ui, row: Rect) -> None:
        """Draw the time left in the turn, or "Take over" if a bot has this player's seat."""
        table, left = self._table, self._table.seconds_left
        if any(table.info.seats[seat].level for seat in table.mine):
            label = "Take over" if ui.narrow else "A bot has your seat. Take over"
            cell = row.cut_right(button_width(ui, label, style=theme.SMALL_STRONG), 6).inset(0, 1)
            if button(ui, "take_over", cell, label, finish=PRIMARY):
                table.ask(Room.sit)
        elif left is not None:
            colour = (
                theme.RED
                if left <= HURRY_SECONDS
                else theme.ACCENT
                if table.my_move
                else theme.MUTED
            )
            cell, seconds = row.cut_right(70, 6).centred(h=26), math.ceil(left)
            ui.paint.fill(cell, colour.faded(0.15), 13)
            ui.paint.icon(cell.cut_left(28).at(0.6, 0.5), "timer", 14, colour)
            ui.paint.digits(
                cell.at(0.42, 0.5), f"{seconds // 60}:{seconds % 60:02}", theme.SMALL_STRONG, colour
            )

    def _describe(self, ui: Ui, row: Rect) -> None:
        """Draw the title and the status pills. If space is short, the delay's reason is kept."""
        info, delay = self._table.info, _delay_reason(self._table)
        spare = row.w - (pill_width(ui, delay) + 12 if delay else 0)
        title = info.fixture.stage.capitalize() if info.fixture else self._table.game.title
        if ui.paint.width(title, theme.STRONG) <= spare:
            row.cut_left(ui.paint.text(row, title, theme.STRONG), 12)
        if delay:
            pill(ui, row, delay, theme.GOLD)
        tags = [(info.fixture.title, theme.MUTED, "trophy")] if info.fixture else []
        if not self._session.target.offline:
            tags.append((info.room, theme.MUTED, "lock" if info.private else ""))
            if info.match and info.match.rated:
                tags.append(("Rated", theme.GOLD, "medal"))
            if info.watching:
                tags.append((f"{info.watching} watching", theme.MUTED, "eye"))
        for label, colour, icon in tags:
            if pill_width(ui, label, icon) <= row.w:
                pill(ui, row, label, colour, icon)


def _delay_reason(table: Table) -> str | None:
    """Return why the match is not moving, or None if nothing is delaying it."""
    if table.info.paused:
        return "Paused"
    if table.update and table.update.to_move is not None:
        seat = table.info.seats[table.update.to_move]
        if seat.connection is None and not seat.level:
            return f"{seat.name} is away"
    return None


def _tool(ui: Ui, row: Rect, name: str, icon: str, tip: str) -> bool:
    return button(ui, name, row.cut_right(_BUTTON, 2), icon=icon, finish=QUIET, tip=tip)
