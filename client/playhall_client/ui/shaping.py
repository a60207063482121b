"""ImGui sets one glyph after another from the left. These functions prepare the scripts that are
not written that way."""

import re
import unicodedata

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NOT_ORDERED = ("", "B", "LRI", "RLI", "FSI", "PDI")
"""The classes of character that python-bidi raises on. None has a glyph."""
_CONSONANT = "[\u0915-\u0939\u0958-\u095f]\u093c?"
_DEVANAGARI_I = re.compile(f"((?:{_CONSONANT}\u094d)*{_CONSONANT})(\u093f)")
"""This vowel is spoken and stored after its consonants, and written before them."""


def runs_leftward(text: str) -> bool:
    return not text.isascii() and bool(_RIGHT_TO_LEFT.search(text))


def as_written(line: str) -> str:
    """A line's letters from left to right, with Arabic ones in their joined forms."""
    if line.isascii():
        return line
    if runs_leftward(line):
        # Late: most runs never meet such a line.
        from arabic_reshaper import reshape
        from bidi.algorithm import get_display  # `bidi.get_display` does not mirror brackets.

        known = "".join(c for c in line if unicodedata.bidirectional(c) not in _NOT_ORDERED)
        # A line with Latin letters in it is one of ours, around someone's name.
        base = "L" if "L" in map(unicodedata.bidirectional, known) else "R"
        line = str(get_display(reshape(known), base_dir=base))
    return _DEVANAGARI_I.sub(r"\2\1", line)
