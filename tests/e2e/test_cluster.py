"""`playhall serve` and `playhall admin` on PostgreSQL, in processes of their own."""

import json
import os
import pty
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
import trio

from playhall import connect
from tests.bench.cluster_run import cluster_run
from tests.server.test_storage import FIXTURES, TOKEN
from tests.support.halls import lose
from tests.support.postgres import PASSWORD, query, quiet_port
from tests.support.processes import PLAYHALL, playhall

pytestmark = pytest.mark.postgres


async def test_thirty_rooms_on_three_nodes_lose_and_double_nothing_through_every_fault(postgres):
    tally, standstill = await cluster_run(postgres, 1, 30, ["kale", "domination"])
    assert list(standstill) == ["kill -9", "SIGSTOP", "SIGCONT", "drain", "database back"]
    assert tally["matches"] == tally["rated"] >= 30


def contents(folder):
    with closing(sqlite3.connect(folder / "hall.sqlite")) as db:
        tables = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        return {name: sorted(db.execute(f"SELECT * FROM {name}"), key=repr) for name in tables}


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    variables = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*PLAYHALL, *arguments], stdout=theirs, stderr=theirs, env=variables):
        os.close(theirs)
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", 0) as screen:
            while data := screen.read(4096):
                shown += data
    return shown.decode()


async def test_a_hall_moves_into_postgresql_whole_and_a_backup_brings_it_out(
    serve, database, tmp_path
):
    data, backup = tmp_path / "data", tmp_path / "backup"
    data.mkdir()
    shutil.copy(FIXTURES / "hall.sqlite", data)
    served = serve(PLAYHALL_KEEP_FOR=1e9)
    async with connect(served.invite, name="Ada", token=TOKEN) as hall:
        room = await hall.create("atwar", ["me", "me"])
        await room.act(room.legal[0])
        await lose(await hall.create("kale", ["me", "easy"]))
        await hall.report(hall.player, "Çağrı")
        await hall.redeem(await hall.transfer_code())
        await hall.transfer_code()
        await hall.chat("Görüşürüz")
        ladder = await hall.leaderboard("kale")
    playhall("admin", "ban", "192.0.2.1", "--data", data)
    assert (
        "Another server is using" in playhall("admin", "migrate", database, "--data", data).stderr
    )
    served.stop()

    shown = on_a_terminal("admin", "migrate", database, "--data", data)
    assert "100%" in shown and "Copied" in shown and PASSWORD not in shown
    assert "already holds a hall" in playhall("admin", "migrate", database, "--data", data).stderr
    assert playhall("admin", "backup", backup, "--data", database).returncode == 0
    before = contents(data)
    assert contents(backup) == before
    assert [table for table, rows in before.items() if not rows] == [
        "damaged",
        "trophies",
        "wrong_codes",
    ]
    assert (backup / "server.pem").read_bytes() == (data / "server.pem").read_bytes()

    moved = serve("--data", database, "--port", str(served.port), PLAYHALL_KEEP_FOR=1e9)
    async with connect(served.invite, name="Ada", token=TOKEN) as hall:
        assert (await hall.join(room.code)).view == room.view
        assert await hall.leaderboard("kale") == ladder
        status = await trio.to_thread.run_sync(
            playhall, "admin", "status", "--json", "--data", database
        )
        assert [node["address"] for node in json.loads(status.stdout)["nodes"]] == [moved.address]
    assert playhall("admin", "stop", "--data", database).stdout == "Stopped.\n"
    assert (moved.process.wait(60), query(database, "SELECT id FROM nodes")) == (0, [])
    assert PASSWORD not in moved.stop()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (PASSWORD, f"{PASSWORD}2", "password authentication failed"),
        ("/hall", "/nowhere", "does not exist"),
        (PASSWORD, f"{PASSWORD}@home", "write @ as %40"),
        (PASSWORD, f"{PASSWORD}%zz", "% in a password"),
        ("postgresql://", "postgresql:/", "a URL such as"),
        ("postgresql://", "postgresql//", "a URL such as"),
        ("postgresql://", "", "a URL such as"),
        ("/hall", f"/hall&password={PASSWORD}&", "a URL such as"),
    ],
)
def test_a_wrong_url_gets_one_line_with_no_password(database, old, new, words):
    done = playhall("serve", "--port", 0, "--data", database.replace(old, new))
    (line,) = done.stderr.splitlines()
    assert (bool(done.returncode), words in line, PASSWORD in line) == (True, True, False), line


@pytest.mark.parametrize("command", ["serve {}", "admin status --config={}"])
def test_so_does_one_in_the_wrong_place(command):
    done = playhall(*command.format(f"postgres://ada:{PASSWORD}@127.0.0.1/hall").split())
    assert done.stderr == "A database's URL goes after --data, or in PLAYHALL_DATA.\n"


def test_so_does_a_database_that_is_not_there():
    url = f"postgresql://ada:{PASSWORD}@127.0.0.1:{quiet_port()}/hall"
    (line,) = playhall("admin", "status", PLAYHALL_DATA=url).stderr.splitlines()
    assert ("Connection refused" in line, PASSWORD in line) == (True, False), line


def test_and_a_missing_extra(database, tmp_path):
    (tmp_path / "psycopg.py").write_text("raise ModuleNotFoundError('psycopg')")
    done = playhall("serve", "--port", 0, "--data", database, PYTHONPATH=tmp_path)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "`postgres` extra" in line, PASSWORD in line) == (1, True, False)
