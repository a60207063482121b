"""Text shaping for Arabic, Hebrew and Devanagari.

ImGui draws glyphs one after another from the left, so these scripts must be reordered first.
"""

import re
import unicodedata

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNSUPPORTED_CLASSES = ("", "B", "LRI", "RLI", "FSI", "PDI")
"""The bidirectional classes for which python-bidi raises an error. None of them has a glyph."""
_CONSONANT = "[\u0915-\u0939\u0958-\u095f]\u093c?"
_DEVANAGARI_I = re.compile(f"((?:{_CONSONANT}\u094d)*{_CONSONANT})(\u093f)")
"""The vowel sign I, which is stored after its consonants but drawn before them."""
_UNDRAWN = re.compile("[\u200d\u200e\u20e3\ufe0e\ufe0f\U000e0020-\U000e007f]")
"""The left-to-right mark, and the joiners, keycaps, forms and tags that are parts of emoji."""


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(_RIGHT_TO_LEFT.search(text))


def shape_line(line: str) -> str:
    """Return the line in left-to-right drawing order, with Arabic letters in their joined forms."""
    if line.isascii():
        return line
    if has_right_to_left(line):
        # These are imported lazily, because most runs never need them.
        from arabic_reshaper import reshape
        from bidi.algorithm import get_display  # `bidi.get_display` does not mirror brackets.

        known = "".join(c for c in line if unicodedata.bidirectional(c) not in _UNSUPPORTED_CLASSES)
        # A line with left-to-right letters is taken to be interface text around a player's name.
        base = "L" if "L" in map(unicodedata.bidirectional, known) else "R"
        line = str(get_display(reshape(known), base_dir=base))
    return _DEVANAGARI_I.sub(r"\2\1", _UNDRAWN.sub("", line))
