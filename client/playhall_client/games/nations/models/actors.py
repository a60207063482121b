"""The animated 3D models: the players, the ball and the confetti. The rules' y is z here."""

import math
import random
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from pyglm import glm

from playhall.games.nations.pitch import FORWARD, HALF_LENGTH, TICK
from playhall_client.games.nations.colours import Kit
from playhall_client.games.nations.goal_replay import Moment
from playhall_client.games.nations.models.players import Players
from playhall_client.games.nations.models.stadium import SHADERS
from playhall_client.kit import (
    BLACK,
    GROUND_SPOT,
    HALO,
    WHITE,
    Batch,
    Colour,
    Material,
    clamp,
    mesh,
)

BALL_GLOW = Colour.hex("#fff3b0", 0.55)
"""The ball glows, because a plain one is hard to see among white shirts and white lines."""

BALL_SIZE = 0.72
"""The ball is a little larger than in the rules, to be seen from the camera."""


class Actors:
    """The animated models of the players and the ball."""

    def __init__(self, kits: Sequence[Kit]) -> None:
        self.players = Players(kits)
        self._clock = 0.0
        self._ball, self._spin = glm.vec3(0), glm.quat()
        self._trail: deque[glm.vec3] = deque(maxlen=7)
        self._football = Batch(mesh.sphere(14), Material(gloss=0.3, surface=SHADERS / "ball.glsl"))
        self._shadows, self._streak = Batch(mesh.plane(), GROUND_SPOT), Batch(mesh.plane(), HALO)
        self._glow = Batch(mesh.plane(), replace(HALO, billboard=False))
        self._batches = [self._football, self._glow, self._shadows, self._streak]

    def build(self, moment: Moment, *, cut: bool, marks: bool) -> list[Batch]:
        """Return the batches to draw.

        The animation follows the match's own time, so that a run looks the same at any speed.
        """
        for batch in self._batches:
            batch.clear()
        x, z, height = moment.picture.ball
        ball = glm.vec3(x, height + BALL_SIZE / 2, z)
        dt, self._clock = max(moment.ticks - self._clock, 0) * TICK, moment.ticks
        if cut:
            self._ball, dt = ball, 0.0
            self._trail.clear()
        self.players.update(moment.picture, moment.movements, None if cut else dt, marks=marks)
        self._add_ball(ball, dt)
        return [*self.players.batches, *self._batches]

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
        if age >= self.SECONDS:
            return self._batch
        flown, forward = 0.6 * (1 - math.exp(-2.4 * age)), FORWARD[side]
        for n, (z, inward, up, across) in enumerate(self._pieces):
            at = (
                forward * (HALF_LENGTH + 3 - inward * flown),
                max(1 + up * flown - 0.9 * age * age, 0.1),
                z + across * flown,
            )
            colour = (*kit, WHITE)[n % 3].faded(clamp(self.SECONDS - age))
            self._batch.add(at, (0.34, 1, 0.26 * math.sin(9 * age + n)), colour, yaw=n + 3 * age)
        return self._batch
