"""Pairs requests with their answers, across a dropped link."""

import itertools
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any

import trio

from playhall.errors import ErrorCode, Invalid, PlayhallError, Unreachable
from playhall.protocol import requests
from playhall.protocol.framing import PREFIX_BYTES, encode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.protocol.messages import Answer, Chunk, Done, Error
from playhall.remote.connection import Connection, refusal, too_fast
from playhall.replay import MAX_BYTES, Replay

Route = Callable[[requests.Request], Connection | None]
"""Gives the link that a request must take, or `None` while that is down."""


class Reply:
    """An answer on its way. Awaiting it gives the answer, or raises `Refused`."""

    def __init__(self, request: requests.Request, data: bytes, route: Route) -> None:
        self.request = request
        self.data = data
        self.route = route
        self.sent_by: Connection | None = None
        self._outcome: Answer | PlayhallError | None = None
        self._settled = trio.Event()
        self.on_refusal: Callable[[PlayhallError], None] | None = None
        self.on_done: Callable[[Done], None] | None = None

    def settle(self, outcome: Answer | PlayhallError) -> None:
        self._outcome = outcome
        self._settled.set()
        if self.on_refusal and isinstance(outcome, PlayhallError):
            self.on_refusal(outcome)
        elif self.on_done and isinstance(outcome, Done):
            self.on_done(outcome)

    async def _wait(self) -> Answer:
        await self._settled.wait()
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
        """Why nothing more can be asked."""

    def ask(self, request: requests.Request, route: Route | None = None) -> Reply:
        """Send now, or as soon as the link is back."""
        if self.failure:
            raise self.failure
        request = request.model_copy(update={"id": next(self._ids)})
        self._waiting[request.id] = reply = Reply(request, _frame(request), route or self._route)
        self._send(reply)
        return reply

    async def download(self, match: str) -> Replay:
        """A running match may grow between two chunks, and is then asked for again."""
        data, size = b"", None
        while size is None or len(data) < size:
            chunk = await self.ask(requests.Download.checked(match=match, offset=len(data)))
            assert isinstance(chunk, Chunk)
            if chunk.size > MAX_BYTES or (not chunk.data and chunk.size == size):
                raise PlayhallError("bad_replay", "The server sent a replay of the wrong size.")
            data, size = (
                (data + chunk.data, chunk.size) if size in (None, chunk.size) else (b"", None)
            )
        return Replay.from_bytes(data)

    def answer(self, message: Answer | Error) -> None:
        if too_fast(message) and message.id in self._waiting:
            self._send(self._waiting[message.id])
        elif reply := self._waiting.pop(message.id, None):
            reply.settle(refusal(message) if isinstance(message, Error) else message)

    def awaited_on(self, link: Connection) -> bool:
        return any(reply.sent_by is link for reply in self._waiting.values())

    def link_dropped(self, link: Connection) -> None:
        """Give up on requests that may or may not have been carried out, and cannot be repeated."""
        for reply in [reply for reply in self._waiting.values() if reply.sent_by is link]:
            reply.sent_by = None
            if not isinstance(reply.request, requests.SAFE_TO_RESEND):
                del self._waiting[reply.request.id]
                reply.settle(
                    Unreachable(
                        ErrorCode.LINK_DROPPED, "The link dropped before the server answered."
                    )
                )

    def resend(self) -> None:
        for reply in self._waiting.values():
            if not reply.sent_by:
                self._send(reply)

    def fail(self, error: PlayhallError) -> None:
        self.failure = error
        while self._waiting:
            self._waiting.popitem()[1].settle(error)

    def _send(self, reply: Reply) -> None:
        reply.sent_by = reply.route(reply.request)
        if reply.sent_by:
            reply.sent_by.send(reply.data)


def plain(argument: object) -> object:
    """A mapping as a dict, and a collection as a list. The request says what is wrong with any
    other argument."""
    if isinstance(argument, Mapping):
        return dict(argument)
    return (
        list(argument)
        if isinstance(argument, Iterable) and not isinstance(argument, str)
        else argument
    )


def _frame(request: requests.Request) -> bytes:
    """Refuse here what would cost the connection if the server saw it."""
    try:
        data = encode(request)
    except (TypeError, ValueError, OverflowError):
        raise Invalid(
            "not_plain", "Only text, 64-bit numbers, booleans, lists and dicts can be sent."
        ) from None
    if len(data) - PREFIX_BYTES > MAX_REQUEST_BYTES:
        raise Invalid(
            ErrorCode.TOO_LARGE, f"A message has at most {MAX_REQUEST_BYTES // 1024} KiB."
        )
    return data
