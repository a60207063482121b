"""Builds replay files from stored matches, and keeps the latest few for their downloads."""

import zlib
from typing import NamedTuple

import msgpack

from playhall.game import AnyGame
from playhall.protocol.framing import pack
from playhall.replay import FORMAT, MAGIC, MAX_BYTES, PoseRecord, StepRecord, unpacked_size
from playhall_server.store import MatchRow
from playhall_server.store.recording import Recording

CACHE_BYTES = 16 * 1024 * 1024
UNUSED_SECONDS = 120.0
_MOST_STEP_BYTES = MAX_BYTES - 1024 * 1024
_NIL = msgpack.packb(None)
_PACKER = msgpack.Packer()


class ReplayKey(NamedTuple):
    match: str
    extent: tuple[int, int] | None
    """How far a running match had got. It is `None` for a finished one, which never changes."""


class ReplayCache:
    """Holds up to `CACHE_BYTES` of replays, and in any case the one that was last added.

    Adding a replay also drops those that nobody has asked for in `UNUSED_SECONDS`.
    """

    def __init__(self) -> None:
        self.size = 0
        self._replays: dict[ReplayKey, tuple[bytes, float]] = {}
        """Each replay and the time of its last use, with the least recently used first."""

    def get(self, key: ReplayKey, now: float) -> bytes | None:
        if key not in self._replays:
            return None
        replay, _ = self._replays.pop(key)
        self._replays[key] = replay, now
        return replay

    def add(self, key: ReplayKey, replay: bytes, now: float) -> None:
        for other, (old, used) in list(self._replays.items()):
            full = self.size + len(replay) > CACHE_BYTES
            if full or other == key or now - used >= UNUSED_SECONDS:
                del self._replays[other]
                self.size -= len(old)
        self._replays[key] = replay, now
        self.size += len(replay)


def build_replay(row: MatchRow, recording: Recording, game: AnyGame | None) -> bytes:
    """Return a replay file. The steps are copied one at a time, without being unpacked.

    An unfinished replay lacks whatever could give a seat's secrets away: the secret of the dice,
    the actions, and what spectators are not shown of events. Without the `game`, that is all.
    """
    poses = recording.poses()
    count, last = _steps_that_fit(recording, poses)
    if count < recording.step_count:
        poses = [pose for pose in poses if pose.tick <= last.tick]
    compressor, pieces = zlib.compressobj(), [MAGIC, FORMAT.to_bytes(2)]

    def write(*parts: bytes) -> None:
        pieces.append(compressor.compress(b"".join(parts)))

    state = msgpack.unpackb(recording.state()) if last.result else None
    header = _with_version(row.header, state["match"]["version"]) if state else row.header
    write(_PACKER.pack_map_header(4), msgpack.packb("header"), header)
    write(msgpack.packb("steps"), _PACKER.pack_array_header(count))
    for _, step in zip(range(count), recording.steps(), strict=False):
        write(step if last.result else _public_part(step, game))
    secret = state["secret"] if state else None
    write(*map(msgpack.packb, ("poses", poses, "secret", secret)))
    return b"".join([*pieces, compressor.flush()])


def _with_version(header: bytes, version: int) -> bytes:
    """Mark a match that ended under newer rules than it began, so that no client runs it again."""
    fields = msgpack.unpackb(header)
    if fields["version"] >= version:  # A variant raises the version in the header.
        return header
    marked: bytes = msgpack.packb(fields | {"version": version, "upgraded_from": fields["version"]})
    return marked


def _steps_that_fit(recording: Recording, poses: list[PoseRecord]) -> tuple[int, StepRecord]:
    """Return how many steps a replay can hold, and the last of them.

    That is all of them, unless the match was played before store format 2 limited its size.
    """
    count, last, bytes_left = 0, b"", _MOST_STEP_BYTES - len(msgpack.packb(poses))
    for step in recording.steps():
        if (bytes_left := bytes_left - unpacked_size(step)) < 0 and count:
            break
        count, last = count + 1, step
    return count, StepRecord(*msgpack.unpackb(last))


def _public_part(step: bytes, game: AnyGame | None) -> bytes:
    if game and not game.hides_events:
        return _without_action(step)
    record = StepRecord(*msgpack.unpackb(step))
    return pack(
        record._replace(action=None, events=game.events_for(record.events, None) if game else [])
    )


def _without_action(step: bytes) -> bytes:
    unpacker = msgpack.Unpacker()
    unpacker.feed(step)
    unpacker.read_array_header()
    for _ in range(StepRecord._fields.index("action")):
        unpacker.skip()
    start = unpacker.tell()
    unpacker.skip()
    return step[:start] + _NIL + step[unpacker.tell() :]
