"""The nations' cups: two world championships as they were drawn, a fresh draw, and one cup for
each confederation."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import ClassVar, Final

from playhall.competition import Competition, Cup
from playhall.dice import Stream
from playhall.errors import ErrorCode, Invalid, quote
from playhall.game import Data
from playhall.games.nations import pool
from playhall.games.nations.pool import Nation
from playhall.i18n import gettext

CONTINENTS: Final = {
    "UEFA": "European",
    "CONMEBOL": "South American",
    "CAF": "African",
    "AFC": "Asian",
    "CONCACAF": "North American",
    "OFC": "Oceanian",
}
WORLD_PLACES: Final = {"UEFA": 16, "CONMEBOL": 6, "CAF": 10, "AFC": 9, "CONCACAF": 6, "OFC": 1}
"""How many nations of each confederation played in 2026. A fresh draw has as many."""
QUALIFYING_LUCK: Final = 150
"""In qualifying for a fresh draw, each nation's Elo moves by up to this much either way."""
GROUP_SIZE: Final = 4


class NationsCups(Competition):
    noun = "nation"
    tie_break = "Won on penalties"
    presets: ClassVar[Mapping[str, str]] = {
        "world": "World cup",
        "world-2026": "World cup 2026",
        "world-2022": "World cup 2022",
        **{key.lower(): f"{adjective} cup" for key, adjective in CONTINENTS.items()},
    }

    def competitors(self) -> list[str]:
        return _names(_strongest_first(pool.nations()))

    def find(self, text: str) -> str:
        try:
            return pool.find(text).name
        except ValueError:
            if alike := pool.nearest(text):
                refusal = gettext("There is no nation {text}. The nearest are: {names}.")
            else:
                refusal = gettext("There is no nation {text}. Give a name or a FIFA code.")
            refusal = refusal.format(text=quote(text), names="; ".join(alike))
            raise Invalid(ErrorCode.BAD_ENTRANT, refusal) from None

    def match_options(self, sides: Sequence[str], *, knockout: bool) -> Data:
        return {"home": sides[0], "away": sides[1], "knockout": knockout}

    def draw(self, preset: str, draws: Stream) -> Cup:
        if preset == "world":
            groups = _draw_groups(_qualify(draws), draws)
        elif preset.startswith("world-"):
            groups = _real_groups(preset.removeprefix("world-"))
        else:
            groups = _draw_groups(_members(preset.upper()), draws)
        entrants = _strongest_first([nation for group in groups for nation in group])
        return Cup(_names(entrants), list(map(_names, groups)), preset.startswith("world"))


def _real_groups(year: str) -> list[list[Nation]]:
    text = files(__package__).joinpath("world-groups.csv").read_text("utf-8")
    groups: dict[str, list[Nation]] = {}
    for row in csv.DictReader(text.splitlines()):
        if row["year"] == year:
            groups.setdefault(row["group"], []).append(pool.find(row["nation"]))
    return list(groups.values())


def _qualify(draws: Stream) -> list[Nation]:
    def form(nation: Nation) -> int:
        return nation.elo + draws.between(-QUALIFYING_LUCK, QUALIFYING_LUCK)

    return [
        nation
        for confederation, places in WORLD_PLACES.items()
        for nation in sorted(_members(confederation), key=form, reverse=True)[:places]
    ]


def _draw_groups(nations: list[Nation], draws: Stream) -> list[list[Nation]]:
    """Draw one nation for each group from each pot of strength.

    Each goes to a group with the fewest from its confederation, and those from the confederations
    with most nations in the pot go first, while they still have a choice.
    """
    count = (len(nations) + GROUP_SIZE // 2) // GROUP_SIZE
    groups: list[list[Nation]] = [[] for _ in range(count)]
    ranked = _strongest_first(nations)
    for first in range(0, len(ranked), count):
        pot, free = draws.shuffled(ranked[first : first + count]), draws.shuffled(range(count))
        drawn = Counter(nation.confederation for nation in ranked[: first + count])
        for nation in sorted(pot, key=lambda each: -drawn[each.confederation]):
            neighbours = [
                sum(other.confederation == nation.confederation for other in groups[group])
                for group in free
            ]
            groups[free.pop(neighbours.index(min(neighbours)))].append(nation)
    return groups


def _members(confederation: str) -> list[Nation]:
    return [nation for nation in pool.nations() if nation.confederation == confederation]


def _strongest_first(nations: Sequence[Nation]) -> list[Nation]:
    return sorted(nations, key=lambda nation: -nation.elo)


def _names(nations: Sequence[Nation]) -> list[str]:
    return [nation.name for nation in nations]
