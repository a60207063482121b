"""Turns the finished English of a world back into text that is marked for translation.

Views, events, exports and replays hold only English, and older clients refuse any further field.
So a text is matched against the script and the rules' templates, from which it was made.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from playhall.games.multiverse import sentences
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.happenings import COSMIC_EVENTS
from playhall.i18n import Translatable
from playhall_client.games.multiverse.retired_lines import RETIRED_LINES
from playhall_client.look import gettext, joined, listed, percent

_CACHE_SIZE = 256
"""This is several times as many texts as the window shows at once."""
_LONGEST_TEXT = 1000
"""The rules write nothing this long, and the time to match a text grows faster than its length."""
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SENTENCE_END = re.compile(r"(?<=[.!?”]) |\Z")
_NUMBER = "(?:0|[1-9][0-9]{0,18})"


class _Slot(NamedTuple):
    """What may stand for a placeholder, and how that becomes the parameter of a marked text."""

    pattern: str
    read: Callable[[str], object]


@lru_cache(_CACHE_SIZE)
def recognise(text: str) -> str:
    """Return the same English, marked for translation. A user's own text is returned as it is."""
    if len(text) > _LONGEST_TEXT:
        return text
    speech = (each.value for each in sentences.Speech)
    marked = _first_match(text, speech) or _in_parts(text, _sentence)
    if not isinstance(marked, Translatable) or marked != text:  # "-0%" would become "+0%".
        return text
    # The translation is cached too, since the feed is measured in every frame.
    return Translatable.of(text, lru_cache(1)(marked.translate_to))


def stock_texts() -> list[str]:
    """Return the script and the other texts in which nothing varies but a name or a form."""
    texts = [sentences.FIRST_LINE, sentences.FALLBACK, *COSMIC_EVENTS]
    for role in roles().values():
        texts += [role.goal, *role.forms, role.epilogue, *role.script()]
    return [*texts, *RETIRED_LINES]


def _in_parts(text: str, match: Callable[[str], str | None]) -> str:
    """Mark a text that is a row of parts that `match` knows. A part may be several sentences."""
    ends = [end.start() for end in _SENTENCE_END.finditer(text)]
    parts_before: dict[int, list[str]] = {0: []}
    for start in (0, *(end + 1 for end in ends)):
        if start in parts_before:
            for end in ends:
                if end > start and end + 1 not in parts_before and (part := match(text[start:end])):
                    parts_before[end + 1] = [*parts_before[start], part]
    parts = parts_before.get(len(text) + 1)
    return joined(" ", parts) if parts else text


def _sentence(text: str) -> str | None:
    return _stock_text(text) or _first_match(text, _whole_sentences())


def _stock_text(text: str) -> str | None:
    return _first_match(text, _stock_by_outline().get(_outline(text), ()))


def _first_match(text: str, templates: Iterable[str]) -> str | None:
    for template in templates:
        if "{" not in template:  # Most of the script is like this, and needs no pattern.
            if template == text:
                return gettext(template)
        elif found := _pattern(template).fullmatch(text):
            values = {name: _slots()[name].read(value) for name, value in found.groupdict().items()}
            return gettext(template, **values)
    return None


_whole_sentences = cache(sentences.whole_sentences)


@cache
def _stock_by_outline() -> dict[str, list[str]]:
    """Index the stock texts, which are too many to try one by one."""
    index: dict[str, list[str]] = {}
    for template in stock_texts():
        index.setdefault(_outline(template), []).append(template)
    return index


def _outline(text: str) -> str:
    """Drop the names, forms and placeholders, which leaves a text and its template alike."""
    return re.sub(f"{_PLACEHOLDER.pattern}|{_slots()['about'].pattern}", "", text)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = _PLACEHOLDER.split(template)
    pattern, names = re.escape(pieces[0]), pieces[1::2]
    for n, (name, words) in enumerate(zip(names, pieces[2::2], strict=True)):
        pattern += f"(?P={name})" if name in names[:n] else f"(?P<{name}>{_slots()[name].pattern})"
        pattern += re.escape(words)
    return re.compile(pattern, re.DOTALL)


@cache
def _slots() -> dict[str, _Slot]:
    """Return the slots, by the name of their placeholder."""
    forms = [form for role in roles().values() for form in role.forms]
    name = f"(?:{'|'.join(map(re.escape, roles()))})"
    form = "|".join(map(re.escape, forms))

    def form_or_other(text: str) -> str:
        return gettext(text) if text in forms else text

    def counted(write: Callable[[int], str], *counts: int) -> _Slot:
        """Return the slot of a phrase such as "3 battles". Those of `counts` are irregular."""
        irregular = {write(count): count for count in counts}
        plural = re.escape(write(3)).replace("3", _NUMBER)
        return _Slot(
            "|".join([*map(re.escape, irregular), plural]),
            lambda text: write(irregular.get(text) or int(re.sub(r"\D", "", text))),
        )

    return {
        **dict.fromkeys(("name", "other", "winner"), _Slot(name, str)),
        **dict.fromkeys(("tick", "gain", "level", "held", "rounds", "won"), _Slot(_NUMBER, int)),
        "names": _Slot(
            f"(?:(?:{name}, )*{name} and )?{name}", lambda text: listed(re.findall(name, text))
        ),
        "about": _Slot(f"{name}|{form}", form_or_other),
        "form": _Slot(form, gettext),
        "own_form": _Slot(".+", form_or_other),
        "line": _Slot(".+", lambda text: _in_parts(text, _stock_text)),
        "change": _Slot("[+-][0-9]{1,3}%", lambda text: percent(int(text[:-1]) / 100, signed=True)),
        "times": counted(sentences.times, 1, 2),
        "battles": counted(sentences.battles, 1),
        "messages": counted(sentences.messages, 1),
    }
