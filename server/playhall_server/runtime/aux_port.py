"""A port for one question and one answer on each connection: the admin's, and the metrics'."""

import socket
from collections.abc import Awaitable, Callable

import trio

from playhall_server.hall.hall import Hall
from playhall_server.net.listener import accept

AT_ONCE = 16
PATIENCE_SECONDS = 10.0


async def serve_requests(
    listener: socket.socket, hall: Hall, talk: Callable[[trio.SocketStream], Awaitable[None]]
) -> None:
    places = trio.Semaphore(AT_ONCE)

    async def serve(sock: socket.socket) -> None:
        try:
            with sock, trio.move_on_after(PATIENCE_SECONDS):
                async with trio.SocketStream(trio.socket.from_stdlib_socket(sock)) as stream:
                    await talk(stream)
        except (trio.BrokenResourceError, OSError):
            pass
        except Exception:
            hall.log_error("answering on a side port")
        finally:
            places.release()

    async with trio.open_nursery() as nursery:
        while True:
            await places.acquire()
            nursery.start_soon(serve, (await accept(listener))[0])
