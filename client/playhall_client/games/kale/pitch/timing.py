"""The timing of a shot. The rules give the ball's path, and this gives its position over time.

The ball's speed is twice the distance that it has left to run: it starts at four times the power,
and decays as e^(-2t). A bounce takes the same fraction off both.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from playhall.games.kale.model import KaleEvent, State
from playhall.games.kale.pitch import Point
from playhall_client.kit import Director

DECAY = 2.0
AT_REST = 2.5
"""The ball counts as stopped when it has this many pixels left to run."""
RUN_UP_SECONDS = 0.18
NET_SECONDS = 0.2
CELEBRATION_SECONDS = 1.3
TRAIL_SECONDS, TRAIL_POINTS = 0.14, 24

KaleDirector = Director[State, KaleEvent]
Path = Sequence[Sequence[float]]


def build_up_seconds(event: KaleEvent) -> float:
    if event["type"] == "shot":
        return RUN_UP_SECONDS + sum(_leg_seconds(event["path"], scored=event["scorer"] is not None))
    return CELEBRATION_SECONDS if event["type"] == "goal" else 0.0


def ball_at(path: Path, seconds: float, *, scored: bool) -> Point:
    """Return the ball's position, `seconds` after the start of the run-up."""
    return _position(path, _leg_seconds(path, scored=scored), seconds)


def trail_at(path: Path, seconds: float, *, scored: bool) -> list[Point]:
    """Return the ball's recent positions, the latest first."""
    legs, gap = _leg_seconds(path, scored=scored), TRAIL_SECONDS / TRAIL_POINTS
    times = (seconds - n * gap for n in range(TRAIL_POINTS))
    return [_position(path, legs, time) for time in times if time > RUN_UP_SECONDS]


def impacts(path: Path, *, scored: bool) -> list[tuple[float, Point]]:
    """Return the time and position of the kick and of each bounce."""
    times = accumulate(_leg_seconds(path, scored=scored), initial=RUN_UP_SECONDS)
    turns = path[: -2 if scored else -1]  # The point on the goal line is not a bounce.
    return [(time, (x, y)) for time, (x, y, _) in zip(times, turns, strict=False)]


def _position(path: Path, legs: list[float], seconds: float) -> Point:
    seconds = max(seconds - RUN_UP_SECONDS, 0.0)
    for (start, end), length in zip(pairwise(path), legs, strict=True):
        if seconds < length:
            share = math.expm1(-DECAY * seconds) / math.expm1(-DECAY * length)
            return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
        seconds -= length
    return path[-1][0], path[-1][1]


def _leg_seconds(path: Path, *, scored: bool) -> list[float]:
    """Return the seconds that each straight part of the path takes."""
    times = []
    for (x, y, run), (to_x, to_y, _) in pairwise(path):
        left = max(run - math.hypot(to_x - x, to_y - y), AT_REST)
        times.append(max(math.log(max(run, AT_REST) / left) / DECAY, 1e-3))
    return [*times[:-1], NET_SECONDS] if scored else times
