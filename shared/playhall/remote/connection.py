"""One connection to one server: its handshake, its read and write loops, and its keepalive."""

from collections.abc import Callable, Iterator
from typing import Self

import trio

from playhall.errors import ErrorCode, Invalid, Redirect, Refused, Unreachable
from playhall.i18n import gettext
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import HANDSHAKE_SECONDS, MAX_MESSAGE_BYTES, QUIET_PING_SECONDS
from playhall.protocol.messages import Answer, Done, Error, Message, Welcome, parse_message
from playhall.protocol.requests import Hello, Ping
from playhall.remote.dial import Dial
from playhall.remote.send_queue import SendQueue

SLOW_PING = 4, 8
"""The seconds of silence before a ping is sent, and the further seconds before the connection is
dropped.
"""
FAST_PING = 2, 3
"""The shorter timeouts that are used when another node could take over a room."""
RETRYABLE = (
    ErrorCode.SILENT,
    ErrorCode.SHUTDOWN,
    ErrorCode.ELSEWHERE,
    ErrorCode.STORAGE,
    ErrorCode.TOO_MANY_CONNECTIONS,
    ErrorCode.TOO_MANY_GUESSES,
)
"""The reasons for a disconnection after which reconnecting may succeed."""
_PING = Ping(id="ping")
_STREAM_ERRORS = (trio.BrokenResourceError, trio.ClosedResourceError)


def is_rate_limited(answer: Answer | Error) -> bool:
    """Return whether the rate limit rejected the request, so that it should be sent again."""
    return isinstance(answer, Error) and answer.code == ErrorCode.RATE_LIMITED


def refusal(error: Error) -> Refused:
    """Return the exception for an error message from the server."""
    if error.code == ErrorCode.ELSEWHERE:
        return Redirect(error.node, error.translatable)
    return Refused(error.code, error.translatable)


class Connection:
    """A connection that has been welcomed. Create it with `open`, then call `run` or `aclose`."""

    welcome: Welcome
    _send_queue: SendQueue

    def __init__(self, stream: trio.abc.Stream, node: str | None) -> None:
        self.node = node
        """The `host:port` that was dialled, or `None` for a custom `Dial`."""
        self.up = True
        self.close_reason: Error | None = None
        """The error that the server sent before it closed the connection, if any."""
        self._stream = stream
        self._decoder = Decoder(MAX_MESSAGE_BYTES)
        self._scope = trio.CancelScope()
        self._silent_seconds = 0

    @classmethod
    async def open(cls, dial: Dial, hello: Hello, node: str | None) -> Self:
        """Connect and send the hello. Raises `Unreachable`, `Untrusted` or `Refused`."""
        connection = cls(await dial(), node)
        try:
            connection.welcome = await connection._handshake(hello)
        except BaseException:
            await connection.aclose()
            raise
        connection._send_queue = SendQueue(max(connection.welcome.messages_per_second, 1))
        return connection

    def send(self, data: bytes) -> None:
        """Queue a framed request."""
        self._send_queue.put(data)

    async def run(
        self, deliver: Callable[[Message], None], can_fail_over: Callable[[], bool]
    ) -> None:
        """Send and receive until the connection drops, and then close it.

        `can_fail_over` says whether to use `FAST_PING`. Raises `Refused` if the server disconnects
        the client for a reason that is not retryable.
        """
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._write)
                    nursery.start_soon(self._keep_alive, can_fail_over)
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

    async def _handshake(self, hello: Hello) -> Welcome:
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
            "no_welcome",
            gettext("What answered is not a Playhall server, or it hung up. Check the port."),
        )

    async def _read(self, deliver: Callable[[Message], None]) -> None:
        data: bytes | bytearray = b""  # The decoder may hold messages that followed the welcome.
        while True:
            for message in self._parse(data):
                if isinstance(message, Answer | Error) and message.id is not None:
                    self._send_queue.answered(rate_limited=is_rate_limited(message))
                if isinstance(message, Error) and message.id is None:
                    self._on_close_reason(message)
                elif not (isinstance(message, Done) and message.id == _PING.id):
                    deliver(message)
            try:
                data = await self._stream.receive_some()
            except _STREAM_ERRORS:
                return
            if not data:
                return
            self._silent_seconds = 0

    def _on_close_reason(self, error: Error) -> None:
        """Handle an error with no `id`, which says why the server is about to disconnect."""
        self.close_reason = error
        if error.code not in RETRYABLE:
            raise refusal(error)

    async def _write(self) -> None:
        try:
            while True:
                await self._stream.send_all(await self._send_queue.take())
        except _STREAM_ERRORS:
            self.drop()

    async def _keep_alive(self, can_fail_over: Callable[[], bool]) -> None:
        # Silence is counted in one-second sleeps, not read from the clock, so that time in which
        # this program was suspended or busy does not count against the server.
        since_ping = 0
        while True:
            await trio.sleep(1)
            self._silent_seconds, since_ping = self._silent_seconds + 1, since_ping + 1
            ping_after, wait = FAST_PING if can_fail_over() else SLOW_PING
            if self._silent_seconds > since_ping:  # Nothing has come since the last ping.
                if since_ping >= wait:
                    return self.drop()
            elif self._silent_seconds >= ping_after or since_ping >= QUIET_PING_SECONDS:
                since_ping = 0
                self.send(encode(_PING))

    def _parse(self, data: bytes | bytearray) -> Iterator[Message]:
        for value in self._decoder.feed(data):
            if message := parse_message(value):
                yield message
