"""One greeted connection to one server, from its hello until it drops."""

from collections.abc import Callable, Iterator
from typing import Self

import trio

from playhall.errors import ErrorCode, Invalid, Redirect, Refused, Unreachable
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import HANDSHAKE_SECONDS, MAX_MESSAGE_BYTES, QUIET_PING_SECONDS
from playhall.protocol.messages import Answer, Done, Error, Message, Welcome, parse_message
from playhall.protocol.requests import Hello, Ping
from playhall.remote.dial import Dial
from playhall.remote.send_queue import SendQueue

SLOW_PING = 4, 8
"""The seconds of silence after which it pings, and how many more before it counts as dead."""
FAST_PING = 2, 3
"""The same, where another node could take over."""
RETRYABLE = (
    ErrorCode.SILENT,
    ErrorCode.SHUTDOWN,
    ErrorCode.ELSEWHERE,
    ErrorCode.STORAGE,
    ErrorCode.TOO_MANY_CONNECTIONS,
    ErrorCode.TOO_MANY_GUESSES,
)
"""The reasons for being hung up on that redialling mends."""
_PING = Ping(id="ping")
_STREAM_ERRORS = (trio.BrokenResourceError, trio.ClosedResourceError)


def too_fast(answer: Answer | Error) -> bool:
    """Whether the request was not looked at, and should be sent again."""
    return isinstance(answer, Error) and answer.code == ErrorCode.RATE_LIMITED


def refusal(error: Error) -> Refused:
    if error.code == ErrorCode.ELSEWHERE:
        return Redirect(error.node, error.message)
    return Refused(error.code, error.message)


class Connection:
    """Made by `open`. Call `run`, or else `aclose`."""

    welcome: Welcome
    _outbox: SendQueue

    def __init__(self, stream: trio.abc.Stream, node: str | None) -> None:
        self.node = node
        """What was dialled."""
        self.up = True
        self.parting: Error | None = None
        """Why the server hung up, if it said."""
        self._stream = stream
        self._decoder = Decoder(MAX_MESSAGE_BYTES)
        self._scope = trio.CancelScope()
        self._silent_for = 0

    @classmethod
    async def open(cls, dial: Dial, hello: Hello, node: str | None) -> Self:
        """Dial and say hello. Raises `Unreachable`, `Untrusted` or `Refused`."""
        link = cls(await dial(), node)
        try:
            link.welcome = await link._greet(hello)
        except BaseException:
            await link.aclose()
            raise
        link._outbox = SendQueue(max(link.welcome.messages_per_second, 1))
        return link

    def send(self, data: bytes) -> None:
        """Queue a framed request."""
        self._outbox.put(data)

    async def run(self, deliver: Callable[[Message], None], brisk: Callable[[], bool]) -> None:
        """Carry messages both ways until it drops. Raises if the server turns the client away."""
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._write)
                    nursery.start_soon(self._beat, brisk)
                    await self._read(deliver)
                    self.drop()
        finally:
            await self.aclose()

    def drop(self) -> None:
        self.up = False
        self._scope.cancel()

    async def aclose(self) -> None:
        self.drop()
        await trio.aclose_forcefully(self._stream)

    async def _greet(self, hello: Hello) -> Welcome:
        try:
            with trio.fail_after(HANDSHAKE_SECONDS):
                await self._stream.send_all(encode(hello))
                while data := await self._stream.receive_some():
                    for message in self._parse(data):
                        if isinstance(message, Error):
                            raise refusal(message)
                        if isinstance(message, Welcome):
                            return message
        except (*_STREAM_ERRORS, trio.TooSlowError, Invalid):
            pass
        raise Unreachable(
            "no_welcome", "What answered is not a Playhall server, or it hung up. Check the port."
        )

    async def _read(self, deliver: Callable[[Message], None]) -> None:
        data: bytes | bytearray = b""  # Messages may have come in behind the welcome.
        while True:
            for message in self._parse(data):
                if isinstance(message, Answer | Error) and message.id is not None:
                    self._outbox.answered(too_fast=too_fast(message))
                if isinstance(message, Error) and message.id is None:
                    self._hear_parting(message)
                elif not (isinstance(message, Done) and message.id == _PING.id):
                    deliver(message)
            try:
                data = await self._stream.receive_some()
            except _STREAM_ERRORS:
                return
            if not data:
                return
            self._silent_for = 0

    def _hear_parting(self, error: Error) -> None:
        """An error that answers no request says why the server is about to hang up."""
        self.parting = error
        if error.code not in RETRYABLE:
            raise refusal(error)

    async def _write(self) -> None:
        try:
            while True:
                await self._stream.send_all(await self._outbox.take())
        except _STREAM_ERRORS:
            self.drop()

    async def _beat(self, brisk: Callable[[], bool]) -> None:
        # Silence is counted in waits, not by the clock, so that a program that was suspended
        # or busy does not blame the server for it.
        unpinged_for = 0
        while True:
            await trio.sleep(1)
            self._silent_for, unpinged_for = self._silent_for + 1, unpinged_for + 1
            ping_after, wait = FAST_PING if brisk() else SLOW_PING
            if self._silent_for > unpinged_for:  # Nothing has come since the last ping.
                if unpinged_for >= wait:
                    return self.drop()
            elif self._silent_for >= ping_after or unpinged_for >= QUIET_PING_SECONDS:
                unpinged_for = 0
                self.send(encode(_PING))

    def _parse(self, data: bytes | bytearray) -> Iterator[Message]:
        for value in self._decoder.feed(data):
            if message := parse_message(value):
                yield message
