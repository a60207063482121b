"""Measures the store, when it is new and when it is old: python -m tests.bench.storage [ROW...]

It needs Linux and PostgreSQL's server programs. It exits 1 if any figure misses its target.
"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

import msgpack
import trio
from trio.testing import MockClock

from playhall import connect
from playhall.catalog import games
from playhall_server.admin.migrate import copy_in
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.store import SqliteStore
from playhall_server.store.postgres import connection
from playhall_server.store.upgrade import count_ratings
from tests.bench.measures import megabytes
from tests.bench.report import report, run_together
from tests.server.test_storage import TOKEN, running, sql
from tests.shared.test_replay import HEAD
from tests.support.halls import lose, play_out
from tests.support.postgres import Postgres
from tests.support.processes import PLAYHALL, Served

MATCHES = 20
MATCHES_FOR_A_PLAYER = 10
QUERIES = 200
WORLD_STEPS = 6800
QUIET = {"PLAYHALL_EXHIBITIONS": "false"}


def on_mock_clock(function, *arguments):
    return trio.run(function, *arguments, clock=MockClock(autojump_threshold=0))


async def play_matches(folder, key, seeds):
    """Play whole matches, as one person against `normal` bots or as a spectator."""
    seats = ["me", "normal", "normal"][: games()[key].default_seats]
    async with running(folder, bot_delay=0) as place:
        hall = await place.person("Ada", token=TOKEN)
        for seed in seeds:
            room = await hall.create(key, seats, seed=seed)
            await room.pace(speed=4)
            await play_out(room)
            await room.leave()
        await trio.sleep(10)
    assert sql(folder, "SELECT count(*) FROM steps") == [(0,)]


def sizes(folder, postgres):
    """Return the bytes of a SQLite store, and those of its copy in PostgreSQL."""
    copy_in(folder, url := DatabaseUrl(postgres.new_database()), lambda *_: None)
    with closing(connection.Connection(url)) as database:
        return (folder / "hall.sqlite").stat().st_size, database.size().on_disk


def growth(key, most_kb):
    with tempfile.TemporaryDirectory() as scratch, closing(Postgres()) as postgres:
        folder, seeds = Path(scratch), random.sample(range(1 << 30), 1 + MATCHES)
        on_mock_clock(play_matches, folder, key, seeds[:1])
        before = sizes(folder, postgres)
        on_mock_clock(play_matches, folder, key, seeds[1:])
        for name, old, new in zip(
            ("SQLite", "PostgreSQL"), before, sizes(folder, postgres), strict=True
        ):
            yield f"A match on {name}, kB", (new - old) / MATCHES / 1000, most_kb


async def resign_a_match(folder):
    async with running(folder) as place:
        room = await (await place.person("Ada", token=TOKEN)).create("kale", ["me", "normal"])
        await lose(room)
        await room.leave()
        await trio.sleep(10)


def filled_store(folder, matches):
    """Fill a store with copies of a finished match, of which half are private, and return it.

    Each has two players, who have ten matches each. Ada is one of them, in mid-ladder.
    """
    on_mock_clock(resign_a_match, folder)
    players = 2 * matches // MATCHES_FOR_A_PLAYER
    with closing(sqlite3.connect(folder / "hall.sqlite")) as db:
        db.executescript(f"""BEGIN;
            CREATE TEMP TABLE copies AS
                WITH RECURSIVE counted(n) AS (
                    SELECT 1 UNION ALL SELECT n + 1 FROM counted LIMIT {matches})
                SELECT n, lower(hex(randomblob(8))) AS copy, printf('%024x', n % {players}) AS one,
                    printf('%024x', (n + 1) % {players}) AS other FROM counted;
            INSERT INTO matches SELECT copy, room, header, state, result, ended - n,
                iif(n % 2, one || ' ' || other, NULL), unattended, size, NULL, game, 1
                FROM matches, copies;
            INSERT INTO records SELECT copy, record FROM records, copies;
            INSERT INTO rating_changes SELECT copy, seat, before, after FROM rating_changes, copies;
            INSERT INTO match_players SELECT one, ended, id, 1, 0
                FROM copies, matches ON id = copy;
            INSERT INTO match_players SELECT other, ended, id, 1, 1
                FROM copies, matches ON id = copy;
            INSERT INTO ratings SELECT game, one, 'Player ' || n, kind,
                mean + random() / 1e18, doubt, 10, won
                FROM ratings, copies WHERE name = 'Ada' AND n <= {players};
            DELETE FROM rating_bands;
            COMMIT""")
    with closing(SqliteStore(folder)) as store, store.database.transaction():
        count_ratings(store.database)
    return folder


def start_up(data):
    started = time.monotonic()
    served = Served(data, ["--no-tls"], QUIET)
    seconds = time.monotonic() - started
    served.stop()
    return seconds


async def query_times(invites, query):
    """Ask each server by turns, and return its median time to answer."""
    async with AsyncExitStack() as stack:
        connections = (connect(invite, name="Ada", token=TOKEN) for invite in invites)
        times = {await stack.enter_async_context(each): [] for each in connections}
        for _ in range(QUERIES):
            for hall, taken in times.items():
                await trio.sleep(0.01)  # Queries are throttled, which is not what this measures.
                started = time.perf_counter()
                assert len(await query(hall)) >= 50
                taken.append(time.perf_counter() - started)
    return [median(taken) for taken in times.values()]


def old_store():
    with tempfile.TemporaryDirectory() as scratch:
        stores = [filled_store(Path(scratch, str(count)), count) for count in (20_000, 200_000)]
        starts = [run_together(*(partial(start_up, data) for data in stores)) for _ in range(5)]
        times = {"Start-up": [median(each) for each in zip(*starts, strict=True)]}
        servers = [Served(data, ["--no-tls"], QUIET) for data in stores]
        try:
            ask = partial(trio.run, query_times, [served.invite for served in servers])
            times["History"] = ask(lambda hall: hall.history())
            times["Leaderboard"] = ask(lambda hall: hall.leaderboard("kale"))
        finally:
            for served in servers:
                served.stop()
    for name, (few, many) in times.items():
        yield f"{name}, x a tenth as many", many / few, 1.2
        yield "  With 200,000, ms", 1000 * many, None


async def keep_a_world_going(folder):
    async with running(folder) as place:
        hall = await place.person("Ada", token=TOKEN)
        world = await hall.create("multiverse")
        for number in range(WORLD_STEPS):
            await world.act({"type": "battle" if number % 10 else "reset"})
        return [world.info.match.id, *(past.match for past in await hall.history())]


async def count_steps(invite, matches):
    async with connect(invite, name="Ada", token=TOKEN) as hall:
        return sum([len((await hall.replay(match)).steps) - 1 for match in matches])


def long_world():
    with tempfile.TemporaryDirectory() as scratch:
        parts = on_mock_clock(keep_a_world_going, Path(scratch))
        served = Served(scratch, ["--no-tls"], QUIET)
        try:
            yield "Replays", len(parts), None
            yield "Server before, MB", megabytes(served.process.pid), None
            yield "Steps missing", WORLD_STEPS - trio.run(count_steps, served.invite, parts), 0
            yield "Server at its peak, MB", megabytes(served.process.pid, "VmHWM"), None
        finally:
            served.stop()


def bad_replay():
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "zeros.playhall")
        path.write_bytes(HEAD + zlib.compress(msgpack.packb({"steps": [0] * 8_000_000})))
        started = time.monotonic()
        with subprocess.Popen([*PLAYHALL, "verify", path], stderr=subprocess.PIPE) as run:
            peak = 0
            while run.poll() is None:
                peak = max(peak, megabytes(run.pid, "VmHWM"))
                time.sleep(0.002)
            assert b"Traceback" not in run.stderr.read() and run.returncode
        yield "Refused in, s", time.monotonic() - started, 2
        yield "At its peak, MB", peak, 300


ROWS = {
    "atwar": partial(growth, "atwar", 15),
    "multiverse": partial(growth, "multiverse", 80),
    "football": partial(growth, "nations", 160),
    "old-store": old_store,
    "long-world": long_world,
    "bad-replay": bad_replay,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLAYHALL_HOME"] = home
        sys.exit(report(ROWS, sys.argv[1:]))
