"""Text that is English for programs, and that the window shows in its player's language.

`gettext`, `ngettext` and `pgettext` only mark a text. They return the English, as a `str` that
remembers its key and its parameters, and the window translates it when it draws it. So a change of
language applies at once to all that is on screen, and commands and logs stay in English.

Joining such a text to another, or slicing it, gives a plain `str` that stays in English. Write
each sentence whole, with `{placeholders}` for what varies.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

__all__ = ["Language", "Translatable", "gettext", "ngettext", "pgettext"]

CONTEXT_SEPARATOR = "\x04"
"""In a key, this stands between the context and the English, as it does in gettext's own files."""
_DOTTED_I_LANGUAGES = ("tr", "az")


class Entry(NamedTuple):
    """The translation of one message."""

    forms: Sequence[str]
    plural_form: Callable[[int], int]
    """A function that returns which of several forms goes with a count."""


@dataclass(frozen=True, eq=False)
class Language:
    """A language, with the translations that there are for it."""

    code: str
    """The locale, such as `tr`, by which numbers and dates are written."""
    entries: Mapping[str, Entry] = field(default_factory=dict)
    """The translations, by key."""
    longest_name: int | None = None
    """If set, a parameter that is plain text is shortened to this many characters."""

    def translate(self, text: str) -> str:
        """Return a marked text in this language. Any other text is returned as it is."""
        return text.translate_to(self) if isinstance(text, Translatable) else text

    def upper(self, text: str) -> str:
        """Return the text in capitals. In Turkish, the capital of i is İ, and that of ı is I."""
        dotted = self.code.partition("_")[0] in _DOTTED_I_LANGUAGES
        return (text.replace("i", "İ") if dotted else text).upper()


ENGLISH = Language("en_GB")


class Translatable(str):
    """English text that can also be written in another language."""

    translate_to: Callable[[Language], str]

    @staticmethod
    def of(english: str, translate_to: Callable[[Language], str]) -> "Translatable":
        """Return a text whose form in any language is computed by a function."""
        text = Translatable(english)
        text.translate_to = translate_to
        return text

    def upper(self) -> "Translatable":
        """Return the text in capitals, by the rules of the language in which it is shown."""
        return Translatable.of(str.upper(self), partial(_upper, self, None))

    def capitalize(self) -> "Translatable":
        """Return the text with a capital first letter. The other letters keep their case."""
        return Translatable.of(self[:1].upper() + self[1:], partial(_upper, self, 1))


class Phrase(Translatable):
    """A message of the catalogue, with the values of its placeholders."""

    key: str
    parameters: Mapping[str, object]
    template: str | None
    """The English with its placeholders. It is not known for a phrase that a server sent."""

    @staticmethod
    def new(
        english: str, key: str, parameters: Mapping[str, object], template: str | None = None
    ) -> "Phrase":
        phrase = Phrase(english)
        phrase.key, phrase.parameters, phrase.template = key, parameters, template
        return phrase

    def format(self, /, *unnamed: object, **parameters: object) -> "Phrase":
        """Return the phrase with its placeholders filled. A value may itself be a marked text."""
        template, parameters = self.template or str(self), {**self.parameters, **parameters}
        return Phrase.new(template.format(*unnamed, **parameters), self.key, parameters, template)

    def translate_to(self, language: Language) -> str:
        entry = language.entries.get(self.key)
        try:
            if entry:
                count = self.parameters.get("count", 1) if len(entry.forms) > 1 else None
                form = 0 if count is None else entry.plural_form(_whole_number(count))
                return self._filled(entry.forms[form], language)
            if self.template and self.parameters and language.longest_name:
                english = Language(ENGLISH.code, longest_name=language.longest_name)
                return self._filled(self.template, english)
        except (LookupError, ArithmeticError, TypeError, ValueError):
            pass  # A server of another release may send other parameters than the catalogue has.
        return self

    def _filled(self, template: str, language: Language) -> str:
        return template.format_map(
            {name: _shown(value, language) for name, value in self.parameters.items()}
        )


class Number(Translatable):
    """A number as text, which still decides the plural form when it is a phrase's `count`."""

    value: float


def gettext(message: str, /, **parameters: object) -> str:
    """Mark a text for translation, as in `gettext("{name} has left.", name=name)`.

    With no parameters, any placeholders are left for a later `.format(name=name)`.
    """
    if parameters:
        return Phrase.new(message.format_map(parameters), message, parameters, message)
    return _unfilled(message, message)


def ngettext(singular: str, plural: str, count: int | Number, /, **parameters: object) -> str:
    """Mark a text that depends on a number, as in `ngettext("{count} army", "{count} armies", 3)`.

    The number is the parameter `count`.
    """
    template = singular if _whole_number(count) == 1 else plural
    parameters["count"] = count
    return Phrase.new(template.format_map(parameters), singular, parameters, template)


def pgettext(context: str, message: str, /, **parameters: object) -> str:
    """Mark a text that has several meanings in English, as in `pgettext("result", "Draw")`."""
    phrase = _unfilled(message, f"{context}{CONTEXT_SEPARATOR}{message}")
    return phrase.format(**parameters) if parameters else phrase


@lru_cache(maxsize=1024)
def _unfilled(message: str, key: str) -> Phrase:
    return Phrase.new(message, str(key), {}, str(message))


def _whole_number(count: object) -> int:
    value: Any = count.value if isinstance(count, Number) else count
    return int(value)


def _shown(value: object, language: Language) -> object:
    if isinstance(value, Translatable):
        return value.translate_to(language)
    longest = language.longest_name
    if longest and isinstance(value, str) and len(value) > longest:
        return value[: longest - 1].rstrip() + "…"
    return value


def _upper(text: Translatable, letters: int | None, language: Language) -> str:
    shown = text.translate_to(language)
    rules = ENGLISH if shown is text else language  # With no translation, it is still English.
    return rules.upper(shown[:letters]) + (shown[letters:] if letters else "")
