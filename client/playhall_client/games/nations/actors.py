"""The animated 3D models: the players, the ball and the confetti. The rules' y is z here."""

import math
import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyglm import glm

from playhall.games.nations.pitch import FORWARD, HALF_LENGTH, KEEPER, TEAM_SIZE, TICK
from playhall.games.nations.pose import Picture
from playhall_client.games.nations.colours import Kit
from playhall_client.games.nations.stadium import HERE
from playhall_client.kit import (
    BLACK,
    GROUND_SPOT,
    HALO,
    WHITE,
    Batch,
    Colour,
    Material,
    approach,
    clamp,
    mesh,
)

SKINS = tuple(map(Colour.hex, ("#f2c9a5", "#d9a273", "#a86f45", "#70462c", "#e6b68c")))
HAIR = Colour.hex("#2a1e18")
SHORTS = Colour.hex("#161b2b")
GLOVES = Colour.hex("#d6ff4a")
BALL_GLOW = Colour.hex("#fff3b0", 0.55)
"""The ball glows, because a plain one is hard to see among white shirts and white lines."""

PLAYER_SCALE = 1.22
BALL_SIZE = 0.72
"""The players and the ball are a little larger than in the rules, to be seen from the camera."""
STRIDE = 2.6
"""The distance that two steps cover."""
WALKING_SPEED = 1.0
"""A player who moves more slowly than this faces the ball."""
DIVING_SPEED = 4.9
"""A keeper who moves sideways faster than this dives."""

_X, _Y, _Z = glm.vec3(1, 0, 0), glm.vec3(0, 1, 0), glm.vec3(0, 0, 1)


def _part(at: tuple[float, float, float], size: tuple[float, float, float]) -> glm.mat4:
    return glm.mat4(glm.translate(glm.vec3(at)) * glm.scale(glm.vec3(size)))


_TORSO = _part((0, 1.17, 0), (0.68, 0.52, 0.48))
_SHORTS = _part((0, 0.7, 0), (0.6, 0.3, 0.46))
_HEAD = _part((0, 1.8, 0.03), (0.42, 0.44, 0.42))
_HAIR = _part((0, 1.86, -0.05), (0.42, 0.38, 0.4))
_LEG = _part((0, -0.33, 0), (0.2, 0.66, 0.2))
_ARM = _part((0, -0.28, 0), (0.16, 0.58, 0.16))


@dataclass
class Gait:
    """A player's animation state, which a pose does not hold. It is derived from their movement."""

    x: float
    z: float
    heading: float
    vx: float = 0.0
    vz: float = 0.0
    stride: float = 0.0
    dive: float = 0.0


class Actors:
    """The animated models of the players and the ball."""

    def __init__(self, kits: Sequence[Kit]) -> None:
        self.gaits: list[Gait] = []
        self._kits = kits
        self._clock = 0.0
        self._ball, self._spin = glm.vec3(0), glm.quat()
        self._trail: deque[glm.vec3] = deque(maxlen=7)
        self._torsos, self._heads = Batch(mesh.capsule(0.8)), Batch(mesh.sphere(8))
        self._limbs = Batch(mesh.cylinder(7))
        self._football = Batch(mesh.sphere(14), Material(gloss=0.3, surface=HERE / "ball.glsl"))
        self._shadows, self._streak = Batch(mesh.plane(), GROUND_SPOT), Batch(mesh.plane(), HALO)
        self._rings = Batch(
            mesh.plane(), Material(blend="glass", lit=False, surface=HERE / "ring.glsl")
        )
        self._glow = Batch(mesh.plane(), replace(HALO, billboard=False))
        self._batches = [
            self._torsos, self._heads, self._limbs, self._football,
            self._glow, self._shadows, self._rings, self._streak,
        ]  # fmt: skip

    def build(self, picture: Picture, ticks: float, *, cut: bool, marks: bool) -> list[Batch]:
        """Return the batches to draw.

        The animation follows `ticks`, the match's own time, so that a run looks the same at any
        speed.
        """
        for batch in self._batches:
            batch.clear()
        ball = glm.vec3(picture.ball[0], picture.ball[2] + BALL_SIZE / 2, picture.ball[1])
        dt, self._clock = (ticks - self._clock) * TICK, ticks
        if cut or not self.gaits:
            self.gaits = [
                Gait(x, z, FORWARD[n // TEAM_SIZE] * math.pi / 2)
                for n, (x, z) in enumerate(picture.players)
            ]
            self._ball, dt = ball, 0.0
            self._trail.clear()
        for number, (gait, (x, z)) in enumerate(zip(self.gaits, picture.players, strict=True)):
            if dt > 0:
                _update_gait(gait, x, z, ball, dt, keeper=number % TEAM_SIZE == KEEPER)
            self._add_player(number, gait, marks=marks, on_ball=number == picture.carrier)
        self._add_ball(ball, dt)
        return self._batches

    def _add_player(self, number: int, gait: Gait, *, marks: bool, on_ball: bool) -> None:
        kit, skin = self._kits[number // TEAM_SIZE], SKINS[number * 7 % len(SKINS)]
        effort = clamp(math.hypot(gait.vx, gait.vz) / 5.5)
        swing = 0.95 * effort * math.sin(gait.stride)
        bob = 0.07 * effort * abs(math.cos(gait.stride)) + 0.3 * abs(gait.dive)
        body = glm.translate(glm.vec3(gait.x, bob, gait.z - 0.8 * gait.dive)) * glm.rotate(
            gait.dive, _X
        )
        body = glm.scale(
            glm.rotate(glm.rotate(body, gait.heading, _Y), 0.22 * effort, _X),
            glm.vec3(PLAYER_SCALE),
        )
        self._torsos.add_transformed(body * _TORSO, kit.shirt, 0.15)
        self._limbs.add_transformed(body * _SHORTS, SHORTS)
        self._heads.add_transformed(body * _HEAD, skin)
        self._heads.add_transformed(body * _HAIR, HAIR)
        arm = GLOVES if number % TEAM_SIZE == KEEPER else skin
        for side in (-1, 1):
            hip = glm.rotate(glm.translate(body, glm.vec3(0.15 * side, 0.66, 0)), side * swing, _X)
            self._limbs.add_transformed(hip * _LEG, kit.shirt.mixed(kit.trim, 0.25))
            shoulder = glm.rotate(
                glm.translate(body, glm.vec3(0.38 * side, 1.45, 0)), -side * swing, _X
            )
            raised = glm.rotate(shoulder, side * (0.2 + 2.2 * abs(gait.dive)), _Z)
            self._limbs.add_transformed(raised * _ARM, arm)
        self._shadows.add((gait.x, 0.03, gait.z), 2.0, BLACK.faded(0.5))
        triangle = marks and number >= TEAM_SIZE
        size = (2.3 if triangle else 1.6) * (1.2 if on_ball else 1)
        self._rings.add((gait.x, 0.05, gait.z), size, kit.trim.faded(0.9), extra=(triangle, 0, 0))

    def _add_ball(self, ball: glm.vec3, dt: float) -> None:
        moved, self._ball = ball - self._ball, ball
        if (distance := math.hypot(moved.x, moved.z)) > 1e-5:
            axis = glm.vec3(moved.z, 0, -moved.x) / distance
            self._spin = glm.normalize(
                glm.angleAxis(min(distance / BALL_SIZE * 2, 0.7), axis) * self._spin
            )
        if dt > 0:
            self._trail.append(ball)
            if distance / dt < 18:  # Only a fast ball leaves a streak.
                self._trail.clear()
        for age, point in enumerate(reversed(self._trail)):
            self._streak.add(point, 1.3, WHITE.faded(0.4 * (1 - age / 7)))
        placed = glm.translate(ball) * glm.mat4_cast(self._spin) * glm.scale(glm.vec3(BALL_SIZE))
        self._football.add_transformed(placed, WHITE, 0.35)
        self._glow.add((ball.x, ball.y - 0.3, ball.z), 3.0, BALL_GLOW)
        self._shadows.add(
            (ball.x, 0.04, ball.z), 1.3 + 0.2 * ball.y, BLACK.faded(0.9 / (1 + 0.2 * ball.y))
        )


def _update_gait(
    gait: Gait, x: float, z: float, ball: glm.vec3, dt: float, *, keeper: bool
) -> None:
    gait.vx, gait.vz = (
        approach(gait.vx, (x - gait.x) / dt, 16, dt),
        approach(gait.vz, (z - gait.z) / dt, 16, dt),
    )
    gait.stride += math.tau * math.hypot(x - gait.x, z - gait.z) / STRIDE
    gait.x, gait.z = x, z
    running = math.hypot(gait.vx, gait.vz) > WALKING_SPEED and not keeper
    wanted = math.atan2(gait.vx, gait.vz) if running else math.atan2(ball.x - x, ball.z - z)
    turn = math.remainder(wanted - gait.heading, math.tau)
    gait.heading += approach(0, turn, 14 if running else 6, dt)
    diving = keeper and abs(gait.vz) > DIVING_SPEED
    gait.dive = approach(
        gait.dive, math.copysign(1.15, gait.vz) if diving else 0, 16 if diving else 4, dt
    )


class Confetti:
    """The confetti that bursts from behind the goal that was scored in."""

    SECONDS = 3.0

    def __init__(self) -> None:
        self._batch = Batch(mesh.plane(), Material(blend="glass", lit=False, billboard=True))
        rng = random.Random(0)
        self._pieces = [
            (rng.uniform(-9, 9), rng.uniform(2, 16), rng.uniform(5, 15), rng.uniform(-6, 6))
            for _ in range(140)
        ]

    def build(self, side: int, kit: Kit, age: float) -> Batch:
        self._batch.clear()
        flown, forward = 0.6 * (1 - math.exp(-2.4 * age)), FORWARD[side]
        for n, (z, inward, up, across) in enumerate(self._pieces if age < self.SECONDS else ()):
            at = (
                forward * (HALF_LENGTH + 3 - inward * flown),
                max(1 + up * flown - 0.9 * age * age, 0.1),
                z + across * flown,
            )
            colour = (*kit, WHITE)[n % 3].faded(clamp(self.SECONDS - age))
            self._batch.add(at, (0.34, 1, 0.26 * math.sin(9 * age + n)), colour, yaw=n + 3 * age)
        return self._batch
