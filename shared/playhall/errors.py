"""The errors that a user can cause or fix. Any other exception is a bug."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum, auto

from pydantic import ValidationError

from playhall.i18n import Phrase, gettext, ngettext, pgettext

_LONGEST_QUOTE = 40
_SECRETS = {"password", "token", "secret"}
_OUT_OF_RANGE = {
    "greater_than": gettext("should be greater than {limit}, not {value}."),
    "greater_than_equal": gettext("should be greater than or equal to {limit}, not {value}."),
    "less_than": gettext("should be less than {limit}, not {value}."),
    "less_than_equal": gettext("should be less than or equal to {limit}, not {value}."),
}


class ErrorCode(StrEnum):
    """A code that is sent on the wire or that decides a retry. Its value is its lower-case name.

    An error's `code` is a plain string, because a game or a newer server may use others.
    """

    # These end the connection, but reconnecting may succeed.
    SILENT = auto()
    SHUTDOWN = auto()
    ELSEWHERE = auto()
    STORAGE = auto()
    TOO_MANY_CONNECTIONS = auto()
    TOO_MANY_GUESSES = auto()

    # These end the connection, and the client does not reconnect.
    MALFORMED = auto()
    TOO_LARGE = auto()
    TOO_DEEP = auto()
    VERSION = auto()
    BAD_NAME = auto()
    BAD_TOKEN = auto()
    PASSWORD_NEEDED = auto()
    WRONG_PASSWORD = auto()
    TLS_REQUIRED = auto()
    KICKED = auto()
    BANNED = auto()

    # These refuse an action.
    ILLEGAL = auto()
    BAD_ACTION = auto()
    STALE = auto()
    NOT_YOUR_TURN = auto()
    NOT_YOUR_SEAT = auto()
    OUT_OF_TIME = auto()
    PAUSED = auto()
    MATCH_OVER = auto()
    NO_MATCH = auto()

    # These refuse to enter or change a room.
    NO_ROOM = auto()
    DAMAGED = auto()
    TOO_NEW = auto()
    NOT_IN_ROOM = auto()
    ROOM_FULL = auto()
    IN_PROGRESS = auto()
    REMOVED = auto()
    NOT_OWNER = auto()
    NO_PLAYER = auto()
    UPDATE_NEEDED = auto()
    SEAT_TAKEN = auto()
    NAME_TAKEN = auto()
    TOO_MANY_ROOMS = auto()
    QUICK_PLAY = auto()
    IS_REPLAY = auto()
    PRIVATE_MATCH = auto()

    # These refuse something in a tournament, or a prediction.
    IS_TOURNAMENT = auto()
    NOT_A_TOURNAMENT = auto()
    NOT_ORGANISER = auto()
    BAD_TOURNAMENT = auto()
    BAD_ENTRANT = auto()
    TOO_LATE = auto()
    TOO_MANY_TOURNAMENTS = auto()
    BAD_PREDICTION = auto()

    # These refuse a value.
    UNKNOWN_GAME = auto()
    BAD_SEATS = auto()
    BAD_OPTION = auto()
    BAD_CHAT = auto()
    BAD_SHARE = auto()
    BAD_CODE = auto()
    BAD_POSITION = auto()
    NO_QUICK_PLAY = auto()
    NOT_RATED = auto()
    UNKNOWN_TYPE = auto()
    BAD_FIELD = auto()

    # These report a limit, or a bug in the server.
    TOO_MUCH_CHAT = auto()
    TOO_MANY_OFFERS = auto()
    TOO_MANY_REPORTS = auto()
    TOO_MANY_CHANGES = auto()
    NO_PAUSES_LEFT = auto()
    MUTED = auto()
    NOT_A_CREATOR = auto()
    OVER_BUDGET = auto()
    RATE_LIMITED = auto()
    INTERNAL = auto()

    # These say why a client is no longer in a room.
    LEFT = auto()
    CLOSED = auto()
    DISPLACED = auto()
    MOVED = auto()
    DECLINED = auto()

    # These are never sent. The client uses them to decide whether to retry.
    LINK_DROPPED = auto()
    STORE_IN_USE = auto()


class PlayhallError(Exception):
    """An expected error. `code` is for programs, and `str()` gives the cause and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(str(code), str(message))
        self.code = str(code)
        self.message = str(message)
        self.translatable = message
        """The message as it was given. If `gettext` marked it, the window translates it."""

    def __str__(self) -> str:
        return self.message


class Refused(PlayhallError):
    """The server or the rules rejected a request, and nothing changed."""


class Invalid(Refused):
    """A name or a value is invalid, such as an unknown game, a bad option or a bad address."""


class Redirect(Refused):
    """The request must go to another node of the hall. If `node` is `None`, retry it shortly."""

    def __init__(self, node: str | None, message: str) -> None:
        super().__init__(ErrorCode.ELSEWHERE, message)
        self.node = node


class Unreachable(PlayhallError):
    """There is no working connection to the server."""


class Untrusted(PlayhallError):
    """The server's certificate is not the one expected. Nothing was sent to it."""


def quote(value: object) -> str:
    """Return user input in a form that is safe in a message: short, with no control characters."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def followed_by(first: str, second: str) -> str:
    """Return two whole sentences as one text, which a server can send with both their keys."""
    return gettext("{first} {second}", first=first, second=second) if second else first


def unknown(kind: str, given: object, known: Iterable[str]) -> str:
    """Return a sentence that says there is no such `kind`, and suggests the nearest known name.

    If a player can see the sentence, pass a `kind` that is marked for translation.
    """
    names = list(known)
    nearest = difflib.get_close_matches(str(given)[:_LONGEST_QUOTE].lower(), names, n=1)
    if not names:
        text = gettext("There is no {kind} {given}, nor any other.")
    elif nearest:
        text = gettext("There is no {kind} {given}. Did you mean '{names}'?")
    else:
        text = gettext("There is no {kind} {given}. Choose from: {names}.")
    return text.format(kind=kind, given=quote(given), names=", ".join(nearest or names))


@contextmanager
def checking_arguments() -> Iterator[None]:
    """Raise `Invalid` if a model that is built in this block refuses an argument."""
    try:
        yield
    except ValidationError as error:
        why = gettext("Bad argument: {reason}", reason=explain(error))
        raise Invalid("bad_argument", why) from None


def explain(error: ValidationError, *, skip: int = 0) -> str:
    """Describe the first error that pydantic found, as `field: reason`.

    `skip` drops leading parts of the field's path, such as the tag of a union.
    """
    first = error.errors(include_url=False)[0]
    parts = first["loc"][skip:]
    field = ".".join(str(part) if str(part).isidentifier() else quote(part) for part in parts)
    context, reason = first.get("ctx", {}), first["msg"].replace("Input s", "s")

    def shown() -> str:
        secret = _SECRETS.intersection(parts)
        return pgettext("secret value", "that") if secret else quote(first["input"])

    match first["type"]:
        case "union_tag_invalid":
            tags = [tag.strip(" '") for tag in context["expected_tags"].split(",")]
            return unknown("type", context["tag"], tags)
        case "union_tag_not_found" | "model_attributes_type":
            return "it must be a map with a 'type'."
        case "missing":
            return gettext("{field} is missing.", field=field)
        case "extra_forbidden":
            return gettext("{field} is not one of its fields.", field=field)
        case "bytes_type" if isinstance(first["input"], str):
            reason = "should be binary (msgpack's bin), not text."
        case "string_type" if isinstance(first["input"], bytes):
            reason = "should be text (msgpack's str), not binary."
        case "value_error":
            cause = context["error"]
            marked = (each for each in getattr(cause, "args", ()) if isinstance(each, Phrase))
            reason = next(marked, str(cause))
        case "string_too_long":
            reason = ngettext(
                "String should have at most {count} character, not {value}.",
                "String should have at most {count} characters, not {value}.",
                context["max_length"],
                value=shown(),
            )
        case kind if kind in _OUT_OF_RANGE:
            reason = _OUT_OF_RANGE[kind].format(limit=reason.rpartition(" ")[2], value=shown())
        case _:
            reason = f"{reason}, not {shown()}."
    return gettext("{field}: {reason}", field=field, reason=reason) if field else reason


@contextmanager
def ungrouped() -> Iterator[None]:
    """Unwrap an exception group that holds one exception, so that a plain `except` catches it.

    If a group holds only `PlayhallError`s, the first is raised, since they usually share a cause.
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
