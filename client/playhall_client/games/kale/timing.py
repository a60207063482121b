"""When the ball is where. The rules give a shot's path; this gives it a clock.

The ball's speed is twice the run that it has left: it starts at four times the power, and decays
as e^(-2t). A bounce takes the same share off both.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from playhall.games.kale.model import KaleEvent, State
from playhall.games.kale.pitch import Point
from playhall_client.kit import Director

DECAY = 2.0
AT_REST = 2.5
"""The pixels of run that are left when the ball is taken to have stopped."""
RUN_UP_SECONDS = 0.18
NET_SECONDS = 0.2
CELEBRATION_SECONDS = 1.3
TRAIL_SECONDS, TRAIL_POINTS = 0.14, 24

KaleDirector = Director[State, KaleEvent]
Path = Sequence[Sequence[float]]


def suspense(event: KaleEvent) -> float:
    if event["type"] == "shot":
        return RUN_UP_SECONDS + sum(_legs(event["path"], scored=event["scorer"] is not None))
    return CELEBRATION_SECONDS if event["type"] == "goal" else 0.0


def ball_at(path: Path, seconds: float, *, scored: bool) -> Point:
    """`seconds` counts from the start of the run-up."""
    return _along(path, _legs(path, scored=scored), seconds)


def trail_at(path: Path, seconds: float, *, scored: bool) -> list[Point]:
    """Where the ball has just been, the latest first."""
    legs, gap = _legs(path, scored=scored), TRAIL_SECONDS / TRAIL_POINTS
    times = (seconds - n * gap for n in range(TRAIL_POINTS))
    return [_along(path, legs, time) for time in times if time > RUN_UP_SECONDS]


def impacts(path: Path, *, scored: bool) -> list[tuple[float, Point]]:
    """When and where the ball is kicked, and then bounces."""
    times = accumulate(_legs(path, scored=scored), initial=RUN_UP_SECONDS)
    turns = path[: -2 if scored else -1]  # Crossing the goal line is a point, but no bounce.
    return [(time, (x, y)) for time, (x, y, _) in zip(times, turns, strict=False)]


def _along(path: Path, legs: list[float], seconds: float) -> Point:
    seconds = max(seconds - RUN_UP_SECONDS, 0.0)
    for (start, end), length in zip(pairwise(path), legs, strict=True):
        if seconds < length:
            share = math.expm1(-DECAY * seconds) / math.expm1(-DECAY * length)
            return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
        seconds -= length
    return path[-1][0], path[-1][1]


def _legs(path: Path, *, scored: bool) -> list[float]:
    """The seconds that each takes."""
    times = []
    for (x, y, run), (to_x, to_y, _) in pairwise(path):
        left = max(run - math.hypot(to_x - x, to_y - y), AT_REST)
        times.append(max(math.log(max(run, AT_REST) / left) / DECAY, 1e-3))
    return [*times[:-1], NET_SECONDS] if scored else times
