"""Shots and headers at goal, and how good a chance each is."""

from math import sqrt
from typing import Final

from playhall.dice import Stream
from playhall.games.nations.engine.flight import launch, rise_to_reach
from playhall.games.nations.model import (
    NOBODY,
    Flight,
    How,
    Player,
    Shot,
    State,
    clamp,
    edge,
    squad_of,
    start_gesture,
)
from playhall.games.nations.pitch import (
    FORWARD,
    HALF_GOAL,
    HALF_LENGTH,
    KEEPER,
    SQUAD,
    TEAM_SIZE,
    in_box,
)

SHOT_SPEED: Final = 24.0
HEADER_SPEED: Final = 16.0
SHOT_ERROR: Final = 0.5
HEADER_ERROR: Final = 0.47
"""These two are the most that the ball goes astray, in radians."""
LIFT: Final = 0.27
"""For each unit of distance, a shot may arrive this much higher than it was meant to."""
HEADER_SHARE: Final = 0.53
"""A header scores this share as often as a shot from the same place."""
ACCURACY_PER_EDGE: Final = 0.05
REACTION_TICKS: Final = (2.9, 6.5)
"""The least and the most time that a keeper takes to react."""
REACTION_PER_EDGE: Final = 0.8


def chance_from(up: float, across: float) -> float:
    """Return how often a shot from here scores, if only the keeper is in the way.

    It grows with the angle that the goal takes up, and is fitted to the simulation's own shots.
    """
    depth = HALF_LENGTH - up
    angle = 2 * HALF_GOAL * depth / (depth * depth + across * across + 4.0)
    cubed = angle * angle * angle
    return 0.6 * cubed / (cubed + 2.0)


def clear_sight(state: State, player: Player) -> float:
    """Return the share of shots from this player that no outfield opponent would block."""
    dx, dy = HALF_LENGTH * FORWARD[player.side] - player.x, -player.y
    distance, sight = sqrt(dx * dx + dy * dy), 1.0
    for rival in squad_of(state, 1 - player.side)[1:]:
        x, y = rival.x - player.x, rival.y - player.y
        along = (x * dx + y * dy) / distance
        if 0 < along < distance:
            half_view = 0.7 + HALF_GOAL * along / distance
            aside = abs(x * dy - y * dx) / distance
            sight *= 1 - clamp(0.6 + half_view - aside, 0.0, 1.0) * 0.55 / half_view
    return sight


def shoot(
    state: State, player: Player, came_by: Flight, assist: int, draws: Stream, *, header: bool
) -> None:
    """Kick or head the ball at goal, aiming for the side that the keeper leaves more open."""
    ball, forward, skill = state.ball, FORWARD[player.side], edge(state, player.side)
    keeper, goal_x = squad_of(state, 1 - player.side)[KEEPER], HALF_LENGTH * forward
    covered = ball.y + (keeper.y - ball.y) * abs(goal_x - ball.x) / (abs(keeper.x - ball.x) + 0.5)
    y = (-1.0 if covered + draws.uniform(-1.5, 1.5) > 0 else 1.0) * draws.uniform(1.2, 3.0)
    distance = sqrt((goal_x - ball.x) * (goal_x - ball.x) + (y - ball.y) * (y - ball.y))

    shooting = SQUAD[player.number % TEAM_SIZE].shooting
    clumsiness = (1.4 - 0.4 * shooting) * (1 - ACCURACY_PER_EDGE * skill)
    error = clumsiness * (HEADER_ERROR if header else SHOT_ERROR)
    speed = (HEADER_SPEED if header else SHOT_SPEED) * draws.uniform(0.85, 1.1) + 0.6 * skill
    launch(ball, goal_x, y, speed, error * (draws.fraction() + draws.fraction() - 1))
    height = 0.2 + draws.fraction() * (1.2 + LIFT * clumsiness * min(distance, 10.0))
    ball.rise = min(rise_to_reach(ball, height, distance / speed + 0.01), 12.0)
    ball.side, ball.flight, ball.receiver, ball.passer = player.side, "shoot", NOBODY, NOBODY

    up, across = ball.x * forward, ball.y * forward
    expected = chance_from(up, across) * (HEADER_SHARE if header else clear_sight(state, player))
    how = "header" if header else _how(came_by) if in_box(up, across) else "distance"
    state.shots.append(
        Shot(player.number, state.clock, ball.x, ball.y, "flying", expected, how, assist)
    )
    reaction = draws.uniform(REACTION_TICKS[0], REACTION_TICKS[1]) + REACTION_PER_EDGE * skill
    state.dive_at = state.clock + max(1, round(reaction))
    player.busy_until, state.carry, state.rethink = state.clock + 8, None, True
    start_gesture(state, player, "header" if header else "kick")


def _how(came_by: Flight) -> How:
    match came_by:
        case "through" | "cutback" | "cross" | "rebound":
            return came_by
    return ""
