"""The screen behind the connection that a command such as `playhall watch` makes at start-up."""

from playhall_client.gl.renderer import Stage
from playhall_client.scenes.backdrop import draw_empty_backdrop
from playhall_client.screens.screen import Screen
from playhall_client.ui.context import Ui


class StartingScreen(Screen):
    """An empty screen. The home screen would flash by, and its pictures would delay the match."""

    def draw(self, ui: Ui, stage: Stage) -> None:
        draw_empty_backdrop(ui, stage)

    def back(self) -> None:
        """Do nothing, because Escape goes to the dialog in front."""
