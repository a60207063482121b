"""The replay screen, which shows the game's own scene above the playback controls."""

import pygame

from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.look import load_class
from playhall_client.scenes.base import Props, Scene
from playhall_client.screens.context import AppContext
from playhall_client.screens.match_footer import FairnessReport, draw_verdict
from playhall_client.screens.screen import Screen
from playhall_client.screens.top_bar import NEXT_SPEED, TopBar
from playhall_client.session.replay_player import ReplayPlayer, unplayable
from playhall_client.ui import theme
from playhall_client.ui.chat import ChatBox
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import QUIET, button, meter
from playhall_client.ui.painter import RIGHT

_CONTROLS_HEIGHT = 50
_BUTTON = 36
_JUMP_SECONDS = 10


class ReplayScreen(Screen):
    def __init__(self, context: AppContext, replay_player: ReplayPlayer) -> None:
        self.replay_player = replay_player
        self._context = context
        self.scene: Scene | None = None

    @property
    def title(self) -> str:
        return f"Replay – {self.replay_player.game.title} – Playhall"

    def back(self) -> None:
        self._context.replay_player = None

    def draw(self, ui: Ui, stage: Stage) -> None:
        area = ui.window
        head, foot = area.cut_top(TopBar.HEIGHT), area.cut_bottom(_CONTROLS_HEIGHT)
        try:
            self._play(ui, stage, area)
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            if (verdict := self.replay_player.verdict) is None:
                self._context.close_replay(self.replay_player, unplayable(error))
                return
            if verdict.sound:
                raise
            raise unplayable(error) from error
        self._header(ui, head)
        self._controls(ui, foot)
        ui.restless = ui.arrows_play = True

    def _play(self, ui: Ui, stage: Stage, area: Rect) -> None:
        replay_player, context = self.replay_player, self._context
        replay_player.advance(ui.dt)
        table = replay_player.table
        if table.update and (self.scene is None or table.follower is None):
            props = Props(
                table, ChatBox(None), context.speaker, context, context.show, context.toasts.add
            )
            self.scene = load_class(table.look.scene)(props, table.update)
            table.follow(self.scene)
        if self.scene:
            self.scene.draw(ui, stage, area)

    def _header(self, ui: Ui, rect: Rect) -> None:
        ui.paint.glass(rect.inset(-2, 0).moved(0, -1), 0)
        ui.block(rect)
        row, verdict = rect.inset(6), self.replay_player.verdict
        if button(
            ui, "back", row.cut_left(34, 6), icon="arrow-left", finish=QUIET, tip="Back (Esc)"
        ):
            self.back()
        if draw_verdict(ui, row.cut_right(176, 6), verdict) and verdict:
            self._context.show(FairnessReport(verdict))
        ui.paint.text(row, f"Replay: {self.replay_player.game.title}", theme.STRONG)

    def _controls(self, ui: Ui, rect: Rect) -> None:
        replay_player = self.replay_player
        ui.paint.glass(rect.inset(-2, 0).moved(0, 1), 0)
        ui.block(rect)
        row = rect.inset(8, 7)

        def tool(name: str, icon: str, tip: str, *keys: int, label: str = "") -> bool:
            cell = row.cut_left(_BUTTON, 2)
            return button(ui, name, cell, label, icon, QUIET, tip=tip, eager=True) or ui.pressed(
                *keys
            )

        if tool("step_back", "skip-back", "A step back (,)", pygame.KSCAN_COMMA):
            replay_player.step_by(-1)
        over = replay_player.position >= replay_player.length
        icon = "rotate-ccw" if over else "play" if replay_player.paused else "pause"
        if tool("toggle", icon, "Play or pause (Space)", pygame.KSCAN_SPACE, pygame.KSCAN_P):
            replay_player.paused = not (replay_player.paused or over)
            if over:
                replay_player.seek(0)
        if tool("step_on", "skip-forward", "A step on (.)", pygame.KSCAN_PERIOD):
            replay_player.step_by(1)
        if tool("pace", "", "Speed", label=f"{replay_player.speed}x"):
            replay_player.speed = NEXT_SPEED[replay_player.speed]
        if way := ui.pressed(pygame.KSCAN_RIGHT) - ui.pressed(pygame.KSCAN_LEFT):
            replay_player.seek(replay_player.position + way * _JUMP_SECONDS)
        times = " / ".join(
            f"{int(t) // 60}:{int(t) % 60:02}"
            for t in (replay_player.position, replay_player.length)
        )
        ui.paint.text(row.cut_right(78, 4), times, theme.TINY, theme.MUTED, RIGHT)
        self._seek_bar(ui, row.inset(4, 0))

    def _seek_bar(self, ui: Ui, rect: Rect) -> None:
        replay_player, track = self.replay_player, rect.inset(8, 0).centred(h=5)
        touch = ui.touch("seek", rect)
        wanted = (ui.mouse[0] - track.x) / track.w * replay_player.length
        if touch.held and abs(wanted - replay_player.position) > replay_player.length / track.w:
            replay_player.seek(wanted)
        meter(ui, track, replay_player.position / replay_player.length)
        for time, seat in replay_player.marks:
            colour = theme.INK if seat is None else replay_player.table.panel_colour(seat)
            ui.paint.fill(Rect.around(track.at(time / replay_player.length, -2), 3, 8), colour, 1.5)
        ui.paint.disc(
            track.at(replay_player.position / replay_player.length, 0.5), 7 + touch.glow, theme.INK
        )
