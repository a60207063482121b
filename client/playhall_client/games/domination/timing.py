"""Splits a step so that it is shown one event at a time: battle, steal, then new armies."""

from collections.abc import Sequence
from dataclasses import replace

from playhall.games.domination.battle import chances
from playhall.games.domination.model import DominationEvent, Square, State
from playhall_client.kit import Director

BUILD_UP_SECONDS = {"expanded": 0.3, "merged": 0.3, "battle": 1.1, "stole": 0.7, "recruited": 0.6}

DominationDirector = Director[State, DominationEvent]


def build_up_seconds(event: DominationEvent) -> float:
    if event["type"] == "battle" and len(chances(event["attackers"], event["defenders"])) == 1:
        return BUILD_UP_SECONDS["expanded"]
    return BUILD_UP_SECONDS.get(event["type"], 0.0)


def states_after_events(
    before: State, events: Sequence[DominationEvent], after: State
) -> list[State]:
    """Return the state of the board after each of a step's events."""
    states, squares = [], list(before.squares)
    actions_left = before.actions_left - (events[0]["type"] in ("expanded", "merged", "battle"))
    for event in events[:-1]:
        if event["type"] != "turn" and event["type"] != "resigned" and event["type"] != "ended":
            for change in event["changes"]:
                squares[change["square"]] = Square(change["owner"], change["armies"])
        states.append(replace(before, squares=list(squares), actions_left=actions_left))
    return [*states, after]
