"""Compares the server's cost with other frameworks: python -m tests.bench.cost [ROW...]

The servers being compared run at the same time, on loopback, and each figure is the median of three
runs. It needs Linux, node 20.11 or newer, npm and gcc, and takes a quarter of an hour. It exits 1
if any figure misses its target.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.bench.report import report, run_together
from tests.bench.rig import cluster, installed_peers, peer, playhall
from tests.bench.storage import filled_store

UNBATCHED = partial(playhall, crowd_size=1_000_000)
TURNS = "--game turns --rooms 100 --rate 500"
FOOTBALL = "--game nations --rooms 1 --spectators"


def compare(ours, theirs, name, max_cpu):
    """Yield the figures that compare two costs, each as a label, a value and an upper limit."""
    assert abs(ours.per_second / theirs.per_second - 1) < 0.05, (ours, theirs)
    yield f"CPU, x {name}", ours.cpu_us / theirs.cpu_us, max_cpu
    yield f"  {name}, µs", theirs.cpu_us, None
    yield "  Playhall, µs", ours.cpu_us, None
    yield f"Memory, x {name}", ours.mb / theirs.mb, 0.7
    yield "  Playhall, MB", ours.mb, None


def spectating(rooms, spectators, max_cpu):
    workload = f"w1-{rooms}x{spectators}"
    ours, colyseus, packed, floor = run_together(
        partial(UNBATCHED, f"--game spectate --rooms {rooms} --spectators {spectators}"),
        *(partial(peer, target, workload) for target in ("colyseus", "colyseus-int16", "floor")),
    )
    yield from compare(ours, colyseus, "Colyseus", max_cpu)
    yield "The send() floor, x Colyseus", floor.cpu_us / colyseus.cpu_us, None
    yield "Bytes, x Colyseus with int16", ours.bytes / packed.bytes, 0.65


def football(*, tls):
    ours, colyseus = run_together(
        partial(UNBATCHED, f"{FOOTBALL} 300", tls=tls), partial(peer, "colyseus", "w1-1x300")
    )
    yield from compare(ours, colyseus, "Colyseus", 1.2 if tls else 0.75)


def turns():
    ours, colyseus, boardgame = run_together(
        partial(playhall, TURNS), partial(peer, "colyseus", "w2"), partial(peer, "boardgame", "w2")
    )
    yield from compare(ours, colyseus, "Colyseus", 1.8)
    yield "CPU, x boardgame.io", ours.cpu_us / boardgame.cpu_us, 0.65


def real_turns():
    ours, colyseus = run_together(
        partial(playhall, TURNS.replace("turns", "atwar"), tls=True),
        partial(peer, "colyseus", "w2"),
    )
    yield from compare(ours, colyseus, "Colyseus", None)


def crowd(*, tls):
    cost = playhall(f"{FOOTBALL} 5000", tls=tls)
    yield "Frames missed", cost.report["frames_missed"], 0
    yield "Late at p99, ms", cost.report["frame_late_ms"]["p99"], 300
    yield "  Frames a second", cost.per_second, None
    yield "  Share of a core", cost.cpu_us * cost.per_second / 1e6, None
    yield "  MB", cost.mb, None


def thousand_rooms():
    cost = playhall("--game atwar --rooms 1000", tls=True)
    yield "Answer at p99, ms", cost.report["answer_ms"]["p99"], 50
    yield "  At p50, ms", cost.report["answer_ms"]["p50"], None
    yield "MB", cost.mb, 300
    yield "  Actions a second", cost.per_second, None
    yield "  Share of a core", cost.cpu_us * cost.per_second / 1e6, None


def tenfold(few, many):
    small, large = run_together(partial(UNBATCHED, few), partial(UNBATCHED, many))
    yield "CPU, x a tenth as many", large.cpu_us / small.cpu_us, 1.2


def nodes():
    """Compare one node, three nodes and a server on SQLite, with the same load on each server."""
    each = "--game turns --rooms {} --rate {}".format
    standalone, (one, its_database), (three, their_database) = run_together(
        partial(playhall, each(100, 250)),
        partial(cluster, 1, each(100, 250)),
        partial(cluster, 3, each(300, 750)),
    )
    assert abs(three.per_second / one.per_second / 3 - 1) < 0.05, (one, three)
    yield "CPU, x one node", three.cpu_us / one.cpu_us, 1.2
    yield "  One node, x SQLite", one.cpu_us / standalone.cpu_us, None
    yield "  One node, µs", one.cpu_us, None
    yield "  Three nodes, µs", three.cpu_us, None
    yield "  PostgreSQL for one, µs", its_database.cpu_us, None
    yield "  PostgreSQL for three, µs", their_database.cpu_us, None


def stored_matches():
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (filled_store(Path(scratch, str(count)), count) for count in (2_000, 20_000))
        small, large = run_together(*(partial(playhall, TURNS, data=data) for data in (few, many)))
        yield "CPU, x a tenth as many", large.cpu_us / small.cpu_us, 1.2


ROWS = {
    "1x300": partial(spectating, 1, 300, 0.65),
    "50x4": partial(spectating, 50, 4, 0.7),
    "football": partial(football, tls=False),
    "football-tls": partial(football, tls=True),
    "turns": turns,
    "atwar-tls": real_turns,
    "crowd": partial(crowd, tls=False),
    "crowd-tls": partial(crowd, tls=True),
    "1000-rooms": thousand_rooms,
    "10x-rooms": partial(tenfold, TURNS, TURNS.replace("100", "1000")),
    "10x-spectators": partial(tenfold, f"{FOOTBALL} 100", f"{FOOTBALL} 1000"),
    "10x-matches": stored_matches,
    "nodes": nodes,
}


if __name__ == "__main__":
    installed_peers()
    sys.exit(report(ROWS, sys.argv[1:]))
