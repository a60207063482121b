"""The key and the parameters that travel beside a server's English, for a client to translate."""

from typing import NotRequired

from typing_extensions import TypedDict

from playhall.i18n import Phrase
from playhall.text import printable

MAX_DEPTH = 3
"""A parameter that is nested deeper than this is shown in English."""


class Wording(TypedDict):
    """A sentence as a key of the catalogue, with the values of its placeholders."""

    key: str
    """The English with its `{placeholders}`, in the singular if it depends on `count`."""
    parameters: "dict[str, str | int | float | Wording]"
    """A string is shown as it is, and a map is translated in its turn."""
    text: NotRequired[str]
    """The English of a wording that is a parameter."""


def wording_of(text: str | None) -> Wording | None:
    """Return the wording of a text, if it is marked for translation."""
    if not isinstance(text, Phrase):
        return None
    parameters = {name: _parameter(value) for name, value in text.parameters.items()}
    return {"key": text.key, "parameters": parameters}


def translatable(english: str, wording: Wording | None, depth: int = 1) -> str:
    """Return a server's text so that the window can translate it, if it came with a wording.

    The key is only looked up, and never used as a template, so a server cannot inject one.
    """
    if wording is None or depth > MAX_DEPTH:
        return english
    parameters: dict[str, object] = {}
    for name, value in wording["parameters"].items():
        if isinstance(value, dict):
            parameters[name] = translatable(printable(value.get("text", "")), value, depth + 1)
        else:
            parameters[name] = printable(value) if isinstance(value, str) else value
    return Phrase.new(english, wording["key"], parameters)


def fill_wording(message: object, text_field: str, wording_field: str = "wording") -> None:
    """If a new message's text is marked, make it plain English, and store its wording beside it.

    The message is frozen, so only its `__post_init__` may call this.
    """
    fields = vars(message)
    if wording := wording_of(fields[text_field]):
        fields[text_field], fields[wording_field] = str(fields[text_field]), wording


def _parameter(value: object) -> str | int | float | Wording:
    if isinstance(value, str) and (wording := wording_of(value)):
        return {**wording, "text": str(value)}
    if isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 64):
        return value  # msgpack has no longer integers.
    return str(value)
