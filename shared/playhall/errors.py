"""The errors that a person can cause or mend. Anything else that is raised is a bug."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

_LONGEST_QUOTE = 40
_SECRETS = {"password", "token", "secret"}


class PlayhallError(Exception):
    """`code` is for programs. `str()` is for people: it names the cause and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refused(PlayhallError):
    """The server or the rules said no, and nothing changed."""


class Invalid(Refused):
    """A name or a value is wrong in itself: an unknown game, a bad option, a garbled address."""


class Redirect(Refused):
    """Another node of the hall must be asked. With no `node`, none can answer just yet."""

    def __init__(self, node: str | None, message: str) -> None:
        super().__init__("elsewhere", message)
        self.node = node


class Unreachable(PlayhallError):
    """There is no working link to the server."""


class Untrusted(PlayhallError):
    """The server's certificate is not the one expected. Nothing was sent to it."""


def quote(value: object) -> str:
    """Someone's input, made short and free of control characters, for use in a message."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def unknown(kind: str, given: object, known: Iterable[str]) -> str:
    """A sentence that says there is no such thing, and points to the nearest that exists."""
    names = list(known)
    if not names:
        return f"There is no {kind} {quote(given)}, nor any other."
    nearest = difflib.get_close_matches(str(given)[:_LONGEST_QUOTE].lower(), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return f"There is no {kind} {quote(given)}. {hint}"


def explain(error: ValidationError, *, skip: int = 0) -> str:
    """The first thing that pydantic found wrong, as `field: reason`.

    `skip` drops leading parts of the field's path, such as the tag of a union.
    """
    first = error.errors(include_url=False)[0]
    parts = first["loc"][skip:]
    field = ".".join(str(part) if str(part).isidentifier() else quote(part) for part in parts)
    context = first.get("ctx", {})
    match first["type"]:
        case "union_tag_invalid":
            tags = [tag.strip(" '") for tag in context["expected_tags"].split(",")]
            return unknown("type", context["tag"], tags)
        case "union_tag_not_found" | "model_attributes_type":
            return "it must be a map with a 'type'."
        case "missing":
            return f"{field} is missing."
        case "extra_forbidden":
            return f"{field} is not one of its fields."
        case "value_error":
            reason = str(context["error"])
        case _:
            shown = "that" if _SECRETS.intersection(parts) else quote(first["input"])
            reason = f"{first['msg'].replace('Input s', 's')}, not {shown}."
    return f"{field}: {reason}" if field else reason


@contextmanager
def ungrouped() -> Iterator[None]:
    """Let a lone exception out of a nursery as itself, so that a plain `except` catches it.

    Of several `PlayhallError`s at once, which mostly share a cause, the first gets out.
    """
    try:
        yield
    except BaseExceptionGroup as group:
        error: BaseException = group
        while isinstance(error, BaseExceptionGroup) and (
            len(error.exceptions) == 1
            or all(isinstance(e, PlayhallError) for e in error.exceptions)
        ):
            error = error.exceptions[0]
        if error is group:
            raise
        raise error from error.__cause__
