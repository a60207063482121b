"""A replay, in the game's own scene, over a bar to steer it with."""

import pygame

from playhall_client.geometry import Rect
from playhall_client.gl.stage import Stage
from playhall_client.look import load_part
from playhall_client.reel import Reel, unplayable
from playhall_client.scene import Props, Scene
from playhall_client.screens.fairness import FairnessReport, draw_verdict
from playhall_client.screens.screen import Screen
from playhall_client.screens.top_bar import NEXT_SPEED, TopBar
from playhall_client.shell import Shell
from playhall_client.ui import theme
from playhall_client.ui.chat import ChatBox
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import QUIET, button, meter
from playhall_client.ui.painter import RIGHT

_TRANSPORT = 50
_BUTTON = 36
_JUMP_SECONDS = 10


class ReplayScreen(Screen):
    def __init__(self, shell: Shell, reel: Reel) -> None:
        self.reel = reel
        self._shell = shell
        self._chat = ChatBox(lambda *_: shell.toasts.add("This is a replay: nobody can hear you."))
        self.scene: Scene | None = None

    @property
    def title(self) -> str:
        return f"Replay – {self.reel.game.title} – Playhall"

    def back(self) -> None:
        self._shell.reel = None

    def draw(self, ui: Ui, stage: Stage) -> None:
        area = ui.window
        head, foot = area.cut_top(TopBar.HEIGHT), area.cut_bottom(_TRANSPORT)
        try:
            self._play(ui, stage, area)
        except (LookupError, ValueError, TypeError, AttributeError) as error:
            if self.reel.verdict.sound:
                raise
            raise unplayable(error) from error
        self._head(ui, head)
        self._transport(ui, foot)
        ui.restless = ui.arrows_play = True

    def _play(self, ui: Ui, stage: Stage, area: Rect) -> None:
        reel, shell = self.reel, self._shell
        reel.advance(ui.dt)
        table = reel.table
        if table.update and (self.scene is None or table.follower is None):
            props = Props(table, self._chat, shell.speaker, shell, shell.show, shell.toasts.add)
            self.scene = load_part(table.look.scene)(props, table.update)
            table.follow(self.scene)
        if self.scene:
            self.scene.draw(ui, stage, area)

    def _head(self, ui: Ui, rect: Rect) -> None:
        ui.paint.glass(rect.inset(-2, 0).moved(0, -1), 0)
        ui.block(rect)
        row, verdict = rect.inset(6), self.reel.verdict
        if button(
            ui, "back", row.cut_left(34, 6), icon="arrow-left", finish=QUIET, tip="Back (Esc)"
        ):
            self.back()
        if draw_verdict(ui, row.cut_right(176, 6), verdict):
            self._shell.show(FairnessReport(verdict))
        ui.paint.text(row, f"Replay: {self.reel.game.title}", theme.STRONG)

    def _transport(self, ui: Ui, rect: Rect) -> None:
        reel = self.reel
        ui.paint.glass(rect.inset(-2, 0).moved(0, 1), 0)
        ui.block(rect)
        row = rect.inset(8, 7)

        def tool(name: str, icon: str, tip: str, *keys: int, label: str = "") -> bool:
            cell = row.cut_left(_BUTTON, 2)
            return button(ui, name, cell, label, icon, QUIET, tip=tip, eager=True) or ui.pressed(
                *keys
            )

        if tool("step_back", "skip-back", "A step back (,)", pygame.KSCAN_COMMA):
            reel.nudge(-1)
        over = reel.position >= reel.length
        icon = "rotate-ccw" if over else "play" if reel.paused else "pause"
        if tool("toggle", icon, "Play or pause (Space)", pygame.KSCAN_SPACE, pygame.KSCAN_P):
            reel.paused = not (reel.paused or over)
            if over:
                reel.seek(0)
        if tool("step_on", "skip-forward", "A step on (.)", pygame.KSCAN_PERIOD):
            reel.nudge(1)
        if tool("pace", "", "Speed", label=f"{reel.speed}x"):
            reel.speed = NEXT_SPEED[reel.speed]
        if way := ui.pressed(pygame.KSCAN_RIGHT) - ui.pressed(pygame.KSCAN_LEFT):
            reel.seek(reel.position + way * _JUMP_SECONDS)
        times = " / ".join(f"{int(t) // 60}:{int(t) % 60:02}" for t in (reel.position, reel.length))
        ui.paint.text(row.cut_right(78, 4), times, theme.TINY, theme.MUTED, RIGHT)
        self._seek_bar(ui, row.inset(4, 0))

    def _seek_bar(self, ui: Ui, rect: Rect) -> None:
        reel, track = self.reel, rect.inset(8, 0).centred(h=5)
        touch = ui.touch("seek", rect)
        wanted = (ui.mouse[0] - track.x) / track.w * reel.length
        if touch.held and abs(wanted - reel.position) > reel.length / track.w:
            reel.seek(wanted)
        meter(ui, track, reel.position / reel.length)
        for time, seat in reel.marks:
            colour = theme.INK if seat is None else reel.table.colour(seat).lighter(0.15)
            ui.paint.fill(Rect.around(track.at(time / reel.length, -2), 3, 8), colour, 1.5)
        ui.paint.disc(track.at(reel.position / reel.length, 0.5), 7 + touch.glow, theme.INK)
