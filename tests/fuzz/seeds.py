"""Valid inputs for each fuzz target, from which mutations start."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import msgpack

from playhall.replay import Replay

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"

MESSAGES = [
    {"type": "hello", "protocol": 1, "name": "Ada", "token": "a" * 43, "password": "p", "id": "x"},
    {"type": "create", "game": "kale", "seats": ["me"], "options": {"a": [1.5]}, "clock": 1.0},
    {"type": "act", "room": "B", "match": 1, "turn": 1, "seat": 0, "action": {"type": "pass"}},
    {"type": "reveal", "room": "B", "value": bytes(32), "id": 7},
    {"type": "pace", "room": "B", "speed": 2, "paused": True},
    {"type": "said", "room": None, "number": 1, "player": None, "name": "", "text": "Hi"},
    ["B", 1, 2, 3, 4, b"pose"],
]
ADDRESSES = [
    f"playhall://a.example:7465,[::1]:1/BCDFG?password=a%20b#{'0' * 64}",
    "tcp://127.0.0.1:80",
    " <çatı.example/bcdfg> ",
    "fe80::1%eth0",
]


@cache
def seeds(target):
    if target == "message":
        return [msgpack.packb(value) for value in MESSAGES]
    if target == "address":
        return [text.encode() for text in ADDRESSES]
    replays = map(Replay.read, sorted(FIXTURES.glob("*.playhall")))
    openings = [replace(r, steps=r.steps[:2], poses=r.poses[:2]) for r in replays]
    return [msgpack.packb(opening, default=vars) for opening in openings]
