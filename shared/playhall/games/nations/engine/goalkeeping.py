"""Where a keeper stands, and how they dive."""

from math import sqrt
from typing import Final

from playhall.games.nations.engine.running import set_destination
from playhall.games.nations.model import Player, State, clamp, shot_in_flight, start_gesture
from playhall.games.nations.pitch import FORWARD, HALF_GOAL, HALF_LENGTH

HAND_REACH: Final = 1.05
"""How far from a keeper's centre the ball can be played."""
DIVE_SPEED: Final = 6.5
AREA: Final = 6.5
"""A keeper comes out for a loose ball that is this near to the goal."""


def keep_goal(state: State, keeper: Player) -> None:
    """Put the keeper between the goal and the ball, unless facing a shot or holding it."""
    shot, carry = shot_in_flight(state), state.carry
    if (shot and state.ball.side != keeper.side) or (carry and carry.player == keeper.number):
        return
    ball, goal_x = state.ball, -HALF_LENGTH * FORWARD[keeper.side]
    dx, dy = ball.x - goal_x, ball.y
    distance = sqrt(dx * dx + dy * dy) + 0.01
    out = clamp(0.9 + 0.08 * distance, 1.7, 3.6) / distance
    y = clamp(dy * out * 1.2, 0.8 - HALF_GOAL, HALF_GOAL - 0.8)
    set_destination(keeper, goal_x + dx * out, y, state.teams[keeper.side].pace, 5.0)


def in_area(side: int, x: float, y: float) -> bool:
    return x * FORWARD[side] < AREA - HALF_LENGTH and abs(y) < AREA + 1


def dive_at_shot(state: State, keeper: Player) -> None:
    """Send the keeper across to where the shot will pass, unless it is going well wide."""
    ball = state.ball
    seconds = (keeper.x - ball.x) / ball.vx if ball.vx else -1.0
    y = ball.y + ball.vy * seconds
    if seconds > 0 and abs(y) < HALF_GOAL + 1:
        dive(state, keeper, y, seconds)


def dive(state: State, keeper: Player, y: float, seconds: float) -> None:
    keeper.vy = clamp((y - keeper.y) / seconds, -DIVE_SPEED, DIVE_SPEED)
    set_destination(keeper, keeper.x, y, DIVE_SPEED, 6.0)
    if abs(y - keeper.y) > HAND_REACH / 2:
        start_gesture(state, keeper, "dive_left" if y < keeper.y else "dive_right")
