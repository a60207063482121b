"""Keeps one greeted connection to a hall alive: heartbeats, and redialling when it drops."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import trio

from playhall.errors import Invalid, Refused, Unreachable
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import HANDSHAKE_SECONDS, MAX_MESSAGE_BYTES, QUIET_PING_SECONDS
from playhall.protocol.messages import Answer, Done, Error, Message, Welcome, parse_message
from playhall.protocol.requests import Hello, Ping
from playhall.remote.dial import Dial
from playhall.remote.outbox import Outbox

PING_SECONDS = 4.0
UNANSWERED_SECONDS = 8.0
"""How long after a ping the link may stay silent before it counts as dead."""
FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 5.0
_PING = Ping(id="ping")
_PASSING = ("silent", "shutdown", "storage", "too_many_connections", "too_many_guesses")
"""The reasons for being hung up on that redialling mends."""
_STREAM_ERRORS = (trio.BrokenResourceError, trio.ClosedResourceError)


@dataclass(frozen=True)
class Status:
    """The link went down, or came back."""

    online: bool
    stopped: bool = False
    """Whether the server said that it was shutting down."""


def too_fast(answer: Answer | Error) -> bool:
    """Whether the request was not looked at, and should be sent again."""
    return isinstance(answer, Error) and answer.code == "rate_limited"


class Link:
    """Call `open`, then `run` for as long as the link is wanted, then `aclose`."""

    def __init__(
        self, dial: Dial, hello: Hello, deliver: Callable[[Message | Status], None]
    ) -> None:
        self._dial = dial
        self._hello = hello
        self._deliver = deliver
        self._stream: trio.abc.Stream | None = None
        self._decoder = Decoder(MAX_MESSAGE_BYTES)
        self._outbox: Outbox | None = None
        self._pinged_at = self._heard_at = 0.0
        self._stopped = False
        self._busy = False
        """Whether more than answers to pings has come lately, which makes most pings needless."""
        self.online = False

    def send(self, data: bytes) -> None:
        """Queue a framed request. While the link is down it is dropped."""
        if self.online and self._outbox:
            self._outbox.put(data)

    async def open(self) -> None:
        """Dial and say hello. Raises `Unreachable`, `Untrusted` or `Refused`."""
        self._stream = stream = await self._dial()
        self._decoder = Decoder(MAX_MESSAGE_BYTES)
        try:
            welcome = await self._greet(stream)
        except BaseException:
            await self.aclose()
            raise
        self._hello = self._hello.model_copy(update={"token": welcome.token})
        self._outbox, self.online = Outbox(max(welcome.messages_per_second, 1)), True
        self._deliver(welcome)

    async def run(self, patience: float) -> None:
        """Carry messages both ways. Raises once the link has been down for `patience` seconds,
        or when the server turns the client away."""
        while True:
            assert self._stream and self._outbox
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write, self._stream, self._outbox, nursery.cancel_scope)
                nursery.start_soon(self._beat, nursery.cancel_scope)
                await self._read(self._stream, self._outbox)
                nursery.cancel_scope.cancel()
            await self.aclose()
            self._deliver(Status(online=False, stopped=self._stopped))
            self._stopped = False
            await self._reopen(patience)
            self._deliver(Status(online=True))

    async def aclose(self) -> None:
        self.online = False
        if self._stream:
            await trio.aclose_forcefully(self._stream)

    async def _greet(self, stream: trio.abc.Stream) -> Welcome:
        try:
            with trio.fail_after(HANDSHAKE_SECONDS):
                await stream.send_all(encode(self._hello))
                while data := await stream.receive_some():
                    for message in self._parse(data):
                        if isinstance(message, Error):
                            raise Refused(message.code, message.message)
                        if isinstance(message, Welcome):
                            return message
        except (*_STREAM_ERRORS, trio.TooSlowError, Invalid):
            pass
        raise Unreachable(
            "no_welcome", "What answered is not a Playhall server, or it hung up. Check the port."
        )

    async def _reopen(self, patience: float) -> None:
        give_up_at = trio.current_time() + patience
        wait = FIRST_RETRY_SECONDS
        while True:
            # Jitter keeps a restarted server from meeting all its clients at once.
            await trio.sleep(wait * random.uniform(0.5, 1.0))
            try:
                return await self.open()
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.code not in _PASSING:
                    raise
                if trio.current_time() >= give_up_at:
                    raise Unreachable("link_lost", f"The link was lost. {error}") from None
            wait = min(2 * wait, LONGEST_RETRY_SECONDS)

    async def _read(self, stream: trio.abc.Stream, outbox: Outbox) -> None:
        data: bytes | bytearray = b""  # Messages may have come in behind the welcome.
        while True:
            for message in self._parse(data):
                if isinstance(message, Answer | Error) and message.id is not None:
                    outbox.answered(too_fast=too_fast(message))
                if isinstance(message, Done) and message.id == _PING.id:
                    continue
                if isinstance(message, Error) and message.id is None:
                    self._hear_parting(message)
                else:
                    self._busy = True
                    self._deliver(message)
            try:
                data = await stream.receive_some()
            except _STREAM_ERRORS:
                return
            if not data:
                return
            self._heard_at = trio.current_time()

    def _hear_parting(self, error: Error) -> None:
        """An error that answers no request says why the server is about to hang up."""
        self._stopped = error.code == "shutdown"
        if error.code not in _PASSING:
            raise Refused(error.code, error.message)

    async def _write(
        self, stream: trio.abc.Stream, outbox: Outbox, connection: trio.CancelScope
    ) -> None:
        try:
            while True:
                await stream.send_all(await outbox.take())
        except _STREAM_ERRORS:
            connection.cancel()

    async def _beat(self, connection: trio.CancelScope) -> None:
        # Silence is counted in waits, not by the clock, so that a program that was suspended
        # or busy does not blame the server for it.
        silent_for, unpinged_for, busy = 0.0, 0.0, False
        while silent_for < UNANSWERED_SECONDS:
            self._busy = False
            if not busy or unpinged_for >= QUIET_PING_SECONDS:
                self._pinged_at, unpinged_for = trio.current_time(), 0.0
                self.send(encode(_PING))
            await trio.sleep(PING_SECONDS)
            busy, unpinged_for = self._busy, unpinged_for + PING_SECONDS
            silent_for = 0.0 if self._heard_at >= self._pinged_at else silent_for + PING_SECONDS
        connection.cancel()

    def _parse(self, data: bytes | bytearray) -> Iterator[Message]:
        for value in self._decoder.feed(data):
            if message := parse_message(value):
                yield message
