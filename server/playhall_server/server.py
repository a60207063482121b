"""The thin shell of trio around the hall: it accepts, reads, and keeps time."""

import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from playhall.errors import Refused, ungrouped
from playhall.protocol.address import room_code
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import HANDSHAKE_SECONDS, MAX_REQUEST_BYTES, SILENCE_SECONDS
from playhall.protocol.messages import Error
from playhall.protocol.requests import (
    AnyRequest,
    Download,
    Hello,
    Join,
    Past,
    Watch,
    parse_request,
    request_id,
)
from playhall_server.archive import Archive
from playhall_server.connection import Connection
from playhall_server.hall import Hall
from playhall_server.post import Peer
from playhall_server.scribe import Scribe
from playhall_server.store import Store

log = logging.getLogger(__name__)

ACCEPT_RETRY_SECONDS = 0.1
_GOODBYE = Error(code="shutdown", message="The server is shutting down.")


class Server:
    """Made by `open_server`."""

    def __init__(self, hall: Hall, store: Store, nursery: trio.Nursery) -> None:
        self.hall = hall
        self.scribe = Scribe(hall, store, self.flush)
        self.archive = Archive(hall, self.scribe)
        self._nursery = nursery
        self._connections: set[Connection] = set()
        self._sleep = trio.CancelScope()

    def accept_from(self, listener: socket.socket, tls: ssl.SSLContext | None) -> None:
        """Serve whoever connects. The server closes the listener when it stops."""
        self._nursery.start_soon(self._accept, listener, tls)

    async def dial(self) -> trio.abc.Stream:
        """A stream to this server from within the process, with no port."""
        ours, theirs = socket.socketpair()
        self._nursery.start_soon(self._serve, ours, None)
        await trio.lowlevel.checkpoint_if_cancelled()
        return trio.SocketStream(trio.socket.from_stdlib_socket(theirs))

    def flush(self) -> None:
        """Call after touching the hall: sends its mail, and wakes it earlier if need be."""
        self.hall.post.deliver()
        self.scribe.nudge()
        if self.hall.due < self._sleep.deadline:
            self._sleep.deadline = self.hall.due

    async def _keep_time(self) -> None:
        while True:
            with trio.CancelScope(deadline=self.hall.due) as self._sleep:
                await trio.sleep_forever()
            try:
                self.hall.wake(trio.current_time())
            except Exception:
                self.hall.caught("waking the hall")
            self.hall.post.deliver()
            self.scribe.nudge()

    async def _accept(self, listener: socket.socket, tls: ssl.SSLContext | None) -> None:
        failing = False
        with listener:
            while True:
                await trio.lowlevel.wait_readable(listener)
                try:
                    sock, _ = listener.accept()
                except (BlockingIOError, ConnectionError):
                    continue
                except OSError as error:  # Out of descriptors, most likely. Matches go on.
                    if not failing:
                        log.warning("Cannot accept connections for now: %s", error.strerror)
                    failing = True
                    await trio.sleep(ACCEPT_RETRY_SECONDS)
                else:
                    failing = False
                    self._nursery.start_soon(self._serve, sock, tls)

    async def _serve(self, sock: socket.socket, tls: ssl.SSLContext | None) -> None:
        connection = Connection(sock, tls, self._nursery)
        self._connections.add(connection)
        parting = None
        try:
            with connection.scope:
                parting = await _Conversation(self, connection).run()
            if parting:
                connection.write(encode(parting))
        except Exception:
            self.hall.caught("serving a connection")
        finally:
            self._connections.discard(connection)
            await connection.aclose(linger=parting is not None)

    def _say_goodbye(self) -> None:
        data = encode(_GOODBYE)
        for connection in self._connections:
            connection.write(data)


class _Conversation:
    """One connection, from its hello to its end."""

    def __init__(self, server: Server, connection: Connection) -> None:
        self._server = server
        self._hall = server.hall
        self._connection = connection
        self._peer: Peer | None = None
        self._latest: object = None

    async def run(self) -> Error | None:
        """Returns why the server is hanging up, or `None` if the client did."""
        decoder = Decoder(MAX_REQUEST_BYTES)
        try:
            with trio.move_on_after(HANDSHAKE_SECONDS) as patience:
                while data := await self._connection.read():
                    for self._latest in decoder.feed(data):
                        await self._hear(self._latest)
                        now = trio.current_time()
                        self._latest = None
                        # Moving a deadline is not free, so it moves by a second or more.
                        if patience.deadline < now + SILENCE_SECONDS - 1:
                            patience.deadline = now + SILENCE_SECONDS
                    self._server.flush()
                return None
            seconds = SILENCE_SECONDS if self._peer else HANDSHAKE_SECONDS
            return Error(code="silent", message=f"Nothing came from you for {seconds:.0f} s.")
        except Refused as refusal:
            return Error(id=request_id(self._latest), code=refusal.code, message=refusal.message)
        finally:
            if self._peer:
                self._hall.part(self._peer, trio.current_time())
            self._server.flush()

    async def _hear(self, value: object) -> None:
        """A `Refused` that escapes from here costs the client its connection."""
        try:
            request = parse_request(value)
        except Refused as refusal:
            if self._peer is None or refusal.code != "unknown_type":
                raise
            # A newer client may try what this server lacks, and carry on without it.
            error = Error(id=request_id(value), code=refusal.code, message=refusal.message)
            self._hall.post.send(self._peer, error)
            return
        if self._peer:
            if not await self._read_store(self._peer, request):
                self._hall.handle(self._peer, request, trio.current_time())
        elif isinstance(request, Hello):
            self._peer = self._hall.greet(self._connection, request, trio.current_time())
        else:
            raise Refused("malformed", "The first message must be a hello.")

    async def _read_store(self, peer: Peer, request: AnyRequest) -> bool:
        """Only this connection waits for the disk. Returns whether the request is answered."""
        archive = self._server.archive
        try:
            if isinstance(request, Past | Download):
                self._server.flush()
                self._hall.post.send(peer, await archive.answer(peer, request))
                return True
            if isinstance(request, Join | Watch) and room_code(request.room) in self._hall.resting:
                self._server.flush()
                await archive.fetch(room_code(request.room))
        except Refused as refusal:
            if refusal.code == "storage" and isinstance(request, Join) and request.resume:
                self._latest = None  # Unanswered, the client keeps its room and redials.
                raise
            self._hall.post.send(
                peer, Error(id=request.id, code=refusal.code, message=refusal.message)
            )
            return True
        return False


@asynccontextmanager
async def open_server(hall: Hall, store: Store) -> AsyncIterator[Server]:
    """Run a hall for the length of the block. At the end, what is waiting is stored, and every
    connection is told and closed. The caller closes the store."""
    with ungrouped():
        async with trio.open_nursery() as nursery:
            server = Server(hall, store, nursery)
            await server.archive.recover()
            hall.open_exhibitions(trio.current_time())
            for task in (server._keep_time, server.scribe.keep_writing, server.scribe.keep_pruning):
                nursery.start_soon(task)
            server.flush()
            try:
                yield server
            finally:
                with trio.CancelScope(shield=True):
                    await server.scribe.write()
                server._say_goodbye()
                nursery.cancel_scope.cancel()
