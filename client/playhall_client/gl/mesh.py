"""Triangle meshes, and the shapes that scenes are built from. All are centred on the origin."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyglm import glm

__all__ = [
    "Mesh",
    "box",
    "capsule",
    "cylinder",
    "joined",
    "plane",
    "ring",
    "slab",
    "sphere",
    "tube",
]

Triple = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Mesh:
    """A shape made of triangles. Build it once, and keep it."""

    vertices: NDArray[np.float32]
    """One row per vertex: position, normal and (u, v). Each three rows are a triangle, which is
    anticlockwise when seen from outside."""


def faceted(polygons: Sequence[Sequence[Triple]]) -> Mesh:
    """Return a mesh of flat convex faces.

    (u, v) is a point's x and z, shifted so that a unit shape spans 0 to 1.
    """
    rows = []
    for polygon in polygons:
        points = np.array(polygon, dtype=float)
        normal = np.cross(points[1] - points[0], points[2] - points[0])
        normal /= np.linalg.norm(normal)
        for n in range(1, len(points) - 1):
            rows += [(*p, *normal, p[0] + 0.5, p[2] + 0.5) for p in points[[0, n, n + 1]]]
    return Mesh(np.array(rows, dtype=np.float32))


def parametric(
    point: Callable[[float, float], ArrayLike], columns: int, rows: int, step: float = 1e-4
) -> Mesh:
    """Return a smooth surface over u and v from 0 to 1. Its normal is d/du × d/dv."""

    def points(us: Sequence[float], vs: Sequence[float]) -> NDArray[np.float64]:
        return np.array([[point(u, v) for v in vs] for u in us], dtype=float)

    us, vs = [i / columns for i in range(columns + 1)], [j / rows for j in range(rows + 1)]
    inside = [min(max(v, 10 * step), 1 - 10 * step) for v in vs]  # A pole has no tangent.
    along = points([u + step for u in us], inside) - points([u - step for u in us], inside)
    across = points(us, [v + step for v in inside]) - points(us, [v - step for v in inside])
    normals = np.cross(along, across)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    grid = np.dstack([points(us, vs), normals, *np.meshgrid(us, vs, indexing="ij")])
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return Mesh(np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 8).astype(np.float32))


def joined(*meshes: Mesh) -> Mesh:
    """Return one mesh with the triangles of all these."""
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]))


@cache
def plane() -> Mesh:
    """Return a unit square on the ground. As a billboard, it stands and faces the camera."""
    return faceted([_rectangle(1, 1, 0)])


@cache
def box() -> Mesh:
    """Return a cube whose sides are one unit long."""
    return _prism([_rectangle(1, 1, -0.5), _rectangle(1, 1, 0.5)])


@cache
def slab(width: float, height: float, depth: float, bevel: float) -> Mesh:
    """Return a block whose top edges are bevelled at 45°."""
    top = height / 2
    return _prism(
        [
            _rectangle(width, depth, -top),
            _rectangle(width, depth, top - bevel),
            _rectangle(width - 2 * bevel, depth - 2 * bevel, top),
        ]
    )


@cache
def sphere(segments: int = 16) -> Mesh:
    """Return a sphere that is one unit across."""

    def point(u: float, v: float) -> Triple:
        return _around(u, 0.5 * math.sin(math.pi * v), -0.5 * math.cos(math.pi * v))

    return parametric(point, segments, segments // 2 + 1)


@cache
def capsule(length: float, segments: int = 10) -> Mesh:
    """Return an upright capsule, one unit across, with `length` between its round ends."""

    def point(u: float, v: float) -> Triple:
        stretch = length * max(-0.5, min(0.5, (v - 0.5) * 7))
        return _around(u, 0.5 * math.sin(math.pi * v), stretch - 0.5 * math.cos(math.pi * v))

    return parametric(point, segments, 7)


@cache
def cylinder(segments: int = 12) -> Mesh:
    """Return an upright cylinder that is one unit tall and one unit across."""
    top = [_around(n / segments, 0.5, 0.5) for n in range(segments)]
    ends = faceted([top, [(x, -y, z) for x, y, z in reversed(top)]])
    return joined(parametric(lambda u, v: _around(u, 0.5, v - 0.5), segments, 1), ends)


@cache
def ring(hole: float, segments: int = 40) -> Mesh:
    """Return a flat ring that is one unit across, with a hole of diameter `hole`."""
    return parametric(lambda u, v: _around(u, 0.5 * (1 - v * (1 - hole)), 0), segments, 1)


@cache
def tube(curve: Callable[[float], glm.vec3], radius: float, segments: int) -> Mesh:
    """Return a tube around a closed curve, whose parameter runs from 0 to 1.

    The curve must never head straight toward or away from the origin.
    """

    def point(u: float, v: float) -> Triple:
        centre = curve(u)
        along = glm.normalize(curve(u + 0.002) - curve(u - 0.002))
        side = glm.normalize(glm.cross(along, centre))
        up = glm.cross(side, along)
        x, y, z = centre + (side * math.cos(math.tau * v) + up * math.sin(math.tau * v)) * radius
        return x, y, z

    return parametric(point, segments, 8, step=2e-3)


def _around(turn: float, radius: float, y: float) -> Triple:
    return radius * math.sin(math.tau * turn), y, radius * math.cos(math.tau * turn)


def _rectangle(width: float, depth: float, y: float) -> list[Triple]:
    x, z = width / 2, depth / 2
    return [(-x, y, z), (x, y, z), (x, y, -z), (-x, y, -z)]


def _band(lower: Sequence[Triple], upper: Sequence[Triple]) -> list[list[Triple]]:
    return [[lower[n - 1], lower[n], upper[n], upper[n - 1]] for n in range(len(lower))]


def _prism(levels: Sequence[list[Triple]]) -> Mesh:
    walls = [face for n in range(1, len(levels)) for face in _band(levels[n - 1], levels[n])]
    return faceted([levels[0][::-1], *walls, levels[-1]])
