"""What a scene passes to the renderer: batches of mesh instances, materials, lighting and fog."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pyglm import glm

from playhall_client.base.colour import BLACK, WHITE, Colour
from playhall_client.gl.mesh import Mesh, Triple

Vector = Triple | glm.vec3
"""A position or a size in the world, as `(x, y, z)` or a `glm.vec3`."""

FLOATS_PER_INSTANCE = 20
_TRANSFORM_BYTES = struct.calcsize("12f")


@dataclass(frozen=True, kw_only=True)
class Material:
    """How the surface of a batch is drawn."""

    blend: Literal["solid", "glass", "glow"] = "solid"
    """Glass is translucent and glow is additive. Both are drawn after solids, in batch order."""
    lit: bool = True
    """Whether the atmosphere's light shades it. If not, it has its plain colour."""
    casts_shadow: bool = False
    """Whether it casts a shadow from the sun."""
    gloss: float = 0.0
    """The strength of the sun's highlight on it, from 0 for matt to about 1."""
    billboard: bool = False
    """Whether the mesh faces the camera, with its x and z along the screen's right and down."""
    picture: Path | None = None
    """An image file, which is laid over the mesh's (u, v) and multiplied by its colour."""
    surface: Path | None = None
    """A .glsl file that defines `vec4 surface(vec4 colour)`, which returns a pixel's sRGB colour.

    It may read `position`, `normal`, `uv`, `extra`, `eye` and `picture`, and declare uniforms.
    """


SOLID = Material(casts_shadow=True, gloss=0.25)
FLAT = Material(blend="glass", lit=False)
GLOW = Material(blend="glow", lit=False)
HALO = Material(
    blend="glow", lit=False, billboard=True, surface=Path(__file__).parent / "shaders/spot.glsl"
)
"""A material that draws a `plane` as a soft ball of light."""
GROUND_SPOT = replace(HALO, blend="glass", billboard=False)
"""A material that draws a `plane` as a soft patch on the ground, such as a shadow."""


@dataclass(eq=False)
class Batch:
    """Instances of one mesh that are drawn in one call.

    A batch holds no OpenGL object, so a scene has nothing to free.
    """

    mesh: Mesh
    """The shape of every instance."""
    material: Material = SOLID
    """The surface of every instance. The default is solid, a little glossy, and casts shadows."""
    uniforms: dict[str, float | tuple[float, ...]] = field(default_factory=dict)
    """Values for the uniforms of the material's `surface` shader."""
    instances: list[tuple[float, ...]] = field(default_factory=list)
    """Each holds three rows of a transform, a colour, a glow, and three numbers for `surface`."""
    packed = b""
    """The instances that `add_many` has added, as 32-bit floats. They are drawn last."""

    def clear(self) -> None:
        """Remove every instance, so that the batch can be filled again for this frame."""
        self.instances, self.packed = [], b""

    def add(
        self,
        at: Vector,
        size: Vector | float = 1.0,
        colour: Colour = WHITE,
        *,
        yaw: float = 0.0,
        glow: float = 0.0,
        extra: Triple = (0.0, 0.0, 0.0),
    ) -> None:
        """Add an instance with its centre `at` a point, scaled by one number or one for each axis.

        `yaw` turns it anticlockwise as seen from above, in radians. `glow` adds light of its own
        colour to a lit material, and `extra` goes to the material's `surface` shader.
        """
        x, y, z = at
        wide, tall, deep = (size, size, size) if isinstance(size, int | float) else size
        cos, sin = math.cos(yaw), math.sin(yaw)
        self.instances.append(
            (
                wide * cos, 0.0, deep * sin, x,
                0.0, tall, 0.0, y,
                -wide * sin, 0.0, deep * cos, z,
                *colour, glow, *extra,
            )
        )  # fmt: skip

    def add_transformed(self, matrix: glm.mat4, colour: Colour = WHITE, glow: float = 0.0) -> None:
        """Add an instance that is placed, turned and scaled by a matrix."""
        first, second, third, _ = glm.transpose(matrix).to_tuple()
        self.instances.append((*first, *second, *third, *colour, glow, 0.0, 0.0, 0.0))

    def add_many(self, parts: Iterable[tuple[glm.mat4, Colour]], glow: float = 0.0) -> None:
        """Add an instance for each matrix and colour, several times as fast as one by one."""
        self.packed += b"".join(
            glm.transpose(matrix).to_bytes()[:_TRANSFORM_BYTES] + _packed_colour(colour, glow)
            for matrix, colour in parts
        )

    def add_between(
        self, start: Vector, end: Vector, thickness: float, colour: Colour, glow: float = 0.0
    ) -> None:
        """Stretch an upright unit mesh, such as a cylinder, from one point to another."""
        a, b = glm.vec3(start), glm.vec3(end)
        if length := glm.distance(a, b):
            along = b - a
            not_parallel = glm.vec3(1, 0, 0) if abs(along.x) < 0.9 * length else glm.vec3(0, 0, 1)
            side = glm.normalize(glm.cross(along, not_parallel)) * thickness
            axes = (side, along, glm.cross(side, along) / length, (a + b) / 2)
            x, y, z = zip(*axes, strict=True)
            self.instances.append((*x, *y, *z, *colour, glow, 0.0, 0.0, 0.0))


@lru_cache(256)
def _packed_colour(colour: Colour, glow: float) -> bytes:
    return struct.pack("8f", *colour, glow, 0, 0, 0)


@dataclass(frozen=True, kw_only=True)
class Atmosphere:
    """The lighting and fog of a scene."""

    fog: Colour
    """The colour of the fog, and of the background at the bottom of the window."""
    zenith: Colour
    """The colour of the background at the top of the window."""
    fog_start: float = 0.0
    """The distance from the eye at which the fog begins."""
    fog_density: float = 0.0
    """How fast the fog thickens. It hides 63% at `1 / fog_density` beyond its start."""
    vignette: float = 0.4
    """How much the window's corners are darkened, from 0 to 1."""
    sun: Colour = WHITE
    """The colour of the direct light."""
    sun_direction: Triple = (-0.4, 1.0, 0.5)
    """The direction toward the sun."""
    sky: Colour = Colour(0.55, 0.6, 0.7)  # noqa: RUF009
    """The ambient light from above."""
    ground: Colour = Colour(0.25, 0.27, 0.33)  # noqa: RUF009
    """The ambient light from below."""
    rim: Colour = BLACK
    """The light on the outlines of glossy things."""
    shadow_radius: float = 30.0
    """Shadows are cast within this distance of the origin."""
