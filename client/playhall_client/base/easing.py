"""Easing: how things get from here to there."""

import math


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return max(low, min(high, value))


def approach(value: float, goal: float, rate: float, dt: float) -> float:
    """Close the same share of the gap each second at any frame rate, and arrive in the end."""
    value += (goal - value) * (1 - math.exp(-rate * dt))
    return goal if abs(goal - value) < 1e-3 else value


def ease_out(progress: float) -> float:
    return 1 - (1 - clamp(progress)) ** 3


def ease_both(progress: float) -> float:
    progress = clamp(progress)
    return progress * progress * (3 - 2 * progress)


def hump(progress: float) -> float:
    """From 0 up to 1 and back."""
    return math.sin(math.pi * progress) if 0 < progress < 1 else 0.0


def presence(age: float, lifetime: float, fade: float = 0.2) -> float:
    """The opacity of something that fades in, stays, and fades out."""
    return clamp(min(age, lifetime - age) / fade)
