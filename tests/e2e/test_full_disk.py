"""A hall on a real disk that is full."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import trio

from playhall import connect
from playhall_server.store.queries import FORMAT_1_MATCH
from tests.bench.full_disk import full_disk_run, until_resumed
from tests.server.test_storage import END_TURN, FIXTURES, TOKEN
from tests.support.halls import refused
from tests.support.small_disk import small_disk

pytestmark = pytest.mark.namespaces


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk", 6) as made:
        yield made


async def test_nothing_acknowledged_is_lost_when_the_disk_fills(disk):
    counts = await full_disk_run(disk, 2, 4, ["kale", "domination"], play_seconds=1)
    assert (counts["times full"], counts["matches"] >= 4) == (2, True)


async def test_a_full_hall_starts_bans_and_closes_and_pruning_lets_play_go_on(disk):
    def admin(*arguments):
        done = disk.playhall("admin", *arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    served = disk.serve(PLAYHALL_EXHIBITIONS="false")
    async with connect(served.invite, name="Ada", token=TOKEN) as hall:
        kept, closed = [await hall.create("atwar", ["me", "me"]) for _ in range(2)]
        await kept.act(END_TURN)
    served.stop()
    copy = disk.folder.parent / "hall.sqlite"
    shutil.copy(disk.seen / "data" / "hall.sqlite", copy)
    with closing(sqlite3.connect(copy)) as db, db:  # These are 2 MB of finished matches.
        for match in map(str, range(20)):
            row = "?, 'GONE', x'', x'', x'', unixepoch() - 60, 'nobody', 0, 100000"
            columns = f"id, {FORMAT_1_MATCH}, size"
            db.execute(f"INSERT INTO matches ({columns}) VALUES ({row})", [match])
            db.execute("INSERT INTO records VALUES (?, randomblob(100000))", [match])
    shutil.copy(copy, disk.seen / "data" / "hall.sqlite")
    disk.fill()

    served = disk.serve(PLAYHALL_EXHIBITIONS="false")
    try:
        async with connect(served.invite, name="Ada", token=TOKEN) as hall:
            with refused("storage", "disk is full"):
                await hall.chat("Anyone?")
            admin("ban", "192.0.2.1")
            admin("close", closed.code)
            before = admin("status")["store_mb"]
            pruned = await trio.to_thread.run_sync(admin, "prune", "--days", "0")
            assert (pruned["deleted"], before - pruned["store_mb"] > 1.9) == (20, True)
            await until_resumed(served)
            await (again := await hall.join(kept.code)).act(END_TURN)
            assert again.step == 2
            with refused("no_room"):
                await hall.join(closed.code)
        assert "192.0.2.1" in str(admin("bans"))
    finally:
        assert "Traceback" not in served.stop()


def test_a_killed_hall_starts_even_if_its_reserve_has_been_taken(disk):
    served = disk.serve(PLAYHALL_EXHIBITIONS="false")
    served.process.kill()
    served.stop()
    (disk.seen / "data" / "hall.reserve").unlink(missing_ok=True)
    disk.fill()
    assert "Traceback" not in disk.serve(PLAYHALL_EXHIBITIONS="false").stop()


def test_an_upgrade_with_no_room_is_refused_and_changes_nothing(disk):
    (data := disk.seen / "data").mkdir()
    shutil.copy(FIXTURES / "hall.sqlite", data)
    disk.fill(leaving=64 * 1024)
    done = disk.playhall("serve", "--host", "127.0.0.1", "--port", 0)
    assert (done.returncode, "cannot be upgraded" in done.stderr) == (1, True), done.stderr
    assert "MB of free disk" in done.stderr and not (data / "hall.upgrade").exists()
    assert (data / "hall.sqlite").read_bytes() == (FIXTURES / "hall.sqlite").read_bytes()
