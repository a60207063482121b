"""`playhall load`, against a server of its own on loopback."""

import json
import socket

import pytest

from playhall.games.nations import Nations
from playhall_server.loadtest.plan import Plan
from playhall_server.loadtest.room import SimulatedRoom
from playhall_server.loadtest.stats import Delays, Stats
from tests.support.processes import playhall

BRIEFLY = ("--seconds", 1, "--warm-up", 0)


def test_players_act_over_tls_and_leave_no_room_behind(serve, tmp_path):
    served = serve(PLAYHALL_EXHIBITIONS="false", PLAYHALL_PASSWORD="open sesame")
    flags = ("--rooms", 3, "--spectators", 1, "--rate", 30, "--password", "open sesame")
    done = playhall("load", served.invite, *flags, *BRIEFLY, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["connections"], report["errors"]) == (0, 12, {})
    assert 0 < report["actions"] <= 30 and report["updates"] >= 3 * report["actions"]
    assert 0 < report["answer_ms"]["p50"] <= report["answer_ms"]["p99"]
    rooms = playhall("admin", "rooms", "--data", tmp_path / "data", "--json")
    assert json.loads(rooms.stdout) == []


def test_a_world_that_would_last_is_not_left_behind_either(serve, tmp_path):
    served = serve(PLAYHALL_EXHIBITIONS="false")
    assert playhall("load", served.invite, "--game", "multiverse", *BRIEFLY).returncode == 0
    assert (
        json.loads(playhall("admin", "rooms", "--data", tmp_path / "data", "--json").stdout) == []
    )


def test_one_stall_of_the_server_makes_one_frame_late():
    plan = Plan(game=Nations(), rooms=1, players=0, spectators=1, rate=0, warm_up=0, seconds=1)
    party, arrivals = SimulatedRoom(plan, Stats()), (10.05, 10.11, 10.55, 10.60, 10.66)
    late = [party.lateness(frame, now) for frame, now in enumerate(arrivals, 1)]
    assert late == pytest.approx([0, 0.01, 0.4, 0, 0.01], abs=1e-9)


def test_a_crowd_watches_over_plain_tcp(serve):
    served = serve("--no-tls", PLAYHALL_CROWD_SIZE=4)
    flags = ("--game", "nations", "--rooms", 1, "--spectators", 20)
    printed = playhall("load", served.invite, *flags, *BRIEFLY).stdout
    for words in ("20, for 1 s", "; 0 missed", "Late by      p50", "Errors       0"):
        assert words in printed


def test_a_limit_of_the_server_is_named(serve):
    done = playhall("load", serve(PLAYHALL_MAX_PER_ADDRESS=5).invite, *BRIEFLY)
    assert done.returncode == 1 and "of 30 got in" in done.stderr
    assert "raise max_per_address" in done.stderr


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ((), 1, "nothing is listening"),
        (("--rooms", 9000), 2, "27,000 connections, and the most is 20,000"),
        (("--players", 9), 2, "2 to 6 seats"),
        (("--game", "nations", "--spectators", 0), 2, "needs --spectators"),
        (("--seconds", 99999), 2, "--seconds"),
        (("--rate", "nan"), 2, "--rate"),
    ],
)
def test_a_load_that_cannot_be_made_is_explained(flags, status, words):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = playhall("load", f"127.0.0.1:{closed.getsockname()[1]}", *flags)
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr


def test_a_percentile_is_the_least_delay_that_so_many_did_not_exceed():
    delays = Delays()
    for ms in range(200, 0, -1):
        delays.add(ms / 1000 + 1e-6)
    assert delays.percentiles() == {"p50": 100, "p95": 190, "p99": 198, "max": 200}
