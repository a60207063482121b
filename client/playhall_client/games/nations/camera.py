"""The match camera, which is high over the near stand and follows the ball."""

import math

from pyglm import glm

from playhall.games.nations.pitch import HALF_LENGTH
from playhall_client.kit import Lens, Rect, approach, clamp, ease_in_out

HOME = glm.vec3(0, 28, 18)
LOOKS_AT = glm.vec3(0, 0, -0.3)
FOV = 57.0
WIDE_EYE, WIDE_TARGET = glm.vec3(24, 22, 42), glm.vec3(0, 1, -2)
"""The view of the whole stadium, from which the camera moves in before the kick-off."""
FLY_IN_TICKS = 28


class FollowingCamera:
    def __init__(self) -> None:
        self._offset: glm.vec3 | None = None

    def lens(
        self, ball: tuple[float, float], ticks: float, focus: Rect, window: Rect, dt: float
    ) -> Lens:
        """Move toward the ball, and return the camera for this frame.

        In a narrower window the camera travels further, so that it can still show both goals.
        """
        seen = glm.length(HOME) * math.tan(math.radians(FOV / 2)) * focus.w / focus.h
        travel = max(HALF_LENGTH + 7 - seen, 7.5)
        goal = glm.vec3(travel * clamp(ball[0] / 19, -1, 1), 0, 0.12 * ball[1])
        now = goal if self._offset is None else self._offset
        rate = 1.6 + 0.12 * travel
        self._offset = glm.vec3(
            approach(now.x, goal.x, rate, dt), 0, approach(now.z, goal.z, rate, dt)
        )
        arrived = ease_in_out(ticks / FLY_IN_TICKS)
        eye = WIDE_EYE + (HOME + self._offset - WIDE_EYE) * arrived
        target = WIDE_TARGET + (LOOKS_AT + self._offset - WIDE_TARGET) * arrived
        return Lens(eye, target, FOV, focus, window)


def wide_lens(window: Rect) -> Lens:
    return Lens(WIDE_EYE, WIDE_TARGET, 42, window, window)
