"""Serves one connection, from its hello to its end.

A small message that belongs to play is carried out at once. Any other waits in the normal
throttle. Whatever comes in bulk, or from a connection that has lately sent too fast, waits in the
slower bulk throttle.
"""

import math
from typing import NamedTuple

import trio

from playhall.errors import ErrorCode, Refused
from playhall.protocol import requests
from playhall.protocol.framing import Decoder
from playhall.protocol.limits import HANDSHAKE_SECONDS, MAX_REQUEST_BYTES, SILENCE_SECONDS
from playhall.protocol.messages import Error, RequestId
from playhall.protocol.requests import AnyRequest, parse_request, request_id
from playhall.protocol.token_bucket import TokenBucket
from playhall_server.effects.outbox import Client
from playhall_server.hall.addresses import PublicAddresses
from playhall_server.net.connection import Connection
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.handlers import HANDLERS, Call, HallRequest, Services

BULK_BYTES = 2048
"""More unread data than this counts as bulk. A player's quickest clicks come to less."""
FLOODING_SECONDS = 10.0
"""A connection that has passed its rate limit stays in the bulk throttle for this long."""


class SessionContext(NamedTuple):
    """What all sessions share."""

    services: Services
    addresses: PublicAddresses
    normal: Throttle
    bulk: Throttle


class Session:
    def __init__(self, context: SessionContext, connection: Connection) -> None:
        self._context, self._hall, self._connection = context, context.services.hall, connection
        self._decoder = Decoder(MAX_REQUEST_BYTES)
        self._rate = TokenBucket(self._hall.settings.messages_per_second, trio.current_time())
        self._flooding_until = -math.inf
        self._client: Client | None = None
        self._request_id: RequestId = None
        """The id of the request that is being served."""

    async def run(self) -> Error | None:
        """Return why the server ends the connection, or `None` if the client ended it."""
        try:
            with trio.move_on_after(HANDSHAKE_SECONDS) as scope:
                while data := await self._connection.read():
                    await self._receive(data, scope)
                return None
            seconds = SILENCE_SECONDS if self._client else HANDSHAKE_SECONDS
            silence = Refused(ErrorCode.SILENT, f"Nothing came from you for {seconds:.0f} s.")
            return self._hall.refusal(None, silence)
        except Refused as refusal:
            return self._hall.refusal(self._request_id, refusal)
        finally:
            if self._client:
                self._context.services.store_reader.forget(self._client)
                self._hall.disconnect(self._client, trio.current_time())

    async def _receive(self, data: bytes, scope: trio.CancelScope) -> None:
        """Serve each complete request. A `Refused` that escapes from here ends the connection."""
        decoder, context = self._decoder, self._context
        decoder.add(data)
        bulk = decoder.buffered > BULK_BYTES
        while decoder.ready:
            now = trio.current_time()
            if bulk or now < self._flooding_until:
                async with context.bulk:
                    request = self._parse_next(trio.current_time())
                if request:
                    await self._serve(request, context.bulk)
            elif request := self._parse_next(now):
                handler = HANDLERS[type(request)]
                if self._client and isinstance(handler, HallRequest) and handler.urgent:
                    self._hall.handle(handler.command, self._client, request, now)
                else:
                    await self._serve(request, context.normal)
            self._request_id, now = None, trio.current_time()
            # Moving a deadline takes time, so it is only moved by a second or more.
            if scope.deadline < now + SILENCE_SECONDS - 1:
                scope.deadline = now + SILENCE_SECONDS

    def _parse_next(self, now: float) -> AnyRequest | None:
        """Return the next request, or `None` if it was refused and the connection can go on."""
        value = self._decoder.take()
        self._request_id = request_id(value)
        try:
            if self._client:
                self._check_rate(now)
            return parse_request(value)
        except Refused as refusal:
            # A newer client may try a request that this server lacks, and carry on without it.
            harmless = refusal.code in (ErrorCode.UNKNOWN_TYPE, ErrorCode.RATE_LIMITED)
            if self._client is None or not harmless:
                raise
            self._hall.send(self._client, self._hall.refusal(self._request_id, refusal))
            return None

    def _check_rate(self, now: float) -> None:
        rate = self._rate
        if rate.left(now) < 1:
            self._flooding_until = now + FLOODING_SECONDS
            raise Refused(
                ErrorCode.RATE_LIMITED,
                f"The rate is limited to {rate.per_second:g} messages a second, in bursts "
                f"of {rate.burst:g}. Send that again in a moment.",
            )
        rate.spend(now)

    async def _serve(self, request: AnyRequest, throttle: Throttle) -> None:
        if (client := self._client) is None:
            await self._connect(request, throttle)
            return
        try:
            await HANDLERS[type(request)](Call(self._context.services, client, request, throttle))
        except Refused as refusal:
            self._hall.refuse(client, request, refusal)
        self._connection.low_priority = self._hall.only_watches(client)

    async def _connect(self, hello: AnyRequest, throttle: Throttle) -> None:
        if not isinstance(hello, requests.Hello):
            raise Refused(ErrorCode.MALFORMED, "The first message must be a hello.")
        cluster, connection = self._context.services.cluster, self._connection
        await cluster.sync()  # The hall must know the latest bans, and the names that are taken.
        addresses = self._context.addresses.told_to(connection.ip)
        async with throttle:
            self._client = self._hall.connect(connection, hello, trio.current_time(), addresses)
        cluster.sync_soon()
