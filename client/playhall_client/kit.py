"""What a game's scene is built from, in one import. It loads graphics; `look` does not."""

from playhall_client.base.colour import Colour
from playhall_client.base.rect import Rect
from playhall_client.gl import mesh
from playhall_client.gl.batch import Atmosphere, Batch, Material
from playhall_client.gl.camera import Lens, Orbit
from playhall_client.gl.renderer import Stage
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.scenes.base import Props, Scene, Setup
from playhall_client.scenes.interpolation import Playback
from playhall_client.scenes.step_animator import Director
from playhall_client.table import Table
from playhall_client.ui import controls, theme
from playhall_client.ui.context import Ui
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.painter import CENTRE, LEFT, RIGHT, Painter

__all__ = [
    "CENTRE", "LEFT", "RIGHT", "Atmosphere", "Batch", "Colour", "Dialog", "Director", "Lens",
    "Material", "Orbit", "Painter", "Playback", "Props", "Rect", "Scene", "Setup", "Stage", "Table",
    "Ui", "controls", "draw_backdrop", "mesh", "theme",
]  # fmt: skip
