"""Easing functions for animation."""

import math


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    """Return the value, or the nearer limit if it is outside them."""
    return max(low, min(high, value))


def approach(value: float, goal: float, rate: float, dt: float) -> float:
    """Move `value` exponentially toward `goal`, at a speed that is the same at any frame rate.

    It covers 63% of the way in `1 / rate` seconds. The result snaps to the goal once it is very
    close, so that the animation ends.
    """
    value += (goal - value) * (1 - math.exp(-rate * dt))
    return goal if abs(goal - value) < 1e-3 else value


def ease_out(progress: float) -> float:
    """Return a value from 0 to 1 that starts fast and slows, as `progress` goes from 0 to 1."""
    return 1 - (1 - clamp(progress)) ** 3


def ease_in_out(progress: float) -> float:
    """Return a value from 0 to 1 that starts and ends slowly, as `progress` goes from 0 to 1."""
    progress = clamp(progress)
    return progress * progress * (3 - 2 * progress)


def ease_up_down(progress: float) -> float:
    """Return a value that rises from 0 to 1 and falls back as `progress` goes from 0 to 1."""
    return math.sin(math.pi * progress) if 0 < progress < 1 else 0.0


def fade_in_out(age: float, lifetime: float, fade: float = 0.2) -> float:
    """Return the opacity of something that fades in, stays, and fades out. All are in seconds."""
    return clamp(min(age, lifetime - age) / fade)
