"""A made-up language that is 40% longer than English, and has none of its letters.

Whatever is still in English on a screen has therefore not been translated.
"""

import re
import string
from functools import cache

from playhall.catalog import games
from playhall.i18n import Entry, Language
from playhall_client.i18n import catalogue

GROWTH = 1.4
_SMALL = "áбçđéғĝĥíĵķĺмñóþǫŕšţúνŵхýž"
_LETTERS = str.maketrans(string.ascii_letters, _SMALL + _SMALL.upper())
NAMES = (
    "Playhall", "Galatasaray", "Fenerbahçe", "Beşiktaş", "Goku", "Vegeta", "Naruto", "Sasuke",
    "Madara", "AI Alpha", "AI Beta", "AI Gamma", "AI Delta", "AI Epsilon", "AI Zeta", "AI Eta",
    "AI Theta", "Player", "DOM-ination",
    "Elo", "English", "Türkçe", "Esc", "Enter", "Shift", "Tab", "Backspace", "WASD", "px",
)  # fmt: skip
"""The names that are the same in every language, besides the games' titles."""


def lengthen(english):
    """Return a template with other letters, and with so many doubled that it is 40% longer."""
    written, length, added = [], 0, 0
    for part in re.findall(r"\{\w+\}|.", english, re.DOTALL):
        if len(part) == 1:
            length += 1
            owed = round(length * (GROWTH - 1)) - added if part.isalpha() else 0
            part, added = (
                part.translate(_LETTERS) + part.lower().translate(_LETTERS) * owed,
                added + owed,
            )
        written.append(part)
    return "".join(written)


@cache
def pseudo_language():
    """Return the language. Its dates and countries are Russian, which has no Latin letters."""
    entries = {}
    for message in catalogue.read_catalogue(catalogue.FOLDER / "tr.po"):
        if message.id:
            forms = message.id if message.pluralizable else [message.id]
            entries[catalogue.key_of(message)] = Entry([*map(lengthen, forms)], lambda n: n != 1)
    return Language("ru", entries)


def english_words(text, typed=()):
    """Return the English words of a text, leaving out names, addresses and what users `typed`."""
    if not re.search("[A-Za-z]{2}", text):
        return []
    names = sorted((*NAMES, *typed, *(game.title for game in games().values())), key=len)
    for name in reversed(names):
        text = re.sub(_whole_or_cut(name), " ", text)
    text = re.sub(r"\S*[A-Za-z0-9][./:_][A-Za-z0-9/]\S*", " ", text)
    words = re.findall(r"[A-Za-z]{2,}", text)
    # A word in capitals may be a room's code or a nation's.
    return [word for word in words if not word.isupper() or word.lower() in _vocabulary()]


@cache
def _whole_or_cut(name):
    cut = (re.escape(name[:length].rstrip()) + "…" for length in range(len(name), 0, -1))
    return re.compile(f"(?<![A-Za-z])(?:{'|'.join([re.escape(name) + '(?![a-z])', *cut])})", re.I)


@cache
def _vocabulary():
    return set(re.findall(r"[a-z]{4,}", " ".join(pseudo_language().entries).lower()))
