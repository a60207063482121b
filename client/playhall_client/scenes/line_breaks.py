"""Breaks a short text, such as a name, into lines of about equal length."""

from functools import lru_cache


@lru_cache(256)
def balanced_lines(text: str, count: int) -> tuple[str, ...]:
    """Split a text at spaces into at most `count` lines, so that the longest has fewest letters.

    It is meant for a few words. Translate the text first, with `ui.paint.language.translate`.
    """
    words = text.split()
    if count == 1 or len(words) < 2:
        return (" ".join(words),)
    ways = (
        (" ".join(words[:n]), *balanced_lines(" ".join(words[n:]), count - 1))
        for n in range(1, len(words))
    )
    return min(ways, key=lambda lines: max(map(len, lines)))
