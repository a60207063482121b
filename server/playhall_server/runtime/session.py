"""Serves one connection, from its hello to its end.

A small message that belongs to play is carried out at once. Any other waits in the normal
throttle. Whatever comes in bulk, or from a connection that has lately sent too fast, waits in the
slower bulk throttle. Queries wait in a queue of their own, and hold up nothing behind them.
"""

import math
from typing import NamedTuple

import trio

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.framing import Decoder, decode
from playhall.protocol.limits import MAX_REQUEST_BYTES
from playhall.protocol.messages import Error, RequestId
from playhall.protocol.parsing import parse_request, request_id
from playhall.protocol.requests import AnyRequest
from playhall.protocol.token_bucket import TokenBucket
from playhall_server.effects.outbox import Client
from playhall_server.hall.addresses import PublicAddresses
from playhall_server.net.connection import Connection
from playhall_server.net.proxies import refuse_header
from playhall_server.net.throttle import Throttle
from playhall_server.runtime.handlers import HANDLERS, URGENT_COMMANDS, Call, HallRequest, Services
from playhall_server.runtime.storage.query_queue import QueryQueue

BULK_BYTES = 2048
"""More unread data than this counts as bulk. A player's quickest clicks come to less."""
QUERY_BYTES = 256
"""A larger query is not queued. No real one is so large, and a queue of them would take memory."""
FLOODING_SECONDS = 10.0
"""A connection that has passed its rate limit stays in the bulk throttle for this long."""
HARMLESS = (ErrorCode.UNKNOWN_TYPE, ErrorCode.BAD_FIELD, ErrorCode.RATE_LIMITED)
"""After these, the connection goes on. A newer client may try a request that this server lacks."""


class SessionContext(NamedTuple):
    """What all sessions share."""

    services: Services
    addresses: PublicAddresses
    normal: Throttle
    bulk: Throttle


class Session:
    _queries: QueryQueue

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
            async with trio.open_nursery() as nursery:
                self._queries = QueryQueue(self._connection, nursery)
                try:
                    await self._read_all()
                    error = None
                except Refused as refusal:
                    error = self._hall.refusal(self._request_id, refusal)
                nursery.cancel_scope.cancel()
            return error
        finally:
            if self._client:
                self._context.services.store_reader.forget(self._client)
                self._hall.disconnect(self._client, trio.current_time())

    async def _read_all(self) -> None:
        """Serve requests until the client hangs up. Raises `Refused` to end the connection."""
        while data := await self._connection.read(self._serve_at_once):
            if not (self._client or self._decoder.buffered):
                refuse_header(data, self._connection.ip)
            await self._receive(data)

    def _serve_at_once(self, data: bytes) -> bool:
        """Serve data that is just one valid request of play, and return whether it was.

        Nearly all data is, and is served without waking this session's task.
        """
        now = trio.current_time()
        if not self._client or self._decoder.buffered or len(data) > BULK_BYTES:
            return False
        if now < self._flooding_until or self._rate.left(now) < 1:
            return False
        try:
            request = parse_request(decode(data))
        except Refused:
            return False
        if (command := URGENT_COMMANDS.get(type(request))) is None:
            return False
        self._rate.spend(now)
        self._connection.silence.heard(now)
        self._hall.handle(command, self._client, request, now)
        return True

    async def _receive(self, data: bytes) -> None:
        """Serve each complete request."""
        decoder, context, silence = self._decoder, self._context, self._connection.silence
        decoder.add(data)
        bulk = decoder.buffered > BULK_BYTES
        while decoder.ready:
            now, buffered = trio.current_time(), decoder.buffered
            if bulk or now < self._flooding_until:
                with silence.paused():
                    async with context.bulk:
                        request = self._parse_next(trio.current_time())
                    if request:
                        await self._serve(request, buffered - decoder.buffered, context.bulk)
                now = trio.current_time()
            elif request := self._parse_next(now):
                if self._client and (command := URGENT_COMMANDS.get(type(request))):
                    self._hall.handle(command, self._client, request, now)
                else:
                    with silence.paused():
                        await self._serve(request, buffered - decoder.buffered, context.normal)
                    now = trio.current_time()
            self._request_id = None
            silence.heard(now)

    def _parse_next(self, now: float) -> AnyRequest | None:
        """Return the next request, or `None` if it was refused and the connection can go on."""
        value = self._decoder.take()
        self._request_id = request_id(value)
        try:
            if self._client:
                self._check_rate(now)
            return parse_request(value, greeted=self._client is not None)
        except Refused as refusal:
            if self._client is None or refusal.code not in HARMLESS:
                raise
            self._hall.send(self._client, self._hall.refusal(self._request_id, refusal))
            return None

    def _check_rate(self, now: float) -> None:
        rate = self._rate
        if rate.left(now) < 1:
            self._flooding_until = now + FLOODING_SECONDS
            raise Refused(
                ErrorCode.RATE_LIMITED,
                gettext(
                    "The rate is limited to {rate} messages a second, in bursts of {burst}. Send "
                    "that again in a moment.",
                    rate=f"{rate.per_second:g}",
                    burst=f"{rate.burst:g}",
                ),
            )
        rate.spend(now)

    async def _serve(self, request: AnyRequest, size: int, throttle: Throttle) -> None:
        if (client := self._client) is None:
            await self._connect(request, throttle)
            return
        handler = HANDLERS[type(request)]
        call = Call(self._context.services, client, request, throttle)
        if isinstance(handler, HallRequest):
            try:
                await handler(call)
            except Refused as refusal:
                self._hall.refuse(client, request, refusal)
            self._connection.low_priority = self._hall.only_watches(client)
        elif request.id is None or size > QUERY_BYTES or self._queries.full:
            # Only its place in the order identifies an answer with no id.
            await self._queries.answer(handler, call)
        else:
            self._queries.add(handler, call)

    async def _connect(self, hello: AnyRequest, throttle: Throttle) -> None:
        if not isinstance(hello, requests.Hello):
            raise Refused(ErrorCode.MALFORMED, "The first message must be a hello.")
        cluster, connection = self._context.services.cluster, self._connection
        await cluster.sync()  # The hall must know the latest bans, and the names that are taken.
        addresses = self._context.addresses.told_to(connection.ip)
        arrival = await self._context.services.players.identify(hello)
        async with throttle:
            now = trio.current_time()
            self._client = self._hall.connect(connection, hello, now, addresses, arrival)
        cluster.sync_soon()
