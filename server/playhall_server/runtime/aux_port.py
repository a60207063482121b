"""Serves the admin and metrics ports, where a connection has one request and one response."""

import socket
from collections.abc import Awaitable, Callable

import trio

from playhall_server.hall.hall import Hall
from playhall_server.net.listener import accept

MAX_CONNECTIONS = 16
TIMEOUT_SECONDS = 10.0


async def serve_requests(
    listener: socket.socket, hall: Hall, handler: Callable[[trio.SocketStream], Awaitable[None]]
) -> None:
    """Call `handler` for each connection, with a timeout and a limit on concurrency."""
    slots = trio.Semaphore(MAX_CONNECTIONS)

    async def serve(sock: socket.socket) -> None:
        try:
            with sock, trio.move_on_after(TIMEOUT_SECONDS):
                async with trio.SocketStream(trio.socket.from_stdlib_socket(sock)) as stream:
                    await handler(stream)
        except (trio.BrokenResourceError, OSError):
            pass
        except Exception:
            hall.log_error("answering on the admin or metrics port")
        finally:
            slots.release()

    async with trio.open_nursery() as nursery:
        while True:
            await slots.acquire()
            nursery.start_soon(serve, (await accept(listener))[0])
