"""Validation of names and chat, and the comparison of names that look alike."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from playhall.errors import ErrorCode, Invalid, quote
from playhall.i18n import gettext
from playhall.protocol.limits import MAX_CHAT, MAX_NAME

_LOOK_ALIKES = str.maketrans("ıаеорсухіјѕαορν", "iaeopcyxijsaopv")
_CAPITAL_LOOK_ALIKES = str.maketrans("ВКМНТΒΕΖΗΙΚΜΝΤΥΧ", "BKMHTBEZHIKMNTYX")
_DIRECTION_OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_EMOJI_JOINERS = re.compile(
    "(?<=[©®\u203c-\u3299\U0001f000-\U0001faff])"
    "(\ufe0f?\u200d(?=[\u2190-\u2bff\U0001f000-\U0001faff])|[\ufe0e\ufe0f]"
    "|[\U000e0020-\U000e007e]{2,6}\U000e007f)"
    "|(?<=[0-9#*])\ufe0f\u20e3"
)
"""The invisible characters inside an emoji: its colour form, a joint, a flag's tags or a keycap."""
_BLANKS = " \u2800\U0001d159\U00016fe4"
"""The characters that are allowed in a name, and that show as nothing."""


def clean_name(name: str) -> str:
    """Return the name as the PRECIS nickname rules normalise it, or raise `Invalid`.

    Any script is allowed. Spaces are trimmed, and invisible characters are refused unless they
    are part of an emoji.
    """
    if not name.strip():
        raise Invalid(ErrorCode.BAD_NAME, gettext("A name cannot be empty."))
    try:
        cleaned: str = _nickname_profile().enforce(bare := _EMOJI_JOINERS.sub("", name))
    except UnicodeError:
        raise Invalid(
            ErrorCode.BAD_NAME,
            gettext("The name {name} holds an invisible or control character.", name=quote(name)),
        ) from None
    whole = " ".join(unicodedata.normalize("NFKC", name).split())
    if bare != name and _EMOJI_JOINERS.sub("", whole) == cleaned:
        cleaned = whole
    if len(cleaned) > MAX_NAME:
        raise Invalid(
            ErrorCode.BAD_NAME, gettext("A name has at most {most} characters.", most=MAX_NAME)
        )
    return cleaned


def clean_chat(text: str) -> str:
    """Return the text as one trimmed, printable line. Raise `Invalid` if empty or too long."""
    if len(text) > MAX_CHAT:
        raise Invalid(
            ErrorCode.BAD_CHAT, gettext("A chat line has at most {most} characters.", most=MAX_CHAT)
        )
    if line := printable(text).strip():
        return line
    raise Invalid(ErrorCode.BAD_CHAT, gettext("There is nothing to say: the chat line is empty."))


def printable(text: str) -> str:
    """Return the text as one line that is safe for a terminal or a log.

    Control characters, line breaks and direction overrides become spaces. A text with none of them
    is returned as it is, and so stays marked for translation.
    """
    if text.isprintable():
        return text
    return "".join(" " if _is_control(character) else character for character in text)


def fold(name: str) -> str:
    """Return the form in which names are compared.

    Case and accents are dropped, and letters of other alphabets that look like Latin ones are
    replaced by those. The Turkish I, ı, İ and i all become i.
    """
    letters = unicodedata.normalize("NFKD", name).translate(_CAPITAL_LOOK_ALIKES).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_LOOK_ALIKES)


@lru_cache(maxsize=4096)
def skeleton(name: str) -> str:
    """Return a form that is the same for names that can be mistaken for each other.

    It is the skeleton of Unicode's UTS 39, of the name as `fold` leaves it, without its blanks.
    Because case is ignored, and a capital I looks like an l, every i counts as an l.
    """
    prototypes, letters = _prototypes(), unicodedata.normalize("NFKD", name)
    # A capital may look like another letter than its small form does, so capitals come first.
    letters = "".join(c.translate(prototypes) if c.isupper() else c for c in letters)
    for _ in range(2):  # A prototype may itself be a capital, or have an accent.
        letters = fold(letters).translate(prototypes)
    shown = (c for c in fold(letters) if unicodedata.category(c) not in ("Cf", "Me"))
    return re.sub(f"[{_BLANKS}\ufe0e\ufe0f]", "", "".join(shown)).replace("i", "l")


@cache
def _prototypes() -> dict[int, str]:
    """Return the table that replaces each confusable character with the one that it looks like."""
    # The package's own loader keeps every character's name, which costs a server 8 MB.
    data = (resources.files("confusable_homoglyphs") / "confusables.json").read_text("ascii")
    alike = json.loads(
        data.replace("\\u200e", ""), object_hook=lambda each: each["c"] if len(each) == 2 else each
    )
    # The table lists both directions. A prototype is the end with more look-alikes, or the lower.
    best = {
        text: min(text, *others, key=lambda each: (-len(alike[each]), len(each) == 1, each))
        for text, others in alike.items()
        if len(text) == 1
    }
    return {ord(text): prototype for text, prototype in best.items() if text != prototype}


def _is_control(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_OVERRIDES


@cache
def _nickname_profile() -> Any:
    import precis_i18n  # Imported late: its tables are large, and most commands never need them.

    return precis_i18n.get_profile("NicknameCasePreserved")
