"""Names and chat: what is accepted, and when two names count as the same."""

import unicodedata
from functools import cache
from typing import Any

from playhall.errors import ErrorCode, Invalid, quote
from playhall.protocol.limits import MAX_CHAT, MAX_NAME

_LOOK_ALIKES = str.maketrans("ıаеорсухіјѕαορν", "iaeopcyxijsaopv")
_CAPITAL_LOOK_ALIKES = str.maketrans("ВКМНТΒΕΖΗΙΚΜΝΤΥΧ", "BKMHTBEZHIKMNTYX")
_DIRECTION_OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def clean_name(name: str) -> str:
    """A name in any script, by the PRECIS nickname rules: trimmed, with nothing invisible."""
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
    """One line of chat, trimmed."""
    if len(text) > MAX_CHAT:
        raise Invalid(ErrorCode.BAD_CHAT, f"A chat line has at most {MAX_CHAT} characters.")
    if line := printable(text).strip():
        return line
    raise Invalid(ErrorCode.BAD_CHAT, "There is nothing to say: the chat line is empty.")


def printable(text: str) -> str:
    """The text on one line, with a space for anything that could steer a terminal or a log."""
    return "".join(" " if _steers(character) else character for character in text)


def fold(name: str) -> str:
    """The form in which names are compared: no case, accents or letters of another alphabet
    that look like Latin ones. All four of the Turkish I, ı, İ and i come out as i."""
    letters = unicodedata.normalize("NFKD", name).translate(_CAPITAL_LOOK_ALIKES).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_LOOK_ALIKES)


def _steers(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_OVERRIDES


@cache
def _nickname_profile() -> Any:
    import precis_i18n  # Late: its tables are large, and most commands never see a name.

    return precis_i18n.get_profile("NicknameCasePreserved")
