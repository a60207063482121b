"""Matches requests with their answers, and resends them after a connection drops."""

import itertools
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, TypeVar

import trio

from playhall.errors import ErrorCode, Invalid, PlayhallError, Unreachable
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.framing import PREFIX_BYTES, encode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.protocol.messages import Answer, Chunk, Done, Error
from playhall.remote.connection import Connection, is_rate_limited, refusal
from playhall.replay import MAX_BYTES, Replay

AnswerT = TypeVar("AnswerT", bound=Answer)

Route = Callable[[requests.Request], Connection | None]
"""A function that returns the connection for a request, or `None` while that is down."""


class Reply:
    """A pending answer. Awaiting it returns the answer, or raises a `PlayhallError`."""

    def __init__(self, request: requests.Request, data: bytes, route: Route) -> None:
        self.request = request
        self.data = data
        self.route = route
        self.sent_on: Connection | None = None
        self._outcome: Answer | PlayhallError | None = None
        self._resolved = trio.Event()
        self.on_refusal: Callable[[PlayhallError], None] | None = None
        self.on_done: Callable[[Done], None] | None = None

    def resolve(self, outcome: Answer | PlayhallError) -> None:
        self._outcome = outcome
        self._resolved.set()
        if self.on_refusal and isinstance(outcome, PlayhallError):
            self.on_refusal(outcome)
        elif self.on_done and isinstance(outcome, Done):
            self.on_done(outcome)

    async def _wait(self) -> Answer:
        await self._resolved.wait()
        if isinstance(self._outcome, PlayhallError):
            raise self._outcome
        assert self._outcome is not None
        return self._outcome

    def __await__(self) -> Generator[Any, None, Answer]:
        return self._wait().__await__()


class PendingRequests:
    """The requests that have not been answered yet, in the order in which they were made."""

    def __init__(self, route: Route) -> None:
        self._route = route
        self._ids = itertools.count(1)
        self._waiting: dict[int | str | None, Reply] = {}
        self.failure: PlayhallError | None = None
        """The error that ended the session, after which no request can be sent."""

    def ask(self, request: requests.Request, route: Route | None = None) -> Reply:
        """Send a request now, or as soon as its connection is back."""
        if self.failure:
            raise self.failure
        request = request.model_copy(update={"id": next(self._ids)})
        self._waiting[request.id] = reply = Reply(
            request, _encode_checked(request), route or self._route
        )
        self._send(reply)
        return reply

    async def download(self, match: str, room: str | None = None) -> Replay:
        """Download a replay in chunks. If a running match grows meanwhile, start again."""
        data, size = b"", None
        while size is None or len(data) < size:
            request = requests.Download.checked(match=match, offset=len(data), room=room)
            chunk = expect(Chunk, await self.ask(request))
            if chunk.size > MAX_BYTES or (not chunk.data and chunk.size == size):
                raise PlayhallError(
                    "bad_replay", gettext("The server sent a replay of the wrong size.")
                )
            data, size = (
                (data + chunk.data, chunk.size) if size in (None, chunk.size) else (b"", None)
            )
        return Replay.from_bytes(data)

    def answer(self, message: Answer | Error) -> None:
        if is_rate_limited(message) and message.id in self._waiting:
            self._send(self._waiting[message.id])
        elif reply := self._waiting.pop(message.id, None):
            reply.resolve(refusal(message) if isinstance(message, Error) else message)

    def any_sent_on(self, connection: Connection) -> bool:
        return any(reply.sent_on is connection for reply in self._waiting.values())

    def connection_dropped(self, connection: Connection) -> None:
        """Fail the requests that were sent on this connection and are not safe to resend.

        The server may or may not have handled them. The others wait for `resend`.
        """
        for reply in [reply for reply in self._waiting.values() if reply.sent_on is connection]:
            reply.sent_on = None
            if not isinstance(reply.request, requests.SAFE_TO_RESEND):
                del self._waiting[reply.request.id]
                reply.resolve(
                    Unreachable(
                        ErrorCode.LINK_DROPPED,
                        gettext("The link dropped before the server answered."),
                    )
                )

    def resend(self) -> None:
        """Send the requests that are waiting for a connection."""
        for reply in self._waiting.values():
            if not reply.sent_on:
                self._send(reply)

    def fail(self, error: PlayhallError) -> None:
        """Fail every pending request, and every later one, with this error."""
        self.failure = error
        while self._waiting:
            self._waiting.popitem()[1].resolve(error)

    def _send(self, reply: Reply) -> None:
        reply.sent_on = reply.route(reply.request)
        if reply.sent_on:
            reply.sent_on.send(reply.data)


def expect(kind: type[AnswerT], answer: Answer) -> AnswerT:
    """Return the answer, or raise `Invalid` if the server sent one of another kind."""
    if isinstance(answer, kind):
        return answer
    reason = f"`{answer.type}` does not answer that request."
    raise Invalid(
        ErrorCode.MALFORMED, gettext("The server sent a bad message: {reason}", reason=reason)
    )


def to_plain(argument: object) -> object:
    """Convert a mapping to a dict, and any other collection to a list.

    Anything else is returned unchanged, for the request's validation to report.
    """
    if isinstance(argument, Mapping):
        return dict(argument)
    return (
        list(argument)
        if isinstance(argument, Iterable) and not isinstance(argument, str)
        else argument
    )


def _encode_checked(request: requests.Request) -> bytes:
    """Encode a request. Raise `Invalid` for one that would make the server disconnect us."""
    try:
        data = encode(request)
    except (TypeError, ValueError, OverflowError):
        raise Invalid(
            "not_plain", "Only text, 64-bit numbers, booleans, lists and dicts can be sent."
        ) from None
    if len(data) - PREFIX_BYTES > MAX_REQUEST_BYTES:
        raise Invalid(
            ErrorCode.TOO_LARGE,
            gettext("A message has at most {most} KiB.", most=MAX_REQUEST_BYTES // 1024),
        )
    return data
