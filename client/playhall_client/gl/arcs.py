"""Glowing curved arrows between the pieces of a board, with sparks and ripples."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from pyglm import glm

from playhall_client.base.colour import Colour
from playhall_client.base.easing import clamp, ease_out, ease_up_down
from playhall_client.gl import mesh
from playhall_client.gl.batch import GLOW, HALO, Batch, Material
from playhall_client.gl.program import SHADERS

_BEAM = Material(lit=False)
_WAVE = replace(GLOW, surface=SHADERS / "wave.glsl")
_SEGMENTS = 14


class Arcs:
    """Glowing arrows, sparks and ripples. In each frame, `clear` its `batches`, and add anew.

    One of those is `halos`, a batch of `HALO` planes to which a scene may add its own.
    """

    def __init__(self) -> None:
        self._beams, self._balls = _beams_and_balls()
        self._waves, self.halos = Batch(mesh.ring(0.74, 72), _WAVE), Batch(mesh.plane(), HALO)
        self.batches = [self._beams, self._balls, self._waves, self.halos]
        """The batches to pass to `Stage.draw`."""

    def arrow(
        self, start: glm.vec3, end: glm.vec3, colour: Colour, thickness: float, reach: float = 1
    ) -> None:
        """Add a curved arrow. `reach`, from 0 to 1, is how much of it has grown."""
        if thickness > 0:
            beams, balls = _arrow(glm.vec3(start), glm.vec3(end), colour, thickness, reach)
            self._beams.instances += beams.instances
            self._balls.instances += balls.instances

    def spark(self, start: glm.vec3, end: glm.vec3, colour: Colour, progress: float) -> None:
        """Add a ball of light that is `progress` of the way along the arc, between 0 and 1."""
        if 0 < progress < 1:
            self._balls.add(at := point_on_arc(start, end, progress), 0.46, colour)
            self.halos.add(at, 1.8, colour.faded(0.8))

    def wave(self, centre: glm.vec3, colour: Colour, progress: float, reach: float) -> None:
        """Add a flat ring that fades as it grows to `reach` across, as `progress` goes to 1."""
        if 0 < progress < 1:
            self._waves.add(
                centre + glm.vec3(0, 0.05, 0),
                reach * ease_out(progress),
                colour.faded(1 - progress),
            )


def _beams_and_balls() -> tuple[Batch, Batch]:
    return Batch(mesh.cylinder(6), _BEAM), Batch(mesh.sphere(10), _BEAM)


@lru_cache(32)
def _arrow(
    start: glm.vec3, end: glm.vec3, colour: Colour, thickness: float, reach: float
) -> tuple[Batch, Batch]:
    """Return an arrow's beams and the ball at its tip. Most arrows stand still for a while."""
    beams, balls = _beams_and_balls()
    shares = (0.12 + 0.76 * reach * n / _SEGMENTS for n in range(_SEGMENTS + 1))
    points = _points_on_arc(start, end, shares)
    for n, (a, b) in enumerate(pairwise(points), 1):
        beams.add_between(a, b, thickness * (0.5 + n / _SEGMENTS), colour)
    balls.add(points[-1], 3 * thickness, colour)
    return beams, balls


def point_on_arc(start: glm.vec3, end: glm.vec3, progress: float) -> glm.vec3:
    """Return the point on the arc from `start` to `end` at `progress`, from 0 to 1."""
    return _points_on_arc(start, end, [progress])[0]


def _points_on_arc(start: glm.vec3, end: glm.vec3, shares: Iterable[float]) -> list[glm.vec3]:
    rise = glm.vec3(0, clamp(0.28 * glm.distance(start, end), 1.0, 2.2), 0)
    base, along = start + glm.vec3(0, 0.1, 0), end - start
    return [base + along * share + rise * ease_up_down(share) for share in shares]
