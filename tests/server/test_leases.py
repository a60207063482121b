"""Which node may write a room. Leases are made to run out by changing their rows."""

from contextlib import ExitStack, closing

import pytest

from playhall_server.cluster.join import join
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.store import Batch, StoreError
from playhall_server.store.postgres.connection import LeaseLost
from playhall_server.store.postgres.lease import NodeInfo
from tests.server.test_stores import ROOM, RUNNING, ended, entries, playing, won_by_ada
from tests.support.postgres import PASSWORD, query

pytestmark = pytest.mark.postgres

NEXT_STEP = Batch(2, matches={"m": RUNNING}, steps=entries([b"step 0", b"too late"])[1:])


@pytest.fixture
def node(database):
    with ExitStack() as stack:

        def start(port):
            info = NodeInfo(f"localhost:{port}", {}, {})
            store = stack.enter_context(closing(join(DatabaseUrl(database), info)))
            store.lease.seconds = 0  # No grace for a database that the tests have just started.
            return store

        yield start


def run_out(database, store):
    query(database, "UPDATE nodes SET expires = now() WHERE id = %s", store.lease.node)


def reconnect(store):
    with pytest.raises(StoreError):
        store.get_value("anything")
    store.get_value("anything")


def test_a_room_is_one_nodes_until_it_lets_go(node):
    first, second = node(1), node(2)
    first.write(playing())
    assert second.claim_room("ROOM") is None
    for batch in (NEXT_STEP, playing()):
        with pytest.raises(LeaseLost):
            second.write(batch)
    first.lease.release(["ROOM"])
    assert second.claim_room("ROOM") == ROOM
    with pytest.raises(LeaseLost):
        first.write(NEXT_STEP)
    assert second.match("m", 9).steps == [b"step 0"]


@pytest.mark.parametrize("adopted", [False, True])
def test_a_node_that_was_frozen_past_its_lease_commits_nothing(node, database, adopted):
    frozen, other = node(1), node(2)
    frozen.write(playing())
    run_out(database, frozen)
    other.lease.renew()
    assert not adopted or other.claim_room("ROOM") == ROOM
    reconnect(frozen)
    for attempt in (lambda: frozen.write(NEXT_STEP), frozen.lease.renew):
        with pytest.raises(LeaseLost):
            attempt()
    frozen.lease.take()
    with pytest.raises(LeaseLost):
        frozen.write(NEXT_STEP)
    assert other.match("m", 9).steps == [b"step 0"]


def test_a_transaction_that_a_frozen_node_left_open_is_undone(node, database):
    frozen, other = node(1), node(2)
    frozen.write(playing())
    with pytest.raises(StoreError), frozen.connection.transaction():
        frozen.write(NEXT_STEP)
        run_out(database, frozen)  # This waits for its lock, until the database ends it.
        other.lease.renew()
    assert (other.claim_room("ROOM"), other.match("m", 9).steps) == (ROOM, [b"step 0"])


def test_a_wait_for_a_lock_is_given_up_without_losing_the_connection(node, database):
    waiting, stuck = node(1), node(2)
    stuck.connection.rows("SET idle_in_transaction_session_timeout = 0")  # As in mid-statement.
    with pytest.raises(StoreError), stuck.connection.exclusive_transaction():
        with pytest.raises(StoreError, match="lock timeout"):
            waiting.change_bans([], [])
        assert waiting.connection.connected
        run_out(database, stuck)
        waiting.lease.renew()
        waiting.change_bans([], [])


def test_the_last_node_cannot_be_drained(node):
    first, second = node(1), node(2)
    assert (first.lease.drain(), second.lease.drain(), second.lease.draining) == (
        True,
        False,
        False,
    )


def test_no_lease_is_taken_away_just_after_the_database_has_restarted(node, database, postgres):
    slow, quick = node(1), node(2)
    slow.write(playing())
    run_out(database, slow)
    quick.lease.seconds = 3600
    postgres.stop(crash=True)
    postgres.start()
    reconnect(quick)
    quick.lease.renew()
    assert quick.claim_room("ROOM") is None
    reconnect(slow)
    slow.write(NEXT_STEP)
    assert quick.match("m", 9).steps == [b"step 0", b"too late"]


def test_a_node_that_is_started_again_after_a_crash_does_not_wait_for_its_old_lease(node, database):
    crashed = node(1)
    crashed.write(playing())
    with pytest.raises(StoreError, match="Another node of this hall is at localhost:1"):
        node(1)
    query(database, "SELECT pg_terminate_backend(session, 60000) FROM nodes")
    crashed.connection.close()
    assert node(1).claim_room("ROOM") == ROOM


def test_a_resting_room_is_not_deleted_or_forfeited_once_another_node_has_woken_it(node):
    first, second = node(1), node(2)
    first.write(playing())
    first.lease.release(["ROOM"])
    second.claim_room("ROOM")
    first.write(Batch(2, rooms={"ROOM": None}, counted_results=[won_by_ada()]))
    assert (second.claim_room("ROOM"), second.rating_changes("m")) == (ROOM, [])
    second.write(Batch(1, matches={"m": ended(1.0)}, counted_results=[won_by_ada()]))
    assert len(first.rating_changes("m")) == 2


def test_a_database_from_a_newer_version_is_refused_by_name(node, database):
    node(1)
    query(database, "UPDATE format SET number = 3")
    with pytest.raises(StoreError, match=r"hall\d+ is in store format 3.*Update") as caught:
        node(2)
    assert PASSWORD not in str(caught.value)


def test_a_database_that_cannot_hold_every_name_is_refused(postgres):
    url = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(StoreError, match="is in LATIN1"):
        join(DatabaseUrl(url), NodeInfo("localhost:1", {}, {}))
