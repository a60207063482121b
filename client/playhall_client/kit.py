"""The public API from which a game's scene is built. The built-in games use no more than this.

Importing it loads the graphics libraries, so a game's `Look` and its narration import only `look`.
Every name in `__all__` stays public for good, with its members: see tests/fixtures/surface.txt.
"""

from playhall_client.base.colour import BLACK, WHITE, Colour
from playhall_client.base.easing import approach, clamp, ease_both, ease_out, hump, presence
from playhall_client.base.log import Tone
from playhall_client.base.rect import Point, Rect
from playhall_client.gl import mesh
from playhall_client.gl.arcs import Arcs, along
from playhall_client.gl.batch import HALO, SPOT, Atmosphere, Batch, Material
from playhall_client.gl.camera import Lens, Orbit
from playhall_client.gl.earth import earth, night_air, place
from playhall_client.gl.outlines import Outlines
from playhall_client.gl.renderer import Stage
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.scenes.base import Props, Scene, Setup
from playhall_client.scenes.floating_text import draw_floating_text
from playhall_client.scenes.interpolation import Playback
from playhall_client.scenes.map import MapScene
from playhall_client.scenes.step_animator import BuildUp, Director, RecentEvent
from playhall_client.table import Table
from playhall_client.ui import controls, theme
from playhall_client.ui.chat import talk_panel
from playhall_client.ui.context import Touch, Ui
from playhall_client.ui.declutter import spread
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.die import draw_die
from playhall_client.ui.fields import Field, Select
from playhall_client.ui.keys import CHOOSE, DOUBLE_CLICK_SECONDS, STEERING
from playhall_client.ui.painter import CENTRE, LEFT, RIGHT, Painter
from playhall_client.ui.pointer import Pointer

__all__ = [
    "BLACK", "CENTRE", "CHOOSE", "DOUBLE_CLICK_SECONDS", "HALO", "LEFT", "RIGHT", "SPOT",
    "STEERING", "WHITE", "Arcs", "Atmosphere", "Batch", "BuildUp", "Colour", "Dialog", "Director",
    "Field", "Lens", "MapScene", "Material", "Orbit", "Outlines", "Painter", "Playback", "Point",
    "Pointer", "Props", "RecentEvent", "Rect", "Scene", "Select", "Setup", "Stage", "Table", "Tone",
    "Touch", "Ui", "along", "approach", "clamp", "controls", "draw_backdrop", "draw_die",
    "draw_floating_text", "earth", "ease_both", "ease_out", "hump", "mesh", "night_air", "place",
    "presence", "spread", "talk_panel", "theme",
]  # fmt: skip
