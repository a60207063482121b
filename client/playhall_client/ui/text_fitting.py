"""Fits one line into a width. A translation may be much longer than the English it replaces."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from playhall.i18n import Language, Translatable
from playhall_client.ui.fonts import Fonts
from playhall_client.ui.theme import Style

SMALLEST_SHARE = 0.7
SMALLEST_SIZE = 10
"""A marked text shrinks to no less than that share of its style's size, and this size."""
_NAME_LENGTHS = (20, 16, 13, 10, 8, 6, 4)
_CACHE_SIZE = 1024


class Fitted(NamedTuple):
    text: str
    style: Style
    width: float
    cut: bool = False
    """Whether the end of the text is missing."""


class TextFitter:
    """Fits text by the least harmful means.

    A user's text is cut at its end. A marked text must stay whole to be understood, so first the
    long names in it are shortened, then it shrinks, and only then is it cut.
    """

    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._squeeze = lru_cache(_CACHE_SIZE)(self._squeezed)

    def fit(self, text: str, language: Language, style: Style, width: float) -> Fitted:
        shown = language.translate(text)
        cut, cut_width = self._fonts.fit(shown, style, width)
        if cut == shown or not isinstance(text, Translatable):
            return Fitted(cut, style, cut_width, cut != shown)
        return self._squeeze(text, shown, language, style, width)

    def forget(self) -> None:
        """Empty the cache, because the widths of the glyphs have changed."""
        self._squeeze.cache_clear()

    def _squeezed(
        self, text: str, shown: str, language: Language, style: Style, width: float
    ) -> Fitted:
        """`shown` is part of the cache's key, since two texts can have the same English."""
        smallest = min(style.size, max(SMALLEST_SIZE, round(style.size * SMALLEST_SHARE)))
        sizes = [style.size - less for less in range(int(style.size - smallest) + 1)]
        shorter = [replace(language, longest_name=n).translate(text) for n in _NAME_LENGTHS]
        attempts = [(shown, size) for size in sizes[:3]]
        attempts += [(each, size) for each in (shorter[0], shorter[2]) for size in sizes[:3]]
        attempts += [(shorter[2], size) for size in sizes]
        attempts += [(each, sizes[-1]) for each in shorter[3:]]
        for attempt, size in attempts:
            smaller = style._replace(size=size)
            if (needed := self._fonts.measure(attempt, smaller)[0]) <= width + 1:
                return Fitted(attempt, smaller, needed)
        cut, needed = self._fonts.fit(shorter[2], smaller, width)
        return Fitted(cut, smaller, needed, cut=True)
