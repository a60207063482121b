"""The map: territories, borders and continents."""

from collections.abc import Collection
from typing import NamedTuple

__all__ = ["CONTINENTS", "NEIGHBOURS", "income"]


class Territory(NamedTuple):
    name: str
    latitude: int
    longitude: int


class Continent(NamedTuple):
    name: str
    bonus: int
    territories: tuple[str, ...]


TERRITORIES = {
    "NAW": Territory("North America West", 50, -120),
    "NAE": Territory("North America East", 47, -78),
    "CAW": Territory("Central America West", 22, -108),
    "CAR": Territory("Caribbean", 22, -74),
    "SAW": Territory("South America West", -22, -80),
    "SAE": Territory("South America East", 0, -52),
    "BRA": Territory("Brazil", -24, -46),
    "WEU": Territory("Western Europe", 44, -2),
    "NEU": Territory("Northern Europe", 66, 14),
    "EEU": Territory("Eastern Europe", 46, 34),
    "RUS": Territory("Russia", 62, 80),
    "AFW": Territory("Africa West", 12, -2),
    "AFE": Territory("Africa East", 2, 36),
    "IND": Territory("India", 18, 74),
    "CHN": Territory("China", 38, 108),
    "SEA": Territory("Southeast Asia", 6, 112),
    "OCA": Territory("Oceania", -26, 136),
}

BORDERS = (
    ("NAW", "NAE"), ("NAW", "CAW"), ("NAE", "CAR"), ("NAE", "WEU"), ("CAW", "CAR"), ("CAW", "SAW"),
    ("CAR", "SAE"), ("SAW", "SAE"), ("SAW", "BRA"), ("SAE", "BRA"), ("SAE", "AFW"), ("WEU", "NEU"),
    ("WEU", "AFW"), ("NEU", "EEU"), ("EEU", "RUS"), ("RUS", "CHN"), ("RUS", "AFE"), ("AFW", "AFE"),
    ("AFE", "IND"), ("IND", "CHN"), ("IND", "SEA"), ("CHN", "SEA"), ("SEA", "OCA"),
)  # fmt: skip

CONTINENTS = (
    Continent("Americas", 3, ("NAW", "NAE", "CAW", "CAR", "SAW", "SAE", "BRA")),
    Continent("Euro-Asia", 5, ("WEU", "NEU", "EEU", "RUS", "IND", "CHN", "SEA")),
    Continent("Africa", 2, ("AFW", "AFE")),
    Continent("Oceania", 2, ("OCA",)),
)

NEIGHBOURS = {
    code: tuple(b if a == code else a for a, b in BORDERS if code in (a, b)) for code in TERRITORIES
}


def continents_held(owned: Collection[str]) -> list[Continent]:
    held = set(owned)
    return [continent for continent in CONTINENTS if held.issuperset(continent.territories)]


def continent_bonus(owned: Collection[str]) -> int:
    return sum([continent.bonus for continent in continents_held(owned)])


def income(owned: Collection[str]) -> int:
    """Return the reinforcements that a seat with these territories gets each turn."""
    return max(3, len(owned) // 3) + continent_bonus(owned)
