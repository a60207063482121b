"""The ground under the tiles: land in its owner's colour, and an outline round each continent."""

import math
from collections.abc import Mapping
from pathlib import Path

from pyglm import glm

from playhall.games.atwar.world import CONTINENTS, TERRITORIES
from playhall_client.games.atwar.map import regions
from playhall_client.kit import Batch, Colour, Material, map_position, mesh, world_map

LINE = Material(blend="glass", lit=False, surface=Path(__file__).parent / "connector.glsl")
OUTLINE = Colour.hex("#f0dfae", 0.75)
TINT_OPACITY = 0.5

_DASH, _DASH_WIDTH = 0.42, 0.055
_TRIANGLE = mesh.faceted([((-0.5, 0, -0.5), (-0.5, 0, 0.5), (0.5, 0, -0.5))])
"""Its (u, v) is (0, 0), (0, 1) and (1, 0) at the corners."""


class Land:
    def __init__(self) -> None:
        earth, (east, _, south) = world_map(), map_position(latitude=-180, longitude=360)
        material = Material(
            blend="glass",
            lit=False,
            picture=earth.material.picture,
            surface=Path(__file__).parent / "land.glsl",
        )
        self._tint = Batch(_TRIANGLE, material, {"map_size": (east, south)})
        self._outlines = Batch(mesh.plane(), LINE)
        self.batches = [earth, self._tint, self._outlines]
        self._triangles = {code: _triangles(code) for code in TERRITORIES}
        self._colours: Mapping[str, Colour] = {}
        self._tinted = dict.fromkeys(TERRITORIES, b"")
        """Each territory's part of `_tint`, so that a conquest rebuilds only one."""
        self._holders: list[Colour | None] = []

    def tint(self, colours: Mapping[str, Colour]) -> None:
        """Give each territory's land its colour."""
        if colours != self._colours:
            for code, colour in colours.items():
                if colour is not self._colours.get(code):
                    part, tint = Batch(_TRIANGLE), colour.darker(0.25).faded(TINT_OPACITY)
                    part.add_many((matrix, tint) for matrix in self._triangles[code])
                    self._tinted[code] = part.packed
            self._colours = dict(colours)
            self._tint.packed = b"".join(self._tinted.values())

    def outline(self, holders: list[Colour | None]) -> None:
        """Outline each continent, in the colour of whoever holds all of it, if anyone does."""
        if holders != self._holders:
            self._holders = holders
            self._outlines.clear()
            for continent, holder in zip(CONTINENTS, holders, strict=True):
                for start, end in regions.outline(continent):
                    self._add_dashes(_ground(start), _ground(end), holder)

    def _add_dashes(self, start: glm.vec3, end: glm.vec3, holder: Colour | None) -> None:
        along = end - start
        count = max(round(glm.length(along) / _DASH), 1)
        colour = holder.lighter(0.3) if holder else OUTLINE
        width = _DASH_WIDTH * (1.4 if holder else 1)
        size, yaw = (3 * width, 1, 0.6 * glm.length(along) / count), math.atan2(along.x, along.z)
        for n in range(count):
            self._outlines.add(start + along * (n + 0.5) / count, size, colour, yaw=yaw)


def _ground(place: regions.Place) -> glm.vec3:
    return glm.vec3(map_position(*place, height=0.01))


def _triangles(code: str) -> list[glm.mat4]:
    """Return the transforms that make a fan of `_TRIANGLE`s, from the tile out to the outline."""
    centre = _ground((TERRITORIES[code].latitude, TERRITORIES[code].longitude))
    transforms = []
    for start, end in regions.edges(code):
        a, b = _ground(start), _ground(end)
        u, v, middle = a - centre, b - centre, (a + b) / 2
        transforms.append(
            glm.mat4(u.x, 0, u.z, 0, 0, 1, 0, 0, v.x, 0, v.z, 0, middle.x, middle.y, middle.z, 1)
        )
    return transforms
