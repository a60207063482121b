"""Times a match while 200 connections misbehave: python -m tests.bench.siege [SECONDS [KIND...]]

It starts its own server on loopback, with TLS and the default limits except `max_per_address`. Each
kind of misbehaviour is run alone, and then all are run together.
"""

import itertools
import multiprocessing
import os
import random
import ssl
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import trio

from playhall import connect
from playhall.protocol.framing import encode
from playhall_server.admin.local_client import ask
from tests.bench.measures import megabytes, percentile
from tests.support.processes import Served

CONNECTIONS = 200
MAX_RECONNECTS = 200
"""How many times each misbehaving client may connect."""
PING, LOOK = encode({"type": "ping"}), encode({"type": "look"})


def framed(body):
    return len(body).to_bytes(4) + body


async def garbage(stream):
    await stream.send_all(random.randbytes(2000))


async def oversized(stream):
    await stream.send_all((1 << 30).to_bytes(4) + bytes(100_000))


async def deep(stream):
    await stream.send_all(framed(b"\x91" * 1000 + b"\x00"))


async def wide(stream):
    """Send messages that are within every limit, but as costly to unpack as possible."""
    message = encode({"type": "ping", "more": [[]] * 65_000})
    while True:
        await stream.send_all(message)


async def half(stream):
    await stream.send_all(framed(bytes(65_000))[:-1])


async def flood(stream):
    while True:
        await stream.send_all((PING * 9 + LOOK) * 100)


async def deaf(stream):
    """Follow the lobby and a football room, send requests within the rate limit, and never read."""
    await stream.send_all(encode({"type": "look", "follow": True}))
    await stream.send_all(encode({"type": "watch", "room": os.environ["FOOTBALL"]}))
    while True:
        await stream.send_all(encode({"type": "ping", "id": "x" * 1500}) + LOOK)
        await trio.sleep(0.05)


KINDS = {kind.__name__: kind for kind in (garbage, oversized, deep, wide, half, flood, deaf)}


async def misbehave(port, kind, context):
    for number in range(MAX_RECONNECTS):
        with suppress(trio.BrokenResourceError, OSError):
            stream = trio.SSLStream(
                await trio.open_tcp_stream("127.0.0.1", port), context, https_compatible=True
            )
            async with stream:
                if kind is not garbage or number % 2:
                    await stream.send_all(encode({"type": "hello", "protocol": 1, "name": "Eve"}))
                await (deaf(stream) if kind is deaf else talk_and_read(stream, kind))


async def talk_and_read(stream, kind):
    async def talk():
        with suppress(trio.BrokenResourceError):
            await kind(stream)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(talk)
        with suppress(trio.BrokenResourceError):
            async for _ in stream:
                pass
        nursery.cancel_scope.cancel()


def besiege(port, names, seconds):
    async def run():
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with trio.move_on_after(seconds):
            async with trio.open_nursery() as nursery:
                for name in itertools.islice(itertools.cycle(names), CONNECTIONS):
                    nursery.start_soon(misbehave, port, KINDS[name], context)
                await trio.sleep_forever()

    trio.run(run)


async def honest_match(served, names, seconds):
    """Play 20 moves a second between two players, and return each move's round-trip time."""
    round_trips = []
    async with connect(served.invite, name="Ada") as ada, connect(served.invite, name="Bo") as bo:
        os.environ["FOOTBALL"] = (await ada.create("nations", repeat=True)).code
        first = await ada.create("atwar", ["me", "open"], clock=0)
        second = await bo.join(first.code)
        spawn = multiprocessing.get_context("spawn")
        siege = spawn.Process(target=besiege, args=(served.port, names, seconds))
        siege.start()
        while siege.is_alive():
            await trio.sleep(0.05)
            if room := next((room for room in (first, second) if room.legal), None):
                started = trio.current_time()
                await room.act({"type": "end_turn"})
                round_trips.append(trio.current_time() - started)
        assert siege.exitcode == 0
    return round_trips


def main(seconds, chosen):
    print("Kind       Moves   p50 ms   p99 ms   Most ms   Peak MB   Refusals   Errors")
    for label, names in {
        "none": [],
        **{name: [name] for name in KINDS},
        "all": list(KINDS),
    }.items():
        if chosen and label not in chosen:
            continue
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PLAYHALL_HOME"], data = folder, Path(folder, "data")
            limits = {"PLAYHALL_MESSAGES_PER_SECOND": "", "PLAYHALL_MAX_PER_ADDRESS": 1000}
            served = Served(data, [], limits)
            try:
                round_trips = trio.run(honest_match, served, names, seconds)
                peak, status = megabytes(served.process.pid, "VmHWM"), ask(data, "status")
            finally:
                served.stop()
        p50, p99, worst = (1000 * percentile(round_trips, share) for share in (0.5, 0.99, 1))
        print(
            f"{label:9}{len(round_trips):7}{p50:9.1f}{p99:9.1f}{worst:10.1f}{peak:10.0f}"
            f"{status['refusals']:11}{status['errors']:9}",
            flush=True,
        )


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 30, sys.argv[2:])
