"""A replay file, which is then verified."""

import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgpack

from playhall.errors import PlayhallError
from playhall.replay import FORMAT, MAGIC, Replay
from playhall.verify import verify

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format1"


@cache
def seeds():
    replays = map(Replay.read, sorted(FIXTURES.glob("*.playhall")))
    openings = [replace(r, steps=r.steps[:2], poses=r.poses[:2]) for r in replays]
    return [msgpack.packb(opening, default=vars) for opening in openings]


def replay_in(data):
    """Return the replay of which the data is the file or the decompressed body, if it is either.

    The second form is needed because no mutation survives zlib's checksum.
    """
    for file in (data, MAGIC + FORMAT.to_bytes(2) + zlib.compress(data, 0)):
        try:
            return Replay.from_bytes(file)
        except PlayhallError:
            continue
    return None


def read(data):
    if not (replay := replay_in(data)):
        return False
    assert "/" not in replay.file_name and len(replay.file_name.encode()) < 255
    assert verify(replay).message
    return True
