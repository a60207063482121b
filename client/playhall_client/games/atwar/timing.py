"""How long a roll takes to watch. The board changes only once the dice have landed."""

from typing import NamedTuple

from playhall.games.atwar.model import AtWarEvent, Rolled, State
from playhall_client.kit import Director

TUMBLE_SECONDS = 0.4
DICE_SECONDS = 2.6

AtWarDirector = Director[State, AtWarEvent]


class Throw(NamedTuple):
    roll: Rolled
    age: float
    landed: bool
    first: bool
    """Whether the dice were not on show already."""


def suspense(event: AtWarEvent) -> float:
    return TUMBLE_SECONDS if event["type"] == "rolled" else 0.0


def throw_on_show(director: AtWarDirector) -> Throw | None:
    latest = director.latest
    if not latest or latest.event["type"] != "rolled" or latest.age > DICE_SECONDS:
        return None
    first = latest.follows is None or latest.follows > DICE_SECONDS
    return Throw(latest.event, latest.age, latest.over, first)
