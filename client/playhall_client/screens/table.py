"""Being in a room: its seats between matches, and the game's own scene during one."""

import pkgutil

from playhall_client.gl.stage import Stage
from playhall_client.scene import Props, Scene
from playhall_client.screens.backdrop import draw_backdrop
from playhall_client.screens.leaving import leaving_match, leaving_room
from playhall_client.screens.result import ResultPanel
from playhall_client.screens.room import RoomPanels
from playhall_client.screens.screen import Screen
from playhall_client.screens.top_bar import TopBar
from playhall_client.shell import Shell
from playhall_client.sound import TURN_CHIME
from playhall_client.table import Table
from playhall_client.ui.chat import ChatBox
from playhall_client.ui.context import Ui
from playhall_client.visit import Visit


class TableScreen(Screen):
    def __init__(self, shell: Shell, visit: Visit, table: Table) -> None:
        self.table = table
        self.scene: Scene | None = None
        self._shell, self._visit = shell, visit
        self._props = Props(table, ChatBox(table.say), shell.speaker)
        self._room = RoomPanels(shell, visit, self._props, self.back)
        self._bar = TopBar(shell, visit, self._props, self._ask_to_leave)
        self._result = ResultPanel(table, self._show_room, self._leave)
        self._in_room = False
        """Whether a finished match has been put away in this window."""
        self._announced: tuple[int, int] | None = None
        """The match and turn that this player was last called to."""

    @property
    def title(self) -> str:
        turn = "Your turn – " if self.table.my_move else ""
        return f"{turn}{self.table.game.title} – Playhall"

    def tend(self) -> None:
        table = self.table
        if table.update is None:
            self.scene = None
        elif table.follower is None:
            self.scene = table.follower = pkgutil.resolve_name(table.look.scene)(
                self._props, table.update
            )
            self._result = ResultPanel(table, self._show_room, self._leave)
            self._in_room = table.info.phase == "finished" and bool(table.mine)
        if table.update and table.my_move:
            turn, window = (table.update.match, table.update.turn), self._shell.window
            if turn != self._announced and window.visible and not window.focused:
                window.flash()
                self._shell.speaker.play(TURN_CHIME)
            self._announced = turn

    def draw(self, ui: Ui, stage: Stage) -> None:
        scene = self.scene
        if scene is None or self._in_room:
            draw_backdrop(ui, stage)
            self._room.draw(ui)
            return
        area = ui.window
        bar = area.cut_top(TopBar.HEIGHT)
        over = self.table.info.phase == "finished" and scene.settled
        covered = over and not scene.has_result and not self._result.closed
        with ui.inert(covered):
            scene.draw(ui, stage, area.copy())
        if self._bar.draw(ui, bar, scene, over=over and not covered):
            self._show_result(scene)
        if covered and ui.live:
            with ui.layer("result"):
                self._result.draw(ui)
        else:
            self._bar.draw_drawer(ui, area)
        ui.restless = True

    def back(self) -> None:
        scene, finished = self.scene, self.table.info.phase == "finished"
        if scene is None or self._in_room:
            self._ask_to_leave()
        elif self._bar.close_drawer() or scene.cancel():
            return
        elif finished and not self._result.closed and not scene.has_result:
            self._result.close()
        else:
            self._ask_to_leave()

    def _show_result(self, scene: Scene) -> None:
        if scene.has_result:
            self._show_room()
        else:
            self._result.closed = False

    def _show_room(self) -> None:
        self._in_room = True

    def _leave(self) -> None:
        self._visit.leave_room(self.table.info.room)

    def _ask_to_leave(self) -> None:
        table, in_match = self.table, self.scene is not None and not self._in_room
        if in_match and table.info.phase == "finished" and table.mine:
            self._show_room()
            return
        ask = leaving_match if in_match else leaving_room
        if question := ask(table, self._leave, offline=self._visit.venue.offline):
            self._shell.show(question)
        else:
            self._leave()
