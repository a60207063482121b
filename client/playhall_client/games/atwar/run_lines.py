"""The log's line for a run, which grows as the run's steps arrive.

A run is a series of like steps: one seat's placements, its moves, or the rolls of one fight.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from playhall.games.atwar.model import Marched, Reinforced, Rolled
from playhall_client.games.atwar.names import NAMES, places
from playhall_client.look import Cast, Line, gettext, joined, ngettext

SmallStep = Reinforced | Rolled | Marched

LISTED_ROLLS = 4
"""A line gives the dice of at most this many rolls, which are the latest."""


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


def _describe(events: Sequence[SmallStep], cast: Cast) -> str:
    seat, changes = events[0]["seat"], army_changes(events)
    if rolls := [event for event in events if event["type"] == "rolled"]:
        return _describe_fight(rolls, changes, cast)
    if events[0]["type"] == "reinforced":
        return _describe_placements(seat, changes, cast)
    return _describe_moves(seat, changes, cast)


def _describe_placements(seat: int, changes: Mapping[str, int], cast: Cast) -> str:
    counts = (joined(" ", (NAMES[code], f"×{n}" if n > 1 else "")) for code, n in changes.items())
    where = joined(", ", counts)
    if seat == cast.you:
        return gettext("You reinforced {places}", places=where)
    return gettext("{name} reinforced {places}", name=cast.name(seat), places=where)


def _describe_moves(seat: int, changes: Mapping[str, int], cast: Cast) -> str:
    if not changes:
        if seat == cast.you:
            return gettext("You moved armies there and back")
        return gettext("{name} moved armies there and back", name=cast.name(seat))
    gains = {code: change for code, change in changes.items() if change > 0}
    sources, targets = places([code for code in changes if code not in gains]), places(list(gains))
    if seat == cast.you:
        return ngettext(
            "You moved {count} army from {sources} to {targets}",
            "You moved {count} armies from {sources} to {targets}",
            sum(gains.values()),
            sources=sources,
            targets=targets,
        )
    return ngettext(
        "{name} moved {count} army from {sources} to {targets}",
        "{name} moved {count} armies from {sources} to {targets}",
        sum(gains.values()),
        name=cast.name(seat),
        sources=sources,
        targets=targets,
    )


def _describe_fight(rolls: Sequence[Rolled], changes: Mapping[str, int], cast: Cast) -> str:
    source, target = rolls[0]["source"], rolls[0]["target"]
    dice = joined(", ", map(_describe_dice, rolls[-LISTED_ROLLS:]))
    parts = {"source": NAMES[source], "target": NAMES[target], "dice": dice}
    if len(rolls) > LISTED_ROLLS:
        fight = ngettext(
            "{source} attacked {target} {count} time, ending: {dice}.",
            "{source} attacked {target} {count} times, ending: {dice}.",
            len(rolls),
            **parts,
        )
    elif len(rolls) > 1:
        fight = ngettext(
            "{source} attacked {target} {count} time: {dice}.",
            "{source} attacked {target} {count} times: {dice}.",
            len(rolls),
            **parts,
        )
    else:
        fight = gettext("{source} attacked {target}: {dice}.", **parts)
    sides = ((rolls[0]["seat"], source), (rolls[0]["defender"], target))
    losses = (_describe_loss(seat, -changes[at], cast) for seat, at in sides if at in changes)
    return joined(" ", (fight, *losses))


def _describe_dice(roll: Rolled) -> str:
    attack, defence = ("-".join(map(str, side)) for side in (roll["attack"], roll["defence"]))
    return gettext("{attack} against {defence}", attack=attack, defence=defence)


def _describe_loss(seat: int, armies: int, cast: Cast) -> str:
    if seat == cast.you:
        return gettext("You lost {armies}.", armies=armies)
    return gettext("{name} lost {armies}.", name=cast.name(seat), armies=armies)
