"""Store format 1 becomes format 2, whole or not at all, on SQLite and on PostgreSQL."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import msgpack
import psycopg
import pytest

from playhall.protocol.people import Tally
from playhall_server.admin.backup import back_up
from playhall_server.admin.check import check
from playhall_server.admin.migrate import copy_in
from playhall_server.cluster.join import join
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.hall.people.players import player_id
from playhall_server.hall.people.profiles import past_matches
from playhall_server.store import SqliteStore, StoreError, players, results
from playhall_server.store.postgres.lease import NodeInfo
from playhall_server.store.postgres.migrations import MIGRATIONS
from tests.server.test_storage import FIXTURES, TOKEN, sql
from tests.support.postgres import query

UNCHANGED = {
    "rooms": "code, summary, record, match",
    "matches": "id, room, header, result, ended, audience, unattended",
    "notes": "*",
    "ratings": "*",
    "rating_changes": "*",
    "bans": "subject, name, reason, until",
    "damaged": "*",
}
TABLES = ("matches", "steps", "poses", *(UNCHANGED.keys() - {"matches"}))
OLD_LEASE = (
    "INSERT INTO nodes VALUES (1, 'old', 0, 'old:1', false, now() + %s::interval, '{}', '{}')"
)
KILLED_AT_EACH_CALL = """
import itertools, os, pathlib, signal, sys
from playhall_server.store.postgres import connection as postgres
from playhall_server.store.sqlite import connection as sqlite
from tests.server.test_upgrade import open_store

def deadly(function):
    def call(*arguments):
        if next(calls) == last_call:
            signal.raise_signal(signal.SIGKILL)
        return function(*arguments)
    return call

sqlite.Connection.rows = deadly(sqlite.Connection.rows)
postgres.Connection.rows = deadly(postgres.Connection.rows)
pathlib.Path.replace = deadly(pathlib.Path.replace)
for last_call in itertools.count():
    calls = itertools.count()
    if not os.fork():
        open_store(sys.argv[1]).close()
        os._exit(0)
    if (status := os.wait()[1]) != signal.SIGKILL:
        print(last_call)
        sys.exit(status != 0)
"""


def open_store(data):
    if "://" in str(data):
        return join(DatabaseUrl(data), NodeInfo("localhost:1", {}, {}))
    return SqliteStore(Path(data))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "data").mkdir()
    shutil.copy(FIXTURES / "hall.sqlite", folder)
    return folder


@pytest.fixture
def old_database(database, folder):
    with psycopg.connect(database, options="-c search_path=playhall") as db:
        db.execute(f"{MIGRATIONS[0]}; UPDATE format SET number = 1")
        for table in TABLES:
            for row in sql(folder, f"SELECT * FROM {table}"):
                values = [*row[:-1], bool(row[-1])] if table == "matches" else row
                db.execute(f"INSERT INTO {table} VALUES ({','.join(['%s'] * len(row))})", values)
    return database


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def data(request, folder):
    return folder if request.param == "sqlite" else request.getfixturevalue("old_database")


def tables(rows):
    return {
        table: sorted(rows(f"SELECT {columns} FROM {table}"))
        for table, columns in UNCHANGED.items()
    }


def old_contents(folder):
    def column(statement, match):
        return [value for (value,) in sql(folder, statement, match)]

    matches = {}
    for match, state in sql(folder, "SELECT id, state FROM matches"):
        steps = column("SELECT entry FROM steps WHERE match = ? ORDER BY number", match)
        rows = column("SELECT stills FROM poses WHERE match = ? ORDER BY tick", match)
        matches[match] = steps, [tuple(p) for row in rows for p in msgpack.unpackb(row)], state
    return tables(lambda statement: sql(folder, statement)), matches


def new_contents(data):
    with closing(open_store(data)) as store:
        ids = [match for (match,) in store.database.rows("SELECT id FROM matches")]
        recordings = {match: store.recording(match)[1] for match in ids}
        matches = {m: (list(r.steps()), r.poses(), r.state()) for m, r in recordings.items()}
        return tables(store.database.rows), matches


def test_every_byte_of_every_match_is_there_after_the_upgrade(data, folder):
    before = old_contents(folder)
    assert len(before[1]) >= 5 and any(poses for _, poses, _ in before[1].values())
    assert new_contents(data) == before
    found = check(data if data is folder else DatabaseUrl(data))
    assert (found["format"], found["faults"]) == (2, [])


def test_the_upgrade_ranks_settled_ratings_and_gives_players_their_names_and_records(data):
    with closing(open_store(data)) as store:  # Ada has 21.7 after one match, and the bot 25.2.
        db, ada = store.database, player_id(TOKEN)
        assert [results.ranked_above(db, "kale", mean) for mean in (20.0, 23.0, 26.0)] == [1, 1, 0]
        assert list(players.owners(db, ["ADA"], time.time() - 60).values()) == [ada]
        assert results.tallies(db, ada, ["normal"]) == [("normal", "kale", Tally(lost=1))]
        (past,) = past_matches(store, ada, ada, "kale")
        assert past.players == [ada, "normal"]


def test_a_name_goes_to_whoever_has_most_matches_under_it(folder):
    (header,) = (
        msgpack.unpackb(h) for (h,) in sql(folder, "SELECT header FROM matches WHERE ended")
    )
    played = [
        {"b": "Bo", "c": "Cy"}, {"d": "Di", "b": "Bo"}, {"b": "Bo", "e": "Player"},
        {"x": "B0"}, {"x": "B0"}, {"x": "Xi"}, {"c": "Cy"},
    ]  # fmt: skip
    for number, seats in enumerate(played):
        seal = header["seal"] | {"shares": [{"player": each} for each in sorted(seats)]}
        made = header | {"names": [*seats.values()], "levels": [None] * len(seats), "seal": seal}
        row = "?, 'ROOM', ?, x'', NULL, NULL, NULL, 0"
        sql(folder, f"INSERT INTO matches VALUES ({row})", str(number), msgpack.packb(made))
    SqliteStore(folder).close()
    owned = dict(sql(folder, "SELECT player, owned FROM players WHERE length(player) = 1"))
    assert owned == {"b": "Bo", "c": "Cy", "d": "Di", "e": None, "x": "Xi"}


@pytest.mark.linux
def test_an_upgrade_that_is_killed_again_and_again_loses_nothing(data, folder):
    before = old_contents(folder)
    kills = int(subprocess.check_output([sys.executable, "-c", KILLED_AT_EACH_CALL, data]))
    assert (kills > 30, new_contents(data)) == (True, before)
    assert not list(folder.glob("*.upgrade"))


def test_a_private_match_is_still_in_the_history_of_those_who_may_see_it_alone(folder):
    sql(folder, "UPDATE matches SET audience = 'ada bo' WHERE ended IS NOT NULL")
    with closing(SqliteStore(folder)) as store:
        assert [len(store.finished(player, 50)) for player in ("ada", "bo", "cy")] == [1, 1, 0]


def test_a_finished_match_that_is_damaged_is_kept_as_it_was(folder):
    ((match,),) = sql(folder, "SELECT id FROM matches WHERE ended IS NOT NULL")
    sql(folder, "INSERT INTO poses VALUES (?, 1, x'c1')", match)
    SqliteStore(folder).close()
    assert sql(folder, "SELECT stills FROM poses WHERE match = ?", match) == [(b"\xc1",)]
    assert check(folder)["faults"] == [f"Match {match} cannot be read."]


def test_a_file_that_another_program_has_open_is_not_upgraded(folder):
    before = old_contents(folder)
    with closing(sqlite3.connect(folder / "hall.sqlite")) as other:
        other.execute("PRAGMA journal_mode = WAL")
        other.execute("SELECT * FROM bans").fetchall()
        with pytest.raises(StoreError, match=r"cannot be upgraded.*locked.*not been changed"):
            SqliteStore(folder)
    assert (old_contents(folder), list(folder.glob("*.upgrade"))) == (before, [])


@pytest.mark.postgres
def test_a_lease_of_format_1_holds_the_upgrade_off_and_cannot_be_taken_after_it(old_database):
    query(old_database, OLD_LEASE, "1 hour")
    with psycopg.connect(old_database, application_name="playhall old"):
        with pytest.raises(StoreError, match=r"older Playhall is using it at old:1.*every node"):
            open_store(old_database)
        assert query(old_database, "SELECT number FROM format") == [(1,)]
        query(old_database, "UPDATE nodes SET expires = now()")
        open_store(old_database).close()
    with pytest.raises(psycopg.errors.NotNullViolation):
        query(old_database, OLD_LEASE, "1 hour")


@pytest.mark.postgres
def test_a_database_of_format_1_is_backed_up_as_it_is(old_database, folder, tmp_path):
    back_up(DatabaseUrl(old_database), backup := tmp_path / "backup")
    assert old_contents(backup) == old_contents(folder)
    assert query(old_database, "SELECT number FROM format") == sql(backup, "PRAGMA user_version")


@pytest.mark.postgres
def test_a_folder_of_format_1_is_copied_into_postgresql_and_left_as_it_was(database, folder):
    before = old_contents(folder)
    copy_in(folder, DatabaseUrl(database), lambda *_: None)
    assert new_contents(database) == before == old_contents(folder)
