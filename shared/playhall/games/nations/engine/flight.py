"""The motion of a loose ball: rolling, bouncing, and rebounding off the lines and the woodwork."""

from math import sqrt
from typing import Final, Literal

from playhall.games.nations.model import Ball, clamp
from playhall.games.nations.pitch import (
    BALL,
    CROSSBAR,
    HALF_GOAL,
    HALF_LENGTH,
    HALF_WIDTH,
    NET_DEPTH,
    TICK,
)

GRAVITY: Final = 18.0
DRAG: Final = 0.8
"""The speed that a rolling ball loses for each unit of distance."""
REBOUND: Final = 0.55
"""The share of its speed that the ball keeps when it rebounds off a touchline or a post."""
END_REBOUND: Final = 0.16
"""The same for an end line, so that a miss stays near the keeper."""
BOUNCE: Final = 0.42
"""The share of its vertical speed that the ball keeps when it bounces."""
POST: Final = 0.2
"""A ball that passes this near to the post or the bar hits it."""
NEAR_MISS: Final = 1.5

_END: Final = HALF_LENGTH - BALL
_TOUCHLINE: Final = HALF_WIDTH - BALL

Crossing = Literal["goal", "woodwork", "close", "wide"]


def predict_position(ball: Ball, seconds: float) -> tuple[float, float]:
    """Estimate where the ball will be after this many seconds."""
    travel = seconds if ball.height > 0.3 else seconds / (1 + 0.5 * DRAG * seconds)
    x, y = ball.x + ball.vx * travel, ball.y + ball.vy * travel
    return clamp(x, -_END, _END), clamp(y, -_TOUCHLINE, _TOUCHLINE)


def seconds_to_fall(ball: Ball, height: float) -> float:
    """Return when the ball will have come down to this height, or 0 if it will not be above it."""
    squared = ball.rise * ball.rise + 2 * GRAVITY * (ball.height - height)
    return max((ball.rise + sqrt(squared)) / GRAVITY, 0.0) if squared > 0 else 0.0


def is_on_target(ball: Ball, forward: float) -> bool:
    """Return whether the ball would go into the goal in this direction, if nobody touched it."""
    if ball.vx * forward <= 0:
        return False
    seconds = max(_END - ball.x * forward, 0.0) / (ball.vx * forward)
    height = ball.height + (ball.rise - GRAVITY * seconds / 2) * seconds
    return max(abs(ball.y + ball.vy * seconds) - HALF_GOAL, height + BALL - CROSSBAR) <= -POST


def launch(ball: Ball, x: float, y: float, speed: float, aside: float) -> None:
    """Send the ball toward a point, turned by about `aside` radians."""
    dx, dy = x - ball.x, y - ball.y
    dx, dy = dx - aside * dy, dy + aside * dx
    scale = speed / (sqrt(dx * dx + dy * dy) + 1e-9)
    ball.vx, ball.vy = scale * dx, scale * dy


def rise_to_reach(ball: Ball, height: float, seconds: float) -> float:
    """Return the vertical speed with which the ball is at this height after so many seconds."""
    return (height - ball.height) / seconds + GRAVITY * seconds / 2


def fly(ball: Ball) -> None:
    """Move the ball by one tick."""
    ball.x += ball.vx * TICK
    ball.y += ball.vy * TICK
    kept = 1 - DRAG * TICK
    if ball.height > 0 or ball.rise > 0:
        ball.height += (ball.rise - GRAVITY * TICK / 2) * TICK
        ball.rise -= GRAVITY * TICK
        kept = 1.0
        if ball.height <= 0:
            ball.height, ball.rise = 0.0, -ball.rise * BOUNCE if ball.rise < -3 else 0.0
            kept = 0.72
    ball.vx *= kept
    ball.vy *= kept


def keep_in(ball: Ball, from_x: float, from_y: float) -> Crossing | None:
    """Rebound the ball off the lines. If it reached an end of the pitch, return the outcome."""
    if abs(ball.y) > _TOUCHLINE:
        ball.y, ball.vy = clamp(ball.y, -_TOUCHLINE, _TOUCHLINE), -ball.vy * REBOUND
    if abs(ball.x) <= _END:
        return None
    if abs(from_x) <= _END:
        y = from_y + (ball.y - from_y) * (_END - abs(from_x)) / abs(ball.x - from_x)
        miss = max(abs(y) - HALF_GOAL, ball.height + BALL - CROSSBAR)
        if miss > -POST:
            kept = REBOUND if miss < POST else END_REBOUND
            ball.x, ball.y, ball.vx = clamp(ball.x, -_END, _END), y, -ball.vx * kept
            ball.vy *= kept
            ball.rise = min(ball.rise, 0.0)
            return "woodwork" if miss < POST else "close" if miss < NEAR_MISS else "wide"
    stay_in_net(ball)
    return "goal" if abs(ball.x) > HALF_LENGTH + BALL else None


def stay_in_net(ball: Ball) -> None:
    back, side, roof = HALF_LENGTH + NET_DEPTH - 2 * BALL, HALF_GOAL - BALL, CROSSBAR - 2 * BALL
    if abs(ball.x) > back:
        ball.x, ball.vx, ball.vy = clamp(ball.x, -back, back), -ball.vx * 0.04, ball.vy * 0.2
    if abs(ball.y) > side:
        ball.y, ball.vy = clamp(ball.y, -side, side), -ball.vy * 0.1
    if ball.height > roof:
        ball.height, ball.rise = roof, 0.0
