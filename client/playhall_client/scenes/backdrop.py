"""The static 3D background of the menus: a floor of tiles that fades into fog."""

import math
from functools import cache

from playhall_client.base.colour import Colour
from playhall_client.gl import mesh
from playhall_client.gl.batch import HALO, Atmosphere, Batch, Material
from playhall_client.gl.camera import Lens
from playhall_client.gl.renderer import Stage
from playhall_client.look import SEAT_COLOURS
from playhall_client.ui import theme
from playhall_client.ui.context import Ui

_TILE = Colour.hex("#1d2c57")
_ATMOSPHERE = Atmosphere(
    fog=Colour.hex("#0a1128"),
    zenith=Colour.hex("#0d1636"),
    fog_start=12,
    fog_density=0.055,
    vignette=0.55,
    sun=Colour(0.75, 0.8, 0.95),
    sun_direction=(-0.8, 0.7, -0.3),
)
_GRID = range(-13, 14)


def draw_backdrop(ui: Ui, stage: Stage) -> None:
    """Draw the menus' background. This is the frame's one call of `stage.draw`."""
    stage.draw(_lens(ui), _ATMOSPHERE, _batches())


def draw_empty_backdrop(ui: Ui, stage: Stage) -> None:
    """Draw the background without its tiles, whose shaders take a while to compile."""
    stage.draw(_lens(ui), _ATMOSPHERE, [])


def _lens(ui: Ui) -> Lens:
    return Lens((9, 12, 15), (0, 0, 0), 40, ui.window, ui.window)


@cache
def _batches() -> list[Batch]:
    tiles, lights = (
        Batch(mesh.slab(1.8, 3, 1.8, 0.08), Material(casts_shadow=True)),
        Batch(mesh.plane(), HALO),
    )
    for x in _GRID:
        for z in _GRID:
            height = 0.55 * math.sin(0.7 * x + 0.4 * z) + 0.4 * math.cos(1.3 * z - 0.5 * x)
            at = (2 * x, height - 1.5, 2 * z)
            if (7 * x + 11 * z + x * z) % 19:
                tiles.add(at, colour=_TILE)
            else:
                colour = (theme.ACCENT, SEAT_COLOURS[2], SEAT_COLOURS[3])[(x + z) % 3]
                tiles.add(at, colour=_TILE.mixed(colour, 0.42), glow=0.25)
                lights.add((at[0], height + 1.2, at[2]), 5, colour.faded(0.07))
    return [tiles, lights]
