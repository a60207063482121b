"""Turns a decoded value from a client into a request, or says what is wrong with it."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from playhall.errors import ErrorCode, Invalid, explain, followed_by
from playhall.i18n import gettext
from playhall.protocol.coercion import coerced, whole
from playhall.protocol.limits import MAX_REQUEST_DEPTH, PROTOCOL
from playhall.protocol.requests import KINDS, AnyRequest

_REQUEST_ADAPTER: TypeAdapter[AnyRequest] = TypeAdapter(
    Annotated[AnyRequest, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)
_CONTAINERS = (dict, list)
_PLAIN_SCALARS = frozenset((str, int, bool, float, bytes, type(None)))


def parse_request(value: object, *, greeted: bool = False) -> AnyRequest:
    """Return the request that a decoded value holds, or raise `Invalid`.

    Once the client has been `greeted`, a wrong or missing field is `bad_field`, not `malformed`.
    """
    _check_plain(value)
    if isinstance(value, dict) and value.get("type") == "hello":
        _check_protocol(whole(value.get("protocol")))
    try:
        request: AnyRequest = _REQUEST_ADAPTER.validator.validate_python(value)
        return request
    except ValidationError as error:
        reason = explain(error, skip=1)
        if not (isinstance(value, dict) and "type" in value):
            raise Invalid(ErrorCode.MALFORMED, f"The message is malformed: {reason}") from None
    if not (isinstance(value["type"], str) and (kind := KINDS.get(value["type"]))):
        raise Invalid(ErrorCode.UNKNOWN_TYPE, f"This server lacks that request. {reason}")
    # Only a request that has failed is coerced, so that the others cost no more.
    try:
        return kind.model_validate(coerced(kind, value))
    except ValidationError as error:
        if not greeted:
            raise Invalid(
                ErrorCode.MALFORMED, f"The message is malformed: {explain(error)}"
            ) from None
        raise Invalid(
            ErrorCode.BAD_FIELD, f"Bad field in `{value['type']}`: {explain(error)}"
        ) from None


def request_id(value: object) -> int | str | None:
    """Return the `id` of a request that may be invalid, so that the error can repeat it."""
    found = whole(value.get("id")) if isinstance(value, dict) else None
    return found if isinstance(found, int | str) and not isinstance(found, bool) else None


def _check_protocol(theirs: object) -> None:
    """Refuse another protocol version. Do this first, since its hello may have other fields."""
    if isinstance(theirs, int) and theirs != PROTOCOL:
        fact = gettext(
            "The server speaks protocol {server}, and your client {client}.",
            server=PROTOCOL,
            client=theirs,
        )
        if theirs > PROTOCOL:
            remedy = gettext("The host must update the server.")
        else:
            remedy = gettext("Update your client.")
        raise Invalid(ErrorCode.VERSION, followed_by(fact, remedy))


def _check_plain(value: object, levels: int = MAX_REQUEST_DEPTH) -> None:
    """Refuse what msgpack allows but we do not: extension types, and stack-overflowing depth."""
    if not levels:
        raise Invalid(ErrorCode.TOO_DEEP, f"A message is at most {MAX_REQUEST_DEPTH} levels deep.")
    items: Iterable[object]
    if type(value) is dict:
        items = value.values()
    elif type(value) is list:
        items = value
    else:
        raise Invalid(
            ErrorCode.MALFORMED, "The message is malformed: it must be a map of plain values."
        )
    for item in items:
        # A message can hold thousands of empty containers, so skip those that are not too deep.
        if type(item) not in _PLAIN_SCALARS and (
            item or levels == 1 or type(item) not in _CONTAINERS
        ):
            _check_plain(item, levels - 1)
