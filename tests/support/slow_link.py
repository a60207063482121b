"""A loopback relay that delays everything that passes through it."""

import contextlib
import math
import threading
from concurrent.futures import Future

import trio


async def relay(one, other, delay, count=None):
    """`delay()` gives each chunk's time on the way, in seconds. Order is kept, as TCP keeps it.

    `count` is told the size of each chunk that comes from `other`.
    """

    async def carry(source, sink, nursery):
        send, receive = trio.open_memory_channel(math.inf)

        async def deliver():
            async for due, data in receive:
                await trio.sleep_until(due)
                await sink.send_all(data)
            nursery.cancel_scope.cancel()

        nursery.start_soon(deliver)
        async with send:
            async for data in source:
                if count and source is other:
                    count(len(data))
                send.send_nowait((trio.current_time() + delay(), data))

    try:
        async with one, other, trio.open_nursery() as nursery:
            nursery.start_soon(carry, one, other, nursery)
            nursery.start_soon(carry, other, one, nursery)
    except* trio.BrokenResourceError:
        pass


@contextlib.contextmanager
def slow_link(port, seconds, count=None):
    """Gives a port that leads to `port`, this many seconds away in each direction."""
    started = Future()

    async def forward(client):
        await relay(client, await trio.open_tcp_stream("127.0.0.1", port), lambda: seconds, count)

    async def run():
        listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
        with trio.CancelScope() as scope:
            token = trio.lowlevel.current_trio_token()
            started.set_result((listeners[0].socket.getsockname()[1], token, scope))
            await trio.serve_listeners(forward, listeners)

    thread = threading.Thread(target=trio.run, args=[run])
    thread.start()
    near_port, token, scope = started.result()
    try:
        yield near_port
    finally:
        token.run_sync_soon(scope.cancel)
        thread.join()
