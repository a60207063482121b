"""Validation of names and chat, and the comparison of names that look alike."""

import unicodedata
from functools import cache
from typing import Any

from playhall.errors import ErrorCode, Invalid, quote
from playhall.protocol.limits import MAX_CHAT, MAX_NAME

_LOOK_ALIKES = str.maketrans("ıаеорсухіјѕαορν", "iaeopcyxijsaopv")
_CAPITAL_LOOK_ALIKES = str.maketrans("ВКМНТΒΕΖΗΙΚΜΝΤΥΧ", "BKMHTBEZHIKMNTYX")
_DIRECTION_OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def clean_name(name: str) -> str:
    """Return the name as the PRECIS nickname rules normalise it, or raise `Invalid`.

    Any script is allowed. Spaces are trimmed, and invisible characters are refused.
    """
    if not name.strip():
        raise Invalid(ErrorCode.BAD_NAME, "A name cannot be empty.")
    try:
        cleaned: str = _nickname_profile().enforce(name)
    except UnicodeError:
        raise Invalid(
            ErrorCode.BAD_NAME, f"The name {quote(name)} holds an invisible or control character."
        ) from None
    if len(cleaned) > MAX_NAME:
        raise Invalid(ErrorCode.BAD_NAME, f"A name has at most {MAX_NAME} characters.")
    return cleaned


def clean_chat(text: str) -> str:
    """Return the text as one trimmed, printable line. Raise `Invalid` if empty or too long."""
    if len(text) > MAX_CHAT:
        raise Invalid(ErrorCode.BAD_CHAT, f"A chat line has at most {MAX_CHAT} characters.")
    if line := printable(text).strip():
        return line
    raise Invalid(ErrorCode.BAD_CHAT, "There is nothing to say: the chat line is empty.")


def printable(text: str) -> str:
    """Return the text as one line that is safe for a terminal or a log.

    Control characters, line breaks and direction overrides become spaces.
    """
    return "".join(" " if _is_control(character) else character for character in text)


def fold(name: str) -> str:
    """Return the form in which names are compared.

    Case and accents are dropped, and letters of other alphabets that look like Latin ones are
    replaced by those. The Turkish I, ı, İ and i all become i.
    """
    letters = unicodedata.normalize("NFKD", name).translate(_CAPITAL_LOOK_ALIKES).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_LOOK_ALIKES)


def _is_control(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_OVERRIDES


@cache
def _nickname_profile() -> Any:
    import precis_i18n  # Imported late: its tables are large, and most commands never need them.

    return precis_i18n.get_profile("NicknameCasePreserved")
