"""The players' models, and how they run, kick, head, tackle, dive and celebrate.

The rules' y is z here.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyglm import glm

from playhall.games.nations.model import Move
from playhall.games.nations.pitch import FORWARD, KEEPER, TEAM_SIZE
from playhall.games.nations.pose import Movements, Picture
from playhall_client.games.nations.colours import Kit, keeper_shirts, ring_colours
from playhall_client.games.nations.models.stadium import SHADERS
from playhall_client.kit import BLACK, GROUND_SPOT, Batch, Colour, Material, approach, mesh

SKINS = tuple(map(Colour.hex, ("#f2c9a5", "#d9a273", "#a86f45", "#70462c", "#e6b68c")))
HAIR = Colour.hex("#2a1e18")
SHORTS = Colour.hex("#161b2b")
GLOVES = Colour.hex("#f5f7fa")

SCALE = 1.22
"""The players are a little larger than in the rules, to be seen from the camera."""
STRIDE = 2.6
"""The distance that two steps cover."""
WALKING_SPEED = 1.0
"""A player who moves more slowly than this faces the ball."""
DIVING_SPEED = 4.9
"""Rules version 1 sends no gestures, so there a keeper who moves sideways this fast dives."""

_X, _Y, _Z = glm.vec3(1, 0, 0), glm.vec3(0, 1, 0), glm.vec3(0, 0, 1)


class Posture(NamedTuple):
    """How a body differs from one that runs upright. All but `lift` are in radians."""

    lift: float = 0.0
    lean: float = 0.0
    """It is positive forward."""
    roll: float = 0.0
    """It is positive toward +z, whichever way the player faces."""
    leg: float = 0.0
    """How far the right leg is swung forward."""
    arms: float = 0.0


UPRIGHT = Posture()
GESTURES: dict[Move, tuple[Posture, int]] = {
    "kick": (Posture(0.1, -0.3, 0.0, 1.6, 1.0), 5),
    "header": (Posture(0.95, 0.55, 0.0, -0.5, 1.2), 6),
    "tackle": (Posture(0.0, -1.15, 0.0, 0.55, 1.1), 8),
    "dive_left": (Posture(0.55, 0.0, -1.35, 0.0, 2.7), 13),
    "dive_right": (Posture(0.55, 0.0, 1.35, 0.0, 2.7), 13),
}
"""The posture of each move, and for how many ticks it is held."""


def _part(at: tuple[float, float, float], size: tuple[float, float, float]) -> glm.mat4:
    return glm.mat4(glm.translate(glm.vec3(at)) * glm.scale(glm.vec3(size)))


_TORSO = _part((0, 1.17, 0), (0.68, 0.52, 0.48))
_SHORTS = _part((0, 0.7, 0), (0.6, 0.3, 0.46))
_HEAD = _part((0, 1.8, 0.03), (0.42, 0.44, 0.42))
_HAIR = _part((0, 1.86, -0.05), (0.42, 0.38, 0.4))
_LEG = _part((0, -0.33, 0), (0.2, 0.66, 0.2))
_ARM = _part((0, -0.28, 0), (0.16, 0.58, 0.16))
_SCALED = glm.scale(glm.vec3(SCALE))
_JOINTS = [
    (limb, glm.translate((0.15 * limb, 0.66, 0)), glm.translate((0.38 * limb, 1.45, 0)))
    for limb in (-1, 1)
]
"""The sign of each side of a body, with its hip and its shoulder."""
_SHADOW = BLACK.faded(0.5)


class _Colours(NamedTuple):
    shirt: Colour
    skin: Colour
    socks: Colour
    arms: Colour


class _Parts(NamedTuple):
    """The transform and the colour of every part of every body, by mesh."""

    torsos: list[tuple[glm.mat4, Colour]]
    heads: list[tuple[glm.mat4, Colour]]
    limbs: list[tuple[glm.mat4, Colour]]


@dataclass
class Gait:
    """A player's animation state, which a pose does not hold. It is derived from their movement."""

    x: float
    z: float
    heading: float
    vx: float = 0.0
    vz: float = 0.0
    stride: float = 0.0
    posture: Posture = UPRIGHT


class Players:
    def __init__(self, kits: Sequence[Kit]) -> None:
        self.gaits: list[Gait] = []
        self._colours = [_colours_of(number, kits) for number in range(2 * TEAM_SIZE)]
        self._ring_colours = [colour.faded(0.9) for colour in ring_colours(*kits)]
        self._torsos, self._heads = Batch(mesh.capsule(0.8)), Batch(mesh.sphere(8))
        self._limbs, self._shadows = Batch(mesh.cylinder(7)), Batch(mesh.plane(), GROUND_SPOT)
        self._rings = Batch(
            mesh.plane(), Material(blend="glass", lit=False, surface=SHADERS / "ring.glsl")
        )
        self.batches = [self._torsos, self._heads, self._limbs, self._shadows, self._rings]

    def update(
        self, picture: Picture, movements: Movements, dt: float | None, *, marks: bool
    ) -> None:
        """Fill the batches, `dt` seconds of the match later, or with `None` after a jump."""
        for batch in self.batches:
            batch.clear()
        if dt is None or not self.gaits:
            self.gaits = [
                Gait(x, z, FORWARD[n // TEAM_SIZE] * math.pi / 2)
                for n, (x, z) in enumerate(picture.players)
            ]
        held = {n: GESTURES[m][0] for n, m, age in movements.gestures if age < GESTURES[m][1]}
        parts = _Parts([], [], [])
        for number, (gait, place) in enumerate(zip(self.gaits, picture.players, strict=True)):
            if dt:
                keeper = number % TEAM_SIZE == KEEPER
                _run(gait, place, picture.ball, dt, faces_ball=keeper or number in held)
                wanted = held.get(number) or _idle_posture(number, gait, movements)
                _move_toward(gait, wanted, dt)
            _add_body(parts, gait, self._colours[number])
            self._add_ground_marks(number, gait, marks=marks, on_ball=number == picture.carrier)
        self._torsos.add_many(parts.torsos, glow=0.15)
        self._heads.add_many(parts.heads)
        self._limbs.add_many(parts.limbs)

    def _add_ground_marks(self, number: int, gait: Gait, *, marks: bool, on_ball: bool) -> None:
        side = number // TEAM_SIZE
        self._shadows.add((gait.x, 0.03, gait.z), 2.0, _SHADOW)
        triangle = marks and side == 1
        size = (2.3 if triangle else 1.6) * (1.2 if on_ball else 1)
        colour = self._ring_colours[side]
        self._rings.add((gait.x, 0.05, gait.z), size, colour, extra=(triangle, 0.0, 0.0))


def _colours_of(number: int, kits: Sequence[Kit]) -> _Colours:
    side, skin = number // TEAM_SIZE, SKINS[number * 7 % len(SKINS)]
    keeper = number % TEAM_SIZE == KEEPER
    shirt = keeper_shirts(*kits)[side] if keeper else kits[side].shirt
    return _Colours(shirt, skin, shirt.mixed(kits[side].trim, 0.25), GLOVES if keeper else skin)


def _add_body(parts: _Parts, gait: Gait, colours: _Colours) -> None:
    lift, lean, roll, leg, arms = gait.posture
    effort = min(math.hypot(gait.vx, gait.vz) / 5.5, 1) * max(1 - abs(lean) - abs(roll), 0)
    swing = 0.95 * effort * math.sin(gait.stride)
    lift += 0.07 * effort * abs(math.cos(gait.stride))
    body = glm.rotate(glm.translate(glm.vec3(gait.x, lift, gait.z - 0.8 * roll)), roll, _X)
    body = glm.rotate(glm.rotate(body, gait.heading, _Y), 0.22 * effort + lean, _X) * _SCALED
    parts.torsos.append((body * _TORSO, colours.shirt))
    parts.heads.extend(((body * _HEAD, colours.skin), (body * _HAIR, HAIR)))
    parts.limbs.append((body * _SHORTS, SHORTS))
    for limb, hip, shoulder in _JOINTS:
        angle = swing if limb > 0 else -swing * (1 - abs(leg) / 1.6) - leg
        arm = glm.rotate(glm.rotate(body * shoulder, -limb * swing, _X), limb * (0.2 + arms), _Z)
        parts.limbs.append((glm.rotate(body * hip, angle, _X) * _LEG, colours.socks))
        parts.limbs.append((arm * _ARM, colours.arms))


def _run(
    gait: Gait, place: tuple[float, float], ball: Sequence[float], dt: float, *, faces_ball: bool
) -> None:
    x, z = place
    gait.vx = approach(gait.vx, (x - gait.x) / dt, 16, dt)
    gait.vz = approach(gait.vz, (z - gait.z) / dt, 16, dt)
    gait.stride += math.tau * math.hypot(x - gait.x, z - gait.z) / STRIDE
    gait.x, gait.z = x, z
    running = math.hypot(gait.vx, gait.vz) > WALKING_SPEED and not faces_ball
    wanted = math.atan2(gait.vx, gait.vz) if running else math.atan2(ball[0] - x, ball[1] - z)
    gait.heading += approach(0, math.remainder(wanted - gait.heading, math.tau), 14, dt)


def _idle_posture(number: int, gait: Gait, movements: Movements) -> Posture:
    """Return the posture of a player who is making no gesture."""
    if number // TEAM_SIZE == movements.celebrating:
        return Posture(lift=0.0 if gait.posture.lift > 0.4 else 0.9, arms=2.5)
    if not movements.gestures and number % TEAM_SIZE == KEEPER and abs(gait.vz) > DIVING_SPEED:
        return GESTURES["dive_right" if gait.vz > 0 else "dive_left"][0]
    return UPRIGHT


def _move_toward(gait: Gait, wanted: Posture, dt: float) -> None:
    """Take up a gesture quickly, and recover from it more slowly."""
    if gait.posture is not wanted:
        share = approach(0, 1, 9 if wanted is UPRIGHT else 28, dt)
        gaps = [goal - now for now, goal in zip(gait.posture, wanted, strict=True)]
        moved = (now + share * gap for now, gap in zip(gait.posture, gaps, strict=True))
        gait.posture = wanted if max(map(abs, gaps)) < 0.01 else Posture(*moved)
