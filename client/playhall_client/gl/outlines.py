"""Outlines of rectangles that lie flat, for edges, borders and highlights."""

from playhall_client.base.colour import Colour
from playhall_client.gl import mesh
from playhall_client.gl.batch import Batch, Material, Vector
from playhall_client.gl.program import SHADERS

_MATERIAL = Material(blend="glass", lit=False, surface=SHADERS / "outline.glsl")
_MARGIN = 0.3  # This must equal MARGIN in shaders/outline.glsl.


class Outlines(Batch):
    """A batch of the borders of rectangles that lie flat."""

    def __init__(self) -> None:
        super().__init__(mesh.plane(), _MATERIAL)

    def add_outline(
        self,
        centre: Vector,
        size: tuple[float, float],
        line: float,
        colour: Colour,
        glow: float = 0,
    ) -> None:
        """Add a border that is `line` thick, of a rectangle whose `size` is along x and z."""
        width, depth = size[0] + 2 * _MARGIN, size[1] + 2 * _MARGIN
        self.add(centre, (width, 1, depth), colour, glow=glow, extra=(width, depth, line))
