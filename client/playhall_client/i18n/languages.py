"""Lists the available languages, chooses one for the window, and loads it."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from playhall.i18n import ENGLISH, Entry, Language
from playhall_client.i18n import catalogue

VARIABLE = "PLAYHALL_LANGUAGE"
_SYSTEM_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
"""The first of these that is set names the system's languages, as it does for GNU gettext."""


@cache
def available() -> tuple[str, ...]:
    """Return the code of English, and of each language that has a catalogue."""
    return ("en", *sorted(file.stem for file in catalogue.FOLDER.glob("*.po")))


@cache
def own_name(code: str) -> str:
    """Return what a language calls itself, such as "Türkçe"."""
    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(code).display_name or code
    except (UnknownLocaleError, ValueError):
        return code
    return Language(code).upper(name[0]) + name[1:]


def choose(setting: str, ask_system: Callable[[], Iterable[str]]) -> str:
    """Return the window's language: the variable's, or else the setting's, or else the system's.

    `ask_system` returns the preferred languages of a system that has no variables for them.
    """
    if chosen := os.environ.get(VARIABLE, "").strip() or setting:
        return first_available([chosen])
    named = next(filter(None, map(os.environ.get, _SYSTEM_VARIABLES)), None)
    return first_available(named.split(":") if named else ask_system())


def first_available(locales: Iterable[str]) -> str:
    """Return the code of the first locale, such as `tr_TR.UTF-8`, with a catalogue, or `en`."""
    codes = {code.lower(): code for code in available()}
    for locale in locales:
        name = re.split("[.@]", locale.strip().lower().replace("-", "_"))[0]
        if code := codes.get(name) or codes.get(name.partition("_")[0]):
            return code
    return "en"


@cache
def load(code: str, plug_in_folders: Sequence[Path] = ()) -> Language:
    """Return a language, with the plug-ins' translations of whatever Playhall has none for."""
    files = [folder / f"{code}.po" for folder in (*plug_in_folders, catalogue.FOLDER)]
    entries: dict[str, Entry] = {}
    for file in filter(Path.is_file, files):
        entries |= catalogue.read_entries(file)
    return Language(code, entries) if entries and code != "en" else ENGLISH
