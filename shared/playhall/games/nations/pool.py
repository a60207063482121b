"""The 211 nations, and how one is found from what somebody typed."""

import csv
import difflib
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from playhall.errors import quote
from playhall.text import fold

FEATURED = (
    ("Brazil", "Argentina"),
    ("France", "England"),
    ("Japan", "Korea Republic"),
    ("Morocco", "Portugal"),
    ("USA", "Mexico"),
    ("Germany", "Italy"),
)

OTHER_NAMES = {
    "BIH": ["Bosnia", "Bosnia-Herzegovina"],
    "BRA": ["Brasil"],
    "BRU": ["Brunei"],
    "CGO": ["Republic of the Congo", "Congo-Brazzaville"],
    "CHN": ["China"],
    "CIV": ["Ivory Coast"],
    "COD": ["DR Congo", "DRC", "Democratic Republic of the Congo", "Congo-Kinshasa"],
    "CPV": ["Cape Verde"],
    "CZE": ["Czech Republic"],
    "GAM": ["Gambia"],
    "GER": ["Deutschland"],
    "HKG": ["Hong Kong"],
    "IRL": ["Ireland", "Eire"],
    "IRN": ["Iran"],
    "KGZ": ["Kyrgyzstan"],
    "KOR": ["South Korea", "Republic of Korea", "Korea"],
    "MAC": ["Macao"],
    "MKD": ["Macedonia"],
    "MYA": ["Burma"],
    "NED": ["Holland", "The Netherlands"],
    "PRK": ["North Korea", "DPR Korea"],
    "SWZ": ["Swaziland"],
    "TLS": ["East Timor"],
    "TPE": ["Taiwan"],
    "TUR": ["Turkey"],
    "USA": ["United States", "United States of America", "US"],
    "VIR": ["United States Virgin Islands"],
}


class Nation(NamedTuple):
    name: str
    code: str
    elo: int


@cache
def nations() -> list[Nation]:
    """In alphabetical order."""
    text = files(__package__).joinpath("nations.csv").read_text("utf-8")
    return [Nation(r["name"], r["code"], int(r["elo"])) for r in csv.DictReader(text.splitlines())]


def find(text: str) -> Nation:
    """By name, code or other name. Raises `ValueError`, which offers the nearest."""
    if nation := _spellings().get(_plain(text)):
        return nation
    tries = (difflib.get_close_matches(_plain(text[:60]), _spellings(), 8, c) for c in (0.7, 0.4))
    alike = next(filter(None, tries), [])
    ranked = [*(search(text) if _plain(text) else ()), *(_spellings()[word] for word in alike)]
    nearest = list(dict.fromkeys(nation.name for nation in ranked))[:3]
    hint = f"The nearest are: {'; '.join(nearest)}." if nearest else "Give a name or a FIFA code."
    raise ValueError(f"there is no nation {quote(text)}. {hint}")


def search(text: str) -> list[Nation]:
    """Those with a spelling that holds the text: whole matches first, then beginnings."""
    query = _plain(text)
    hits = [
        ((spelling != query, not spelling.startswith(query)), nation)
        for spelling, nation in _spellings().items()
        if query in spelling
    ]
    return list(dict.fromkeys(nation for _, nation in sorted(hits, key=lambda hit: hit[0])))


def after(nation: Nation) -> Nation:
    """The next in the list, which takes the place of a nation that was chosen twice."""
    return nations()[(nations().index(nation) + 1) % len(nations())]


@cache
def _spellings() -> dict[str, Nation]:
    return {
        _plain(spelling): nation
        for nation in nations()
        for spelling in (nation.name, nation.code, *OTHER_NAMES.get(nation.code, ()))
    }


def _plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(
        re.findall(r"[^\W_]+", re.sub(r"\bsaint\b", "st", fold(text)).replace("&", "and"))
    )
