"""Numbers, dates, lists and countries, as texts that each language writes in its own way.

The ways come from Unicode's CLDR, through Babel, which is imported only when it is needed.
"""

import time
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache, partial

from playhall.i18n import ENGLISH, Language, Number, Translatable

_CACHE_SIZE = 1024


def number(value: float, decimals: int = 0, *, signed: bool = False) -> Number:
    """Return a number with its thousands grouped: "1,234.5" in English, "1.234,5" in Turkish."""
    text = Number(f"{value:{'+' if signed else ''},.{decimals}f}")
    text.value = value
    text.translate_to = partial(_write_number, str(text))
    return text


def percent(share: float, decimals: int = 0, *, signed: bool = False) -> Translatable:
    """Return a share of 1 as a percentage: "45%" in English, and "%45" in Turkish."""
    english = f"{share:{'+' if signed else ''}.{decimals}%}"
    return Translatable.of(english, partial(_write_percent, english))


def date(seconds: float, skeleton: str = "yMMMd") -> Translatable:
    """Return a time, given in seconds since 1970, in this computer's time zone.

    The CLDR `skeleton` says which parts are shown, such as `MMMd` for "5 Jan" or `Hm` for "18:30".
    """
    write = partial(_write_date, datetime(*time.localtime(seconds)[:5]), skeleton)
    return Translatable.of(write(ENGLISH), write)


def listed(items: Iterable[str]) -> Translatable:
    """Return names or marked texts as a list in a sentence, such as "Ada, Bo and Cy"."""
    items = tuple(items)
    english = " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
    return Translatable.of(english, partial(_write_list, english, items))


def joined(separator: str, parts: Iterable[str]) -> Translatable:
    """Return whole sentences or separate facts side by side, each translated by itself.

    Empty parts are left out. Never use this to build one sentence, since word order varies.
    """
    parts = tuple(filter(None, parts))
    return Translatable.of(separator.join(parts), partial(_join, separator, parts))


def country(name: str, iso_code: str) -> Translatable:
    """Return a country's English name, which is CLDR's name for its code in other languages."""
    return Translatable.of(name, partial(_write_country, name, iso_code))


@lru_cache(_CACHE_SIZE)
def _write_number(english: str, language: Language) -> str:
    if language.code == ENGLISH.code:
        return english
    from babel.numbers import get_decimal_symbol, get_group_symbol

    symbols = {",": get_group_symbol(language.code), ".": get_decimal_symbol(language.code)}
    return english.translate(str.maketrans(symbols))


@lru_cache(_CACHE_SIZE)
def _write_percent(english: str, language: Language) -> str:
    if language.code == ENGLISH.code:
        return english
    from babel.numbers import format_percent

    digits = english.lstrip("+-")
    sign, amount = english.removesuffix(digits), _write_number(digits[:-1], language)
    return sign + format_percent(0, locale=language.code).replace("0", amount)


@lru_cache(_CACHE_SIZE)
def _write_date(moment: datetime, skeleton: str, language: Language) -> str:
    from babel.dates import format_skeleton

    return format_skeleton(skeleton, moment, locale=language.code)


def _write_list(english: str, items: tuple[str, ...], language: Language) -> str:
    if language is ENGLISH:
        return english
    from babel.lists import format_list

    return format_list([language.translate(item) for item in items], locale=language.code)


def _join(separator: str, parts: tuple[str, ...], language: Language) -> str:
    return separator.join(map(language.translate, parts))


@lru_cache(_CACHE_SIZE)
def _write_country(name: str, iso_code: str, language: Language) -> str:
    if language.code == ENGLISH.code:
        return name
    from babel import Locale

    return str(Locale.parse(language.code).territories.get(iso_code, name))
