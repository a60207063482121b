"""What every store must do, on SQLite and on PostgreSQL."""

import random
from contextlib import closing

import msgpack
import pytest

from playhall.protocol.people import Tally
from playhall_server.cluster.join import join
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.ratings import CountedResult, Participant
from playhall_server.store import Ban, Batch, MatchRow, RoomRow, SqliteStore, Store, StoreError
from playhall_server.store.base import MatchPlayer
from playhall_server.store.postgres.lease import NodeInfo
from playhall_server.store.recording import KEYFRAME_STEPS, EntryWriter, pack_record
from playhall_server.store.results import best_ratings, ranked_above, ratings, tallies

ADA, BO = "a" * 24, "b" * 24
RUNNING = MatchRow("ROOM", b"header", b"\0state", None, None, None, False)
ROOM = RoomRow(b"summary", b"\0record\xff", "m")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def opened(request, tmp_path):
    """Opens the same store each time."""
    if request.param == "sqlite":
        return lambda: closing(SqliteStore(tmp_path))
    url = DatabaseUrl(request.getfixturevalue("database"))
    return lambda: closing(join(url, NodeInfo("localhost:1", {}, {})))


@pytest.fixture
def store(opened):
    with opened() as store:
        yield store


def ended(at, audience=None, unattended=False):
    return RUNNING._replace(result=b"result", ended=at, audience=audience, unattended=unattended)


def entries(steps, match="m"):
    writer, rows = EntryWriter(), []
    for number, step in enumerate(steps):
        rows.append((match, number, writer.compress(number, step, b"progress %d" % number)))
        writer.advance()
    return rows


def playing(steps=1):
    numbered = entries([b"step %d" % number for number in range(steps)])
    return Batch(1, rooms={"ROOM": ROOM}, matches={"m": RUNNING}, steps=numbered)


def pose_row(tick, data):
    return "m", tick, msgpack.packb([(tick, 0, data)])


def recorded(store, match="m"):
    _, recording = store.reader.recording(match)
    return list(recording.steps()), [pose.data for pose in recording.poses()], recording.state()


def won_by_ada(match="m"):
    participants = [Participant(ADA, "Ada'); --", "person"), Participant(BO, "Çağrı?", "person")]
    return CountedResult(match, "kale", participants, [0])


def test_what_was_written_is_there_when_it_is_opened_again(opened):
    with opened() as store:
        batch = playing(steps=3)
        batch.poses = [pose_row(40, b"late"), pose_row(20, b"early")]
        batch.values = {"lobby": b"chat"}
        store.write(batch)
    with opened() as store:
        assert (store.summaries(), store.claim_room("ROOM")) == ({"ROOM": b"summary"}, ROOM)
        steps = [b"step 0", b"step 1", b"step 2"]
        assert recorded(store) == (steps, [b"early", b"late"], RUNNING.state)
        assert store.match("m", 2) == (RUNNING, steps[1:], b"progress 2")
        assert store.get_value("lobby") == b"chat"


@pytest.mark.parametrize("name", ["other", "", "m\0", "%", "'", "?"])
def test_what_was_not_is_none(store, name):
    store.write(playing())
    assert (store.match(name, 1), store.claim_room("OTHER"), store.get_value("other")) == (
        None,
        None,
        None,
    )


def test_a_batch_that_fails_leaves_nothing(store):
    batch = playing()
    batch.values, batch.steps = {"lobby": b"chat"}, [("no such match", 0, b"")]
    with pytest.raises(StoreError):
        store.write(batch)
    assert (store.summaries(), store.match_row("m"), store.get_value("lobby")) == ({}, None, None)
    store.write(playing())
    assert store.claim_room("ROOM") == ROOM


def test_a_step_or_a_pose_that_is_played_again_replaces_the_first(store):
    store.write(playing(steps=2))
    tries = (b"second try", b"third try")
    steps = [entries([b"step 0", each])[1] for each in tries]
    poses = [pose_row(1, each) for each in tries]
    store.write(Batch(2, matches={"m": RUNNING._replace(state=b"new")}, steps=steps, poses=poses))
    assert recorded(store) == ([b"step 0", b"third try"], [b"third try"], b"new")


@pytest.mark.parametrize("count", [KEYFRAME_STEPS, KEYFRAME_STEPS + 1, 2 * KEYFRAME_STEPS + 30])
def test_the_last_steps_are_read_from_the_keyframe_before_them(store, count):
    store.write(playing(count))
    assert store.match("m", 40).steps == [b"step %d" % n for n in range(count - 40, count)]


def test_a_finished_match_becomes_one_record_that_reads_the_same(store):
    batch = playing(steps=3)
    batch.matches, batch.poses = {"m": ended(1.0)}, [pose_row(1, b"pose")]
    store.write(batch)
    before, (_, rows) = recorded(store), store.reader.recording("m")
    assert store.reader.uncompacted(9) == ["m"]
    for _ in range(2):  # Two nodes may both do it.
        store.compact("m", pack_record(rows.steps(), rows.poses(), rows.state()))
    assert (recorded(store), store.reader.uncompacted(9)) == (before, [])
    assert store.match("m", 1)[:2] == (ended(1.0), [b"step 2"])
    assert (store.extent("m"), store.match_row("m").state) == ((0, 0), b"")


def test_the_oldest_matches_go_first_and_no_more_than_must(store):
    store.write(Batch(1, {"ROOM": ROOM}, {m: ended(at) for at, m in enumerate("mabcd", 1)}))
    for match in "mabcd":
        store.compact(match, random.Random(match).randbytes(50_000))
    used = store.database.used_bytes()
    assert store.prune_oldest(60_000)[0] == 2
    assert [match for match in "mabcd" if store.match_row(match)] == ["m", "c", "d"]
    assert 95_000 < used - store.database.used_bytes() < 110_000


def test_time_at_rest_is_kept_until_the_room_is_written_again(store):
    store.write(Batch(1, rooms={"A": ROOM, "B": ROOM}))
    store.record_rest(50.0, {"A": 10.0, "B": 20.0})
    store.record_rest(40.0, {"A": 30.0})  # Another node's uptime may lag.
    store.write(Batch(2, rooms={"B": ROOM}))
    assert (store.uptime(), store.rest_starts()) == (50.0, {"A": 10.0})


def test_the_room_that_changed_last_comes_first(store):
    for code in "ABCA":
        store.write(Batch(1, rooms={code: RoomRow(b"", b"", None)}))
    assert list(store.summaries()) == ["A", "C", "B"]


@pytest.mark.parametrize("room", [None, ROOM._replace(match=None)])
@pytest.mark.parametrize("finished", [False, True])
def test_only_a_finished_match_outlives_its_room(store, room, finished):
    store.write(playing())
    store.write(Batch(2, rooms={"ROOM": room}, matches={"m": ended(1.0)} if finished else {}))
    assert (store.claim_room("ROOM"), bool(store.match_row("m"))) == (room, finished)


def test_a_room_that_is_set_aside_keeps_its_match_for_good(store):
    store.write(playing())
    store.quarantine("ROOM")
    store.write(Batch(2, rooms={"ROOM": None}))
    assert (store.summaries(), store.prune(1e12), store.match_row("m")) == ({}, 0, RUNNING)


def test_a_player_sees_public_matches_and_their_own_the_latest_first(store):
    own, public = ended(3.0, f"{BO} {ADA}"), ended(1.0)
    matches = {"a": public, "b": ended(2.0, BO), "c": own, "d": RUNNING}
    players = [
        player
        for match, row in list(matches.items())[:3]
        for player in MatchPlayer.all_of(match, row.ended, [ADA], row.audience)
    ]
    store.write(Batch(1, matches=matches, players=players))
    assert (store.finished(ADA, 50), store.finished(ADA, 1)) == ([own, public], [own])


def test_old_matches_go_and_all_but_the_latest_unattended(store, monkeypatch):
    monkeypatch.setattr(Store, "UNATTENDED_KEPT", 1)
    matches = {"m": ended(1.0), "old": ended(2.0), "new": ended(20.0)}
    matches |= {"bots": ended(21.0, unattended=True), "latest": ended(22.0, unattended=True)}
    store.write(Batch(1, rooms={"ROOM": ROOM}, matches=matches, steps=[("old", 0, b"")]))
    assert [store.prune(10.0) for _ in range(3)] == [1, 1, 0]
    assert [match for match in matches if store.match_row(match)] == ["m", "new", "latest"]


def test_a_match_is_rated_once_and_only_if_it_is_there(store):
    for number in range(2):
        counted_results = [won_by_ada(), won_by_ada("gone")]
        store.write(Batch(number, matches={"m": ended(1.0)}, counted_results=counted_results))
    db = store.database
    (ada,), (bo,) = best_ratings(db, "kale", 1, ranked=False), ratings(db, "kale", [BO])
    assert [(each.name, each.played, each.won) for each in (ada, bo)] == [
        ("Ada'); --", 1, 1),
        ("Çağrı?", 1, 0),
    ]
    assert ada.points > 1000 > bo.points
    assert store.rating_changes("m") == [(1000, ada.points), (1000, bo.points)]
    assert tallies(db, ADA, [BO]) == [(BO, "kale", Tally(won=1))]
    assert (ratings(db, "atwar", [ADA]), store.rating_changes("gone")) == ([], [])


def test_a_rank_counts_everyone_above_after_many_matches(store):
    rng, people = random.Random(0), [Participant(f"{n:024}", "Ada", "person") for n in range(40)]
    results = [CountedResult(f"m{n}", "kale", rng.sample(people, 2), [0]) for n in range(200)]
    store.write(Batch(1, matches={r.match: ended(1.0) for r in results}, counted_results=results))
    everyone = ratings(store.database, "kale", [each.player for each in people])
    means = [rating.mean for rating in everyone if rating.played >= 10]
    assert 10 < len(means) < 30
    for mean in (*means, -1.0, 25.0, 99.0):
        assert ranked_above(store.database, "kale", mean) == sum(other > mean for other in means)


def test_a_ban_can_be_replaced_and_lifted(store):
    address, again = Ban("192.0.2.1", "Bo", "", None), Ban(BO, "Bo", "Twice.", 1.5e9)
    store.change_bans([Ban(BO, "Bo", "Once.", None), address], [])
    store.change_bans([again], [])
    assert sorted(store.bans()) == [address, again]
    store.change_bans([], [address, again._replace(kind="mute")])
    assert store.bans() == [again]


def test_a_note_can_be_emptied(store):
    store.write(Batch(1, values={"probe": bytes(300_000)}))
    store.write(Batch(2, values={"probe": None}))
    assert store.get_value("probe") is None
