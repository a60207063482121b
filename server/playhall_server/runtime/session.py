"""One connection, from its hello to its end.

A small message that belongs to a match is carried out at once. Anything else takes its turn in
the lane for chores; and whatever comes in bulk, or from a connection that has lately sent too
fast, in the slower lane for floods.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

import trio

from playhall.errors import ErrorCode, Refused
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall.protocol.framing import Decoder
from playhall.protocol.limits import HANDSHAKE_SECONDS, MAX_REQUEST_BYTES, SILENCE_SECONDS
from playhall.protocol.messages import Done, Error
from playhall.protocol.rate_limit import TokenBucket
from playhall.protocol.requests import AnyRequest, parse_request, request_id
from playhall_server.effects.outbox import Client
from playhall_server.hall.hall import Hall
from playhall_server.net.connection import Connection
from playhall_server.net.throttle import Throttle
from playhall_server.passwords import PasswordHash
from playhall_server.runtime.cluster_link import NoCluster
from playhall_server.runtime.store_reader import StoreReader

BULK_BYTES = 2048
"""More than a player's quickest clicks come to."""
SUSPECT_SECONDS = 10.0
URGENT = {requests.Act, requests.Ping, requests.Commit, requests.Reveal, requests.Resign}


class SessionContext:
    """What all conversations share."""

    def __init__(
        self,
        hall: Hall,
        store_reader: StoreReader,
        neighbours: NoCluster,
        flush: Callable[[], None],
        *,
        threads: bool,
    ) -> None:
        self.hall, self.store_reader, self.neighbours, self.flush = (
            hall,
            store_reader,
            neighbours,
            flush,
        )
        self.chores, self.floods = Throttle(0.5), Throttle(0.15)
        self._hashing = trio.CapacityLimiter(1) if threads else None
        self._queues = WeakValueDictionary[str | None, trio.Lock]()

    async def hash(
        self, client: Client, password: str, like: PasswordHash | None = None
    ) -> PasswordHash:
        """One at a time, with addresses taking turns."""
        if self._hashing is None:
            return PasswordHash.of(password, like)
        async with self._queues.setdefault(client.origin, trio.Lock()):
            return await trio.to_thread.run_sync(
                PasswordHash.of, password, like, limiter=self._hashing
            )


class Session:
    def __init__(self, floor: SessionContext, connection: Connection) -> None:
        self._floor, self._hall, self._connection = floor, floor.hall, connection
        self._decoder = Decoder(MAX_REQUEST_BYTES)
        self._allowance = TokenBucket(floor.hall.settings.messages_per_second, trio.current_time())
        self._suspect_until = -math.inf
        self._peer: Client | None = None
        self._asked: int | str | None = None
        """The id of the request in hand."""

    async def run(self) -> Error | None:
        """Returns why the server is hanging up, or `None` if the client did."""
        try:
            with trio.move_on_after(HANDSHAKE_SECONDS) as patience:
                while data := await self._connection.read():
                    await self._hear(data, patience)
                    self._floor.flush()
                return None
            seconds = SILENCE_SECONDS if self._peer else HANDSHAKE_SECONDS
            silence = Refused(ErrorCode.SILENT, f"Nothing came from you for {seconds:.0f} s.")
            return self._hall.refusal(None, silence)
        except Refused as refusal:
            return self._hall.refusal(self._asked, refusal)
        finally:
            if self._peer:
                self._hall.part(self._peer, trio.current_time())
            self._floor.flush()

    async def _hear(self, data: bytes, patience: trio.CancelScope) -> None:
        """A `Refused` that escapes from here costs the client its connection."""
        decoder, floor = self._decoder, self._floor
        decoder.add(data)
        bulk = decoder.buffered > BULK_BYTES
        while decoder.ready:
            now = trio.current_time()
            if bulk or now < self._suspect_until:
                async with self._turn_in(floor.floods):
                    request = self._read(trio.current_time())
                if request:
                    await self._carry_out(request, floor.floods)
            elif request := self._read(now):
                if self._peer and type(request) in URGENT:
                    self._hall.handle(self._peer, request, now)
                else:
                    await self._carry_out(request, floor.chores)
            self._asked, now = None, trio.current_time()
            # Moving a deadline is not free, so it moves by a second or more.
            if patience.deadline < now + SILENCE_SECONDS - 1:
                patience.deadline = now + SILENCE_SECONDS

    def _turn_in(self, lane: Throttle) -> Throttle:
        self._floor.flush()
        return lane

    def _read(self, now: float) -> AnyRequest | None:
        """`None` if it has been refused, and the connection goes on."""
        value = self._decoder.take()
        self._asked = request_id(value)
        try:
            if self._peer:
                self._check_pace(now)
            return parse_request(value)
        except Refused as refusal:
            # A newer client may try what this server lacks, and carry on without it.
            if self._peer is None or refusal.code not in (
                ErrorCode.UNKNOWN_TYPE,
                ErrorCode.RATE_LIMITED,
            ):
                raise
            self._hall.outbox.send(self._peer, self._hall.refusal(self._asked, refusal))
            return None

    def _check_pace(self, now: float) -> None:
        allowance = self._allowance
        if allowance.left(now) < 1:
            self._suspect_until = now + SUSPECT_SECONDS
            raise Refused(
                ErrorCode.RATE_LIMITED,
                f"The rate is limited to {allowance.per_second:g} messages a second, in bursts "
                f"of {allowance.burst:g}. Send that again in a moment.",
            )
        allowance.spend(now)

    async def _carry_out(self, request: AnyRequest, lane: Throttle) -> None:
        """Only this connection waits for the disk, or for a password's hash."""
        hall, client, neighbours = self._hall, self._peer, self._floor.neighbours
        if client is None:
            if not isinstance(request, requests.Hello):
                raise Refused(ErrorCode.MALFORMED, "The first message must be a hello.")
            await neighbours.catch_up()  # For the names that are taken, and the bans.
            async with self._turn_in(lane):
                self._peer = hall.greet(self._connection, request, trio.current_time())
            neighbours.hurry()
            return
        try:
            if isinstance(request, requests.StoreQuery):
                self._floor.flush()
                hall.outbox.send(client, await self._floor.store_reader.answer(client, request))
            elif isinstance(request, requests.Join | requests.Watch):
                await self._enter(client, request, lane)
            elif isinstance(request, requests.QuickPlay):
                async with neighbours.taking_turns(f"quick {request.game}"), self._turn_in(lane):
                    hall.handle(client, request, trio.current_time())
            elif (
                hall.cluster_state.node
                and isinstance(request, requests.Chat)
                and request.room is None
            ):
                hall.say_in_lobby(client, request.text, trio.current_time())
                await neighbours.catch_up()
                hall.outbox.send(client, Done(id=request.id))
            else:
                hashed = None
                if isinstance(request, requests.GetLobby):
                    with suppress(Refused):  # An old list is better than none.
                        await neighbours.catch_up()
                if isinstance(request, requests.Create) and request.password:
                    hall.admission.check(client, request)
                    hashed = await self._floor.hash(client, request.password)
                async with self._turn_in(lane):
                    hall.handle(client, request, trio.current_time(), hashed)
        except Refused as refusal:
            hall.refuse(client, request, refusal)
        self._connection.patient = hall.only_watches(client)

    async def _enter(
        self, client: Client, request: requests.Join | requests.Watch, lane: Throttle
    ) -> None:
        hall, floor, code, tried = self._hall, self._floor, room_code(request.room), None
        floor.flush()
        while True:  # The room may go back to rest during either wait.
            await floor.store_reader.fetch(code)
            right = hall.admission.password_to_try(client, code, trio.current_time())
            if right and request.password and not tried:
                tried = await floor.hash(client, request.password, right)
            async with self._turn_in(lane):
                if code not in hall.resting:
                    return hall.handle(client, request, trio.current_time(), tried)
