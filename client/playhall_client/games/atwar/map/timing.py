"""The timing of the dice animation. The board changes only once the dice have landed."""

from typing import NamedTuple

from playhall.games.atwar.model import AtWarEvent, Rolled, State
from playhall_client.kit import Director

TUMBLE_SECONDS = 0.2
DICE_SECONDS = 2.6
MOST_QUEUED_STEPS = 120
"""A long march sends many steps at once, and they must not count as falling behind."""

AtWarDirector = Director[State, AtWarEvent]


class Throw(NamedTuple):
    """A roll of the dice that is on the screen."""

    roll: Rolled
    age: float
    landed: bool
    first: bool
    """Whether the dice were hidden before this roll, and so must fade in."""


def build_up_seconds(event: AtWarEvent) -> float:
    return TUMBLE_SECONDS if event["type"] == "rolled" else 0.0


def visible_throw(director: AtWarDirector) -> Throw | None:
    latest = director.latest
    if not latest or latest.event["type"] != "rolled" or latest.age > DICE_SECONDS:
        return None
    first = latest.follows is None or latest.follows > DICE_SECONDS
    return Throw(latest.event, latest.age, latest.over, first)
