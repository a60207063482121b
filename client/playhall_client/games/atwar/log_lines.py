"""Log lines that take in the lines after them, so that a run of small steps has just one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from playhall.games.atwar.model import Marched, Reinforced, Rolled
from playhall.games.atwar.world import TERRITORIES
from playhall_client.look import Cast, Line

SmallStep = Reinforced | Rolled | Marched

LISTED_ROLLS = 4
"""A line gives the dice of at most this many rolls, which are the latest."""
LISTED_PLACES = 3


@dataclass(frozen=True, kw_only=True)
class RunLine(Line):
    """The line for one seat's placements, for its moves, or for the rolls of one fight."""

    events: Sequence[SmallStep]
    cast: Cast

    @classmethod
    def of(cls, event: SmallStep, cast: Cast) -> Self:
        return cls(_describe([event], cast), seat=event["seat"], events=[event], cast=cast)

    def merged(self, later: Line) -> Line | None:
        if not (isinstance(later, RunLine) and same_run(self.events[-1], later.events[0])):
            return None
        events = [*self.events, *later.events]
        return replace(self, text=_describe(events, self.cast), events=events)


def same_run(earlier: SmallStep, later: SmallStep) -> bool:
    """Return whether a step continues the run of the step before it."""
    if earlier["type"] == "rolled" and later["type"] == "rolled":
        return (earlier["source"], earlier["target"]) == (later["source"], later["target"])
    return (earlier["type"], earlier["seat"]) == (later["type"], later["seat"])


def army_changes(events: Sequence[SmallStep]) -> dict[str, int]:
    """Return the armies that each territory has gained or lost in all, where that is not zero."""
    changes = Counter[str]()
    for event in events:
        if event["type"] == "reinforced":
            changes[event["territory"]] += 1
        elif event["type"] == "rolled":
            changes[event["source"]] -= event["attacker_lost"]
            changes[event["target"]] -= event["defender_lost"]
        else:
            changes[event["source"]] -= event["armies"]
            changes[event["target"]] += event["armies"]
    return {code: change for code, change in changes.items() if change}


def armies(count: int) -> str:
    return "1 army" if count == 1 else f"{count} armies"


def _describe(events: Sequence[SmallStep], cast: Cast) -> str:
    name, changes = cast.name(events[0]["seat"]), army_changes(events)
    if rolls := [event for event in events if event["type"] == "rolled"]:
        return _describe_fight(rolls, changes, cast)
    if events[0]["type"] == "reinforced":
        counts = (_name(code) + (f" ×{n}" if n > 1 else "") for code, n in changes.items())
        return f"{name} reinforced {', '.join(counts)}"
    if not changes:
        return f"{name} moved armies there and back"
    sources = [code for code, change in changes.items() if change < 0]
    gains = {code: change for code, change in changes.items() if change > 0}
    route = f"from {places(sources)} to {places(list(gains))}"
    return f"{name} moved {armies(sum(gains.values()))} {route}"


def _describe_fight(rolls: Sequence[Rolled], changes: Mapping[str, int], cast: Cast) -> str:
    source, target = rolls[0]["source"], rolls[0]["target"]
    dice = ", ".join(
        " against ".join("-".join(map(str, side)) for side in (roll["attack"], roll["defence"]))
        for roll in rolls[-LISTED_ROLLS:]
    )
    times = f" {len(rolls)} times" if len(rolls) > 1 else ""
    ending = ", ending" if len(rolls) > LISTED_ROLLS else ""
    sides = ((rolls[0]["seat"], source), (rolls[0]["defender"], target))
    losses = (f"{cast.name(seat)} lost {-changes[at]}." for seat, at in sides if at in changes)
    return f"{_name(source)} attacked {_name(target)}{times}{ending}: {dice}. {' '.join(losses)}"


def places(codes: Sequence[str]) -> str:
    if len(codes) > LISTED_PLACES:
        return f"{len(codes)} territories"
    *first, last = map(_name, codes)
    return f"{', '.join(first)} and {last}" if first else last


def _name(code: str) -> str:
    return TERRITORIES[code].name
