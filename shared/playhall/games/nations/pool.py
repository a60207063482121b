"""The 211 nations, and the lookup of one by what somebody typed."""

import csv
import difflib
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from playhall.errors import quote
from playhall.i18n import gettext
from playhall.text import fold

FEATURED = (
    ("Brazil", "Argentina"),
    ("France", "England"),
    ("Japan", "Korea Republic"),
    ("Morocco", "Portugal"),
    ("USA", "Mexico"),
    ("Germany", "Italy"),
)

ALIASES = {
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
    confederation: str


@cache
def nations() -> list[Nation]:
    """Return every nation, in alphabetical order."""
    text = files(__package__).joinpath("nations.csv").read_text("utf-8")
    rows = csv.DictReader(text.splitlines())
    return [Nation(row["name"], row["code"], int(row["elo"]), row["confederation"]) for row in rows]


def find(text: str) -> Nation:
    """Return the nation with this name, code or alias, or raise `ValueError` with suggestions."""
    if nation := _spellings().get(_normalise(text)):
        return nation
    if alike := nearest(text):
        refusal = gettext("there is no nation {text}. The nearest are: {names}.")
    else:
        refusal = gettext("there is no nation {text}. Give a name or a FIFA code.")
    raise ValueError(refusal.format(text=quote(text), names="; ".join(alike)))


def nearest(text: str) -> list[str]:
    """Return the names of up to three nations that the text may have meant."""
    tries = (
        difflib.get_close_matches(_normalise(text[:60]), _spellings(), 8, c) for c in (0.7, 0.4)
    )
    alike = next(filter(None, tries), [])
    ranked = [*(search(text) if _normalise(text) else ()), *(_spellings()[word] for word in alike)]
    return list(dict.fromkeys(nation.name for nation in ranked))[:3]


def search(text: str) -> list[Nation]:
    """Return the nations whose spellings contain the text: exact matches first, then prefixes."""
    query = _normalise(text)
    hits = [
        ((spelling != query, not spelling.startswith(query)), nation)
        for spelling, nation in _spellings().items()
        if query in spelling
    ]
    return list(dict.fromkeys(nation for _, nation in sorted(hits, key=lambda hit: hit[0])))


def after(nation: Nation) -> Nation:
    """Return the next nation in the list, to replace one that was chosen for both sides."""
    return nations()[(nations().index(nation) + 1) % len(nations())]


@cache
def _spellings() -> dict[str, Nation]:
    return {
        _normalise(spelling): nation
        for nation in nations()
        for spelling in (nation.name, nation.code, *ALIASES.get(nation.code, ()))
    }


def _normalise(text: str) -> str:
    """Return the text without case, accents, spaces or punctuation."""
    return "".join(
        re.findall(r"[^\W_]+", re.sub(r"\bsaint\b", "st", fold(text)).replace("&", "and"))
    )
