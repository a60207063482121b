"""The public API from which a game's scene is built. The built-in games use no more than this.

Importing it loads the graphics libraries, so a game's `Look` and its narration import only `look`.
Every name in `__all__` stays public for good, with its members: see tests/fixtures/surface.txt.
"""

from playhall_client.base.colour import BLACK, WHITE, Colour
from playhall_client.base.easing import (
    approach,
    clamp,
    ease_in_out,
    ease_out,
    ease_up_down,
    fade_in_out,
)
from playhall_client.base.log import Tone
from playhall_client.base.rect import Point, Rect
from playhall_client.gl import mesh
from playhall_client.gl.arcs import Arcs, point_on_arc
from playhall_client.gl.batch import GROUND_SPOT, HALO, Atmosphere, Batch, Material
from playhall_client.gl.camera import Lens, Orbit
from playhall_client.gl.earth import map_atmosphere, map_position, world_map
from playhall_client.gl.outlines import Outlines
from playhall_client.gl.renderer import Stage
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.scenes.base import Props, Scene, Setup
from playhall_client.scenes.floating_text import draw_floating_text
from playhall_client.scenes.guide import GuideWords, Instruction
from playhall_client.scenes.interpolation import Playback
from playhall_client.scenes.line_breaks import balanced_lines
from playhall_client.scenes.map import MapScene
from playhall_client.scenes.rematch import RematchWords, draw_rematch
from playhall_client.scenes.sound import SAMPLE_RATE, Samples, Speaker
from playhall_client.scenes.step_animator import BuildUp, Director, RecentEvent
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Touch, Ui
from playhall_client.ui.keys import CONFIRM_KEYS, DIRECTION_KEYS, DOUBLE_CLICK_SECONDS
from playhall_client.ui.label_placement import separate_rects
from playhall_client.ui.painter import CENTRE, LEFT, RIGHT, Painter
from playhall_client.ui.pointer import Pointer
from playhall_client.ui.widgets import controls
from playhall_client.ui.widgets.chat import log_panel
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.die import draw_die
from playhall_client.ui.widgets.fields import Select, TextField
from playhall_client.ui.widgets.player_links import seat_link, speaker_link

__all__ = [
    "BLACK",
    "CENTRE",
    "CONFIRM_KEYS",
    "DIRECTION_KEYS",
    "DOUBLE_CLICK_SECONDS",
    "GROUND_SPOT",
    "HALO",
    "LEFT",
    "RIGHT",
    "SAMPLE_RATE",
    "WHITE",
    "Arcs",
    "Atmosphere",
    "Batch",
    "BuildUp",
    "Colour",
    "Dialog",
    "Director",
    "GuideWords",
    "Instruction",
    "Lens",
    "MapScene",
    "Material",
    "Orbit",
    "Outlines",
    "Painter",
    "Playback",
    "Point",
    "Pointer",
    "Props",
    "RecentEvent",
    "Rect",
    "RematchWords",
    "Samples",
    "Scene",
    "Select",
    "Setup",
    "Speaker",
    "Stage",
    "Table",
    "TextField",
    "Tone",
    "Touch",
    "Ui",
    "approach",
    "balanced_lines",
    "clamp",
    "controls",
    "draw_backdrop",
    "draw_die",
    "draw_floating_text",
    "draw_rematch",
    "ease_in_out",
    "ease_out",
    "ease_up_down",
    "fade_in_out",
    "log_panel",
    "map_atmosphere",
    "map_position",
    "mesh",
    "point_on_arc",
    "seat_link",
    "separate_rects",
    "speaker_link",
    "theme",
    "world_map",
]  # fmt: skip
