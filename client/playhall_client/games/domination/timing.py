"""Shows a step one event at a time: the battle, then any steal, then the new armies."""

from collections.abc import Sequence
from dataclasses import replace

from playhall.games.domination.battle import chances
from playhall.games.domination.model import DominationEvent, Square, State
from playhall_client.kit import Director

SUSPENSE = {"expanded": 0.3, "merged": 0.3, "battle": 1.1, "stole": 0.7, "recruited": 0.6}

DominationDirector = Director[State, DominationEvent]


def suspense(event: DominationEvent) -> float:
    if event["type"] == "battle" and len(chances(event["attackers"], event["defenders"])) == 1:
        return SUSPENSE["expanded"]
    return SUSPENSE.get(event["type"], 0.0)


def stages(before: State, events: Sequence[DominationEvent], after: State) -> list[State]:
    """The board after each of a step's events."""
    states, squares = [], list(before.squares)
    actions_left = before.actions_left - (events[0]["type"] in ("expanded", "merged", "battle"))
    for event in events[:-1]:
        if event["type"] != "turn" and event["type"] != "resigned" and event["type"] != "ended":
            for change in event["changes"]:
                squares[change["square"]] = Square(change["owner"], change["armies"])
        states.append(replace(before, squares=list(squares), actions_left=actions_left))
    return [*states, after]
