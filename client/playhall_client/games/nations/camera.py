"""The cameras of a match. The default is high over the near stand, and follows the ball."""

import math
from typing import Literal

from pyglm import glm

from playhall.games.nations.pitch import HALF_LENGTH, HALF_WIDTH, NET_DEPTH
from playhall_client.kit import Lens, Rect, approach, clamp, ease_in_out
from playhall_client.look import pgettext

Angle = Literal["broadcast", "close", "goal", "overhead"]
ANGLES: dict[Angle, str] = {
    "broadcast": pgettext("camera", "Broadcast"),
    "close": pgettext("camera", "Close-up"),
    "goal": pgettext("camera", "Behind the goal"),
    "overhead": pgettext("camera", "Overhead"),
}

HOME = glm.vec3(0, 28, 18)
LOOKS_AT = glm.vec3(0, 0, -0.3)
FOV = 57.0
CLOSE = glm.vec3(0, 10.5, 15)
"""Where the close camera is, from the ball."""
WIDE_EYE, WIDE_TARGET = glm.vec3(24, 22, 42), glm.vec3(0, 1, -2)
"""The view of the whole stadium, from which the camera moves in before the kick-off."""
FLY_IN_TICKS = 60
_SQUARE = 1.25
"""In a window that is narrower than this times its height, the nearer cameras zoom out."""
_BOTH_NETS = HALF_LENGTH + NET_DEPTH + 5
"""How far the camera must see to each side of the centre spot to show both nets whole."""


class Camera:
    def __init__(self, angle: Angle) -> None:
        self.angle = angle
        self._followed = glm.vec3(0)
        """The point that the camera follows, which trails the ball."""

    def next_angle(self) -> None:
        angles = list(ANGLES)
        self.angle = angles[(angles.index(self.angle) + 1) % len(angles)]

    def follow(self, ball: tuple[float, float], dt: float, *, cut: bool) -> None:
        now = glm.vec3(ball[0], 0, ball[1]) if cut else self._followed
        self._followed = glm.vec3(
            approach(now.x, ball[0], 2.8, dt), 0, approach(now.z, ball[1], 2.8, dt)
        )

    def lens(self, ticks: float, focus: Rect, window: Rect) -> Lens:
        ball = self._followed
        if self.angle == "close":
            target = glm.vec3(clamp(ball.x, -19, 19), 0.6, 0.8 * ball.z)
            return Lens(target + CLOSE, target, _widened(46, focus), focus, window)
        if self.angle == "goal":
            # It moves up the pitch behind the ball, so that play at the far end can be seen too.
            eye = glm.vec3(min(ball.x + 27, HALF_LENGTH + 11), 14, 0.3 * ball.z)
            target = glm.vec3(min(ball.x + 2, 17), 0, 0.5 * ball.z)
            return Lens(eye, target, _widened(48, focus), focus, window)
        if self.angle == "overhead":
            return _overhead_lens(focus, window)
        return _broadcast_lens(ball, ticks, focus, window)

    def replay_lens(self, forward: float, focus: Rect, window: Rect) -> Lens:
        """Look from low down, over the attackers' shoulders, at the goal that they score in."""
        ball = self._followed
        up = min(ball.x * forward, 17.0)
        eye = glm.vec3((up - 10) * forward, 7.5, 0.6 * ball.z + 4.5)
        target = glm.vec3((up + 3.5) * forward, 0.8, 0.55 * ball.z)
        return Lens(eye, target, _widened(44, focus), focus, window)


def beside_panel(area: Rect, window: Rect) -> bool:
    """Return whether a panel, such as the chat, lies over the picture to the right of `area`."""
    return area.right < window.right - 1


def _broadcast_lens(ball: glm.vec3, ticks: float, focus: Rect, window: Rect) -> Lens:
    """In a narrower window the camera travels further, so that it can still show both goals.

    Beside a panel it zooms out instead, so that no net passes behind the panel.
    """
    seen_per_slope = glm.length(HOME) * focus.w / focus.h
    fov, seen = FOV, seen_per_slope * math.tan(math.radians(FOV / 2))
    travel = max(HALF_LENGTH + 7 - seen, 7.5)
    if beside_panel(focus, window):
        fov = max(FOV, 2 * math.degrees(math.atan(_BOTH_NETS / seen_per_slope)))
        travel = clamp(seen - _BOTH_NETS, 0, travel)
    offset = glm.vec3(travel * clamp(ball.x / 19, -1, 1), 0, 0.12 * ball.z)
    arrived = ease_in_out(ticks / FLY_IN_TICKS)
    eye = WIDE_EYE + (HOME + offset - WIDE_EYE) * arrived
    target = WIDE_TARGET + (LOOKS_AT + offset - WIDE_TARGET) * arrived
    return Lens(eye, target, fov, focus, window)


def _overhead_lens(focus: Rect, window: Rect) -> Lens:
    """Show the whole pitch. In a tall window it is turned, so that the home side attacks up."""
    half_length, half_width, height = HALF_LENGTH + 4, HALF_WIDTH + 5, 40.0
    if focus.w > 1.15 * focus.h:
        eye, half = (0.0, height, 5.0), max(half_width, half_length * focus.h / focus.w)
    else:
        eye, half = (-5.0, height, 0.0), max(half_length, (half_width - 3) * focus.h / focus.w)
    return Lens(eye, (0, 0, 0), 2 * math.degrees(math.atan(half / height)), focus, window)


def _widened(fov: float, focus: Rect) -> float:
    scale = max(_SQUARE * focus.h / focus.w, 1)
    return 2 * math.degrees(math.atan(scale * math.tan(math.radians(fov / 2))))


def wide_lens(window: Rect) -> Lens:
    return Lens(WIDE_EYE, WIDE_TARGET, 42, window, window)
