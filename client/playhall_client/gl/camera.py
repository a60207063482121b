"""Cameras, and conversion between screen and world coordinates."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self, TypeVar

from pyglm import glm

from playhall_client.base.easing import approach, clamp
from playhall_client.base.rect import Point, Rect
from playhall_client.gl.batch import Vector
from playhall_client.gl.mesh import Triple

T = TypeVar("T")

_UP = glm.vec3(0, 1, 0)
_RADIANS_PER_UNIT = 0.005
_ZOOM_PER_NOTCH = 0.9
_DAMPING = 11.0


class Lens:
    """The camera for one frame: its view and projection.

    The scene fills the `window`, but is centred and sized for `focus`, which is the part of the
    window that panels leave free.
    """

    def __init__(self, eye: Vector, target: Vector, fov: float, focus: Rect, window: Rect) -> None:
        """Look from `eye` at `target`. `fov` is the vertical angle of `focus`, in degrees."""
        self.eye = glm.vec3(eye)
        """The camera's position in the world."""
        # The picture also lies behind any strip that has been cut off the window's top.
        self.window = window = Rect(0, 0, window.right, window.bottom)
        self.view = glm.lookAt(self.eye, glm.vec3(target), _UP)
        """The matrix from the world to the camera's space."""
        self.right = glm.vec3(glm.row(self.view, 0))
        """The direction in the world that is to the right on the screen."""
        self.reach = reach = glm.distance(self.eye, glm.vec3(target))
        """The distance from the eye to the target."""
        x, y = focus.centre
        shift = glm.translate(glm.vec3(2 * x / window.w - 1, 1 - 2 * y / window.h, 0))
        shrink = glm.scale(glm.vec3(focus.h / window.w, focus.h / window.h, 1))
        perspective = glm.perspective(math.radians(fov), 1, reach / 20, reach * 20)
        self.matrix = glm.mat4(shift * shrink * perspective * self.view)
        """The matrix from the world to clip space."""

    @classmethod
    def overhead(cls, size: Point, focus: Rect, window: Rect) -> Self:
        """Return a top-down orthographic camera in which a board of this size just fits `focus`.

        The board is centred on the origin, and `size` is along x and z. `ray` and `pick` do not
        work with this camera.
        """
        scale, height = min(focus.w / size[0], focus.h / size[1]), max(size)
        lens = cls((0, height, 1), (0, 0, 0), 90, focus, window)
        (x, y), window = focus.centre, lens.window
        sides = (-x / scale, (window.w - x) / scale, (y - window.h) / scale, y / scale)
        lens.view = glm.lookAt(lens.eye * glm.vec3(0, 1, 0), glm.vec3(0), glm.vec3(0, 0, -1))
        lens.matrix = glm.mat4(glm.ortho(*sides, 0, 2 * height) * lens.view)
        return lens

    def project(self, point: Vector) -> Point:
        """Return the screen position of a point in the world."""
        # This avoids `to_tuple`, which leaks a vector's floats in PyGLM 2.8.
        x, y, _, w = (self.matrix * glm.vec4(glm.vec3(point), 1)).to_list()
        # A point behind the camera is placed far off the screen.
        w, window = w if w > 1e-6 else 1e-6, self.window
        return window.x + window.w * (1 + x / w) / 2, window.y + window.h * (1 - y / w) / 2

    def ray(self, point: Point) -> glm.vec3:
        """Return the direction from the eye through a point on the screen."""
        x, y = 2 * point[0] / self.window.w - 1, 1 - 2 * point[1] / self.window.h
        far = glm.vec4(glm.inverse(self.matrix) * glm.vec4(x, y, 0.5, 1))
        return glm.normalize(glm.vec3(far) / far.w - self.eye)

    def pick(self, point: Point, boxes: Mapping[T, tuple[Vector, Vector]]) -> T | None:
        """Return the key of the nearest box under a screen point. A box is a centre and a size."""
        direction = glm.vec3(*(step or 1e-12 for step in self.ray(point)))
        hits = {key: self._hit_distance(direction, *box) for key, box in boxes.items()}
        return min(
            (key for key in hits if hits[key] < math.inf), key=hits.__getitem__, default=None
        )

    def _hit_distance(self, direction: glm.vec3, centre: Vector, size: Vector) -> float:
        """Return the distance at which the ray enters the box, or infinity if it misses."""
        middle = (glm.vec3(centre) - self.eye) / direction
        half = glm.abs(glm.vec3(size) / direction) / 2
        enter, leave = max(0.0, *(middle - half)), min(middle + half)
        return enter if enter <= leave else math.inf


@dataclass(kw_only=True)
class Orbit:
    """A damped camera that circles a target. Angles are in degrees; zoom scales its distance."""

    target: Vector = (0, 0, 0)
    """The point that it looks at."""
    fov: float = 35.0
    """The vertical angle of view."""
    pitch: float = 50.0
    """Its angle above the ground in the home position, from where it looks along -z."""
    pitch_limits: tuple[float, float] = (25.0, 85.0)
    """The least and the greatest angle to which a drag can tilt it."""
    zoom_limits: tuple[float, float] = (0.5, 1.5)
    """The least and the greatest distance, as multiples of that in the home position."""

    def __post_init__(self) -> None:
        self._home = (0.0, math.radians(self.pitch), 1.0)
        self._current = self._goal = self._home
        self._latest: tuple[object, Lens] | None = None

    @property
    def at_home(self) -> bool:
        """Whether it is in its home position, or on its way there."""
        return self._goal == self._home

    def go_home(self) -> None:
        """Start to ease back to the home position."""
        yaw, pitch, zoom = self._current
        self._current, self._goal = (math.remainder(yaw, math.tau), pitch, zoom), self._home

    def steer(self, drag: Point, wheel: float, dt: float) -> None:
        """Ease toward this frame's `Pointer.drag` and `Pointer.wheel`. Call it once a frame."""
        if drag == (0, 0) and not wheel and self._current == self._goal:
            return
        yaw, pitch, zoom = self._goal
        self._goal = (
            yaw - drag[0] * _RADIANS_PER_UNIT,
            clamp(pitch + drag[1] * _RADIANS_PER_UNIT, *map(math.radians, self.pitch_limits)),
            clamp(zoom * _ZOOM_PER_NOTCH**wheel, *self.zoom_limits),
        )
        yaw, pitch, zoom = (
            approach(current, goal, _DAMPING, dt)
            for current, goal in zip(self._current, self._goal, strict=True)
        )
        self._current = (yaw, pitch, zoom)

    def lens(self, framing: Iterable[Triple], focus: Rect, window: Rect) -> Lens:
        """Return the camera for this frame. It is the same object for as long as nothing moves.

        In the home position, it is just far enough away for all of `framing` to be inside `focus`.
        """
        points, target = tuple(framing), tuple(self.target)
        inputs = (self._current, points, target, self.fov, self.pitch, focus.copy(), window.copy())
        if not self._latest or self._latest[0] != inputs:
            (yaw, pitch, zoom), aspect = self._current, focus.w / max(focus.h, 1)
            distance = _distance_to_fit(points, target, self.fov, self.pitch, aspect) * zoom
            eye = glm.vec3(self.target) + _direction(yaw, pitch) * distance
            self._latest = inputs, Lens(eye, self.target, self.fov, focus, window)
        return self._latest[1]


@lru_cache(4)
def _distance_to_fit(
    points: tuple[Triple, ...], target: tuple[float, ...], fov: float, pitch: float, aspect: float
) -> float:
    back = _direction(0, math.radians(pitch))
    right = glm.normalize(glm.cross(_UP, back))
    up = glm.cross(back, right)
    slope = math.tan(math.radians(fov) / 2)
    offsets = [glm.vec3(point) - glm.vec3(*target) for point in points]
    return max(
        glm.dot(p, back) + max(abs(glm.dot(p, right)) / aspect, abs(glm.dot(p, up))) / slope
        for p in offsets
    )


def _direction(yaw: float, pitch: float) -> glm.vec3:
    level = math.cos(pitch)
    return glm.vec3(level * math.sin(yaw), math.sin(pitch), level * math.cos(yaw))
