"""Measures a hall with many rooms or many spectators: python -m tests.bench.busy_hall [ROW...]

It starts its own server on loopback, with TLS. It needs Linux, and OpenGL for the row `window`. It
exits 1 if any figure misses its target.
"""

import itertools
import multiprocessing
import os
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial

import trio

from playhall import connect
from playhall.protocol.address import Address
from tests.bench.measures import cpu_seconds, megabytes, percentile
from tests.bench.report import report
from tests.bench.swarm import Swarm
from tests.support.processes import Served

SECONDS, CHANGES_A_SECOND, FOLLOWERS, SPECTATORS = 20, 4, 200, 2000
ROOMS_FOR_AN_OWNER = 8


@contextmanager
def hall_with_swarm():
    with tempfile.TemporaryDirectory() as data:
        served = Served(
            data, [], {"PLAYHALL_EXHIBITIONS": "false", "PLAYHALL_MAX_PER_ADDRESS": 5000}
        )
        try:
            with closing(Swarm(served.invite)) as swarm:
                yield served, swarm
        finally:
            assert "Traceback" not in (log := served.stop()), log


def open_rooms(swarm, count):
    """Open rooms that wait for players, and return the owner of each by its code."""
    owners = {}
    while len(owners) < count:
        owner = swarm.add()
        for _ in range(ROOMS_FOR_AN_OWNER):
            made = swarm.ask(owner, type="create", game="atwar", seats=["me", "open", "open"])
            owners[made["room"]] = owner
    return owners


def seat_changes(owners):
    """Yield functions that each change a seat in a room that is on everyone's first page."""
    for to in itertools.cycle(["normal", "open"]):
        for code in sorted(owners)[:20]:
            yield partial(owners[code].ask, type="assign", room=code, seat=1, to=to)


def lobby(request, most_kb, most_cpu):
    with hall_with_swarm() as (served, swarm):
        changes = seat_changes(open_rooms(swarm, 2000))
        followers = [swarm.add(type=request, follow=True) for _ in range(FOLLOWERS)]
        swarm.run_for(2)

        def sample():
            received = sum(follower.connection.received for follower in followers)
            return received, cpu_seconds(served.process.pid), time.monotonic()

        heard, before = [], sample()
        for follower in followers:
            follower.on_message = lambda message: heard.append(message["type"])
        for change in itertools.islice(changes, SECONDS * CHANGES_A_SECOND):
            change()
            swarm.run_for(1 / CHANGES_A_SECOND)
        received, cpu, seconds = (new - old for old, new in zip(before, sample(), strict=True))
        yield "To the lobby, kB/s", received / seconds / 1000, most_kb
        yield "Share of a core, %", 100 * cpu / seconds, most_cpu
        yield "  Updates to one, a second", len(heard) / FOLLOWERS / seconds, None
        yield "Dropped", sum(member.dropped for member in swarm.members), 0


def play_elsewhere(invite, stop, results):
    """Play 50 moves a second in another room, and report when each was sent and answered."""

    async def play():
        moves = []
        async with connect(invite, name="Ada") as hall:
            room = await hall.create("atwar", ["me", "me"], clock=0)
            while not stop.is_set():
                await trio.sleep(0.02)
                sent = time.monotonic()
                await room.act({"type": "end_turn"})
                moves.append((sent, time.monotonic()))
        return moves

    results.put(trio.run(play))


def download_at_full_time(member, match, started, finished):
    """Do what the window does, which downloads the replay to check the dice."""

    def download(offset):
        def received(chunk):
            if (end := offset + len(chunk["data"])) < chunk["size"]:
                download(end)
            else:
                finished.append(time.monotonic())

        member.ask(received, type="download", match=match, offset=offset)

    def on_message(message):
        if message["type"] == "update" and message["result"]:
            started.append(time.monotonic())
            download(0)
            member.ping()

    member.on_message = on_message


def full_time():
    spawn = multiprocessing.get_context("spawn")
    with hall_with_swarm() as (served, swarm):
        owner, told, started, finished = swarm.add(), [], [], []
        owner.on_message = told.append
        code = swarm.ask(owner, type="create", game="nations")["room"]
        match = next(m["match"]["id"] for m in told if m["type"] == "room" and m["match"])
        swarm.ask(owner, type="pace", room=code, paused=True)
        for _ in range(SPECTATORS):
            download_at_full_time(swarm.add(type="watch", room=code), match, started, finished)
        stop, results = spawn.Event(), spawn.Queue()
        spawn.Process(target=play_elsewhere, args=(served.invite, stop, results)).start()
        try:
            swarm.ask(owner, type="pace", room=code, paused=False, speed=4)
            swarm.run_until(lambda: started)
            swarm.run_until(lambda: not any(member.busy for member in swarm.members))
        finally:
            stop.set()
        moves = [end - sent for sent, end in results.get(timeout=60) if end > started[0]]
        yield "Dropped", sum(member.dropped for member in swarm.members), 0
        yield "Without the replay", SPECTATORS - len(finished), 0
        yield "Other moves at p99, ms", 1000 * percentile(moves, 0.99), 50
        yield "  The slowest, ms", 1000 * max(moves), None
        yield "  Slowest ping, ms", 1000 * max(m.slowest_ping for m in swarm.members), None
        yield "  Until the last replay, s", finished[-1] - started[0], None
        yield "  Server at its peak, MB", megabytes(served.process.pid, "VmHWM"), None


def window():
    """Measure Python's time for a frame of the lobby, with 10,000 rooms of which some change."""
    os.environ |= {"SDL_VIDEODRIVER": "offscreen", "GALLIUM_NOOP": "1"}
    from playhall_client.session.servers import RemoteServer
    from tests.support.driver import Driver

    with hall_with_swarm() as (served, swarm), closing(Driver()) as driver:
        changes, frames = seat_changes(open_rooms(swarm, 10_000)), []
        started = time.monotonic()
        driver.app.go(RemoteServer(Address.parse(served.invite)), None)
        driver.sees("1–50 of 10,000")
        yield "Until the list is shown, s", time.monotonic() - started, None
        for change in itertools.islice(changes, SECONDS * CHANGES_A_SECOND):
            change()
            for _ in range(10):
                swarm.run_for(0.1 / CHANGES_A_SECOND)
                started = time.thread_time()
                driver.step(dt=0.1 / CHANGES_A_SECOND)
                frames.append(time.thread_time() - started)
        yield "A frame at p50, ms", 1000 * percentile(frames, 0.5), None
        yield "A frame at p95, ms", 1000 * percentile(frames, 0.95), None


ROWS = {
    "lobby": partial(lobby, "browse", 200, 5),
    "old-lobby": partial(lobby, "look", None, None),
    "full-time": full_time,
    "window": window,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLAYHALL_HOME"] = home
        sys.exit(report(ROWS, sys.argv[1:]))
