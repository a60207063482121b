"""The two compressed forms of a match's recording. docs/authors/formats.md describes both.

A running match has an entry for each step, which is compressed against the entry before it. A
finished match is one record. Both hold each packed step byte for byte.
"""

import io
import sys
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, Protocol

import lz4.block
import msgpack

from playhall.replay import PoseRecord

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

KEYFRAME_STEPS = 256
"""An entry whose number is a multiple of this can be read without the entries before it."""
_LENGTH_BYTES = _CHECKSUM_BYTES = 4
_LZ4, _ZSTANDARD = b"4", b"z"
"""The first byte of an entry says how the rest is compressed."""
_LZ4_MOST_BYTES = 192
"""LZ4 takes a fraction of Zstandard's time. But it compresses a larger change less well, and it
cannot refer back by more than 64 KiB."""
_Option = zstd.CompressionParameter
_QUICK: dict[int, int] = {_Option.checksum_flag: 1}
_THOROUGH: dict[int, int] = {
    _Option.checksum_flag: 1,
    _Option.compression_level: 9,
    _Option.window_log: 20,
    _Option.hash_log: 17,  # These two keep the compressor within 3 MB.
    _Option.chain_log: 17,
}

UNREADABLE = (
    zstd.ZstdError,
    EOFError,
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    msgpack.UnpackException,
    lz4.block.LZ4BlockError,
)
"""The exceptions that reading a damaged recording can raise."""


class Entry(NamedTuple):
    step: bytes
    progress: bytes
    """What recovery needs besides the step's view. It is empty if the match's row has that."""


class EntryWriter:
    """Compresses the entries of one match. Call `advance` for each one that will be stored."""

    def __init__(self) -> None:
        self._previous = self._latest = b""

    def compress(self, number: int, step: bytes, progress: bytes) -> bytes:
        self._latest = plain = len(step).to_bytes(_LENGTH_BYTES) + step + progress
        previous = self._previous if number % KEYFRAME_STEPS else b""
        block: bytes = lz4.block.compress(plain, dict=previous)
        if len(block) <= _LZ4_MOST_BYTES:
            return _LZ4 + _checksum(plain) + block
        return _ZSTANDARD + _compress(plain, previous)

    def advance(self) -> None:
        self._previous = self._latest


def read_entries(entries: Iterable[bytes]) -> Iterator[Entry]:
    """Decompress consecutive entries, the first of which is a keyframe."""
    plain = b""
    for entry in entries:
        plain = _decompress_entry(entry, plain)
        end = _LENGTH_BYTES + int.from_bytes(plain[:_LENGTH_BYTES])
        yield Entry(plain[_LENGTH_BYTES:end], plain[end:])


class Recording(Protocol):
    """A match's steps and poses. Steps are decompressed one at a time, to save memory."""

    @property
    def step_count(self) -> int: ...

    def steps(self) -> Iterator[bytes]: ...

    def poses(self) -> list[PoseRecord]: ...

    def state(self) -> bytes:
        """Return the final state. It has no meaning while the match is running."""


class RowRecording:
    """The recording of a match that is still in the tables `steps` and `poses`."""

    def __init__(self, entries: list[bytes], poses: list[bytes], state: bytes) -> None:
        self.step_count = len(entries)
        self.size = len(state) + sum(map(len, [*entries, *poses]))
        self._entries, self._poses, self._state = entries, poses, state

    def steps(self) -> Iterator[bytes]:
        return (entry.step for entry in read_entries(self._entries))

    def poses(self) -> list[PoseRecord]:
        return read_pose_rows(self._poses)

    def state(self) -> bytes:
        return self._state


class Record:
    """The recording of a finished match, from the bytes that `pack_record` made."""

    def __init__(self, record: bytes) -> None:
        self.step_count, self._steps, self._state, self._poses = msgpack.unpackb(record)

    def steps(self) -> Iterator[bytes]:
        with zstd.open(io.BytesIO(self._steps)) as plain:
            yield from msgpack.Unpacker(plain, read_size=64 * 1024)

    def poses(self) -> list[PoseRecord]:
        runs = msgpack.unpackb(zstd.decompress(self._poses))
        return [pose for run in runs for pose in _unpack_run(*run)]

    def state(self) -> bytes:
        return _decompress(self._state, deque(self.steps(), maxlen=1)[0])


def pack_record(steps: Iterable[bytes], poses: Sequence[PoseRecord], state: bytes) -> bytes:
    compressor, pieces, step = zstd.ZstdCompressor(options=_THOROUGH), [], b""
    for step in steps:
        pieces.append(compressor.compress(msgpack.packb(step)))
    runs = [_pack_run(list(run)) for _, run in groupby(poses, lambda pose: len(pose.data))]
    record: bytes = msgpack.packb(
        [
            len(pieces),
            b"".join(pieces) + compressor.flush(),
            _compress(state, step),  # The last step's view is most of the state.
            zstd.compress(msgpack.packb(runs), options=_THOROUGH),
        ]
    )
    return record


def read_pose_rows(rows: Iterable[bytes]) -> list[PoseRecord]:
    return [PoseRecord(*pose) for row in rows for pose in msgpack.unpackb(row)]


def _pack_run(poses: list[PoseRecord]) -> tuple[list[int], list[int], bytes]:
    """Pack poses of one length, so that they compress well whatever the game's layout.

    Things move smoothly, so the difference of their differences is almost zero. Taking a whole
    pose as one number differences all its fields at once, and adding 128 to each byte keeps a
    small negative field from borrowing from its neighbour. The bytes are then put column by column.
    """
    width = len(poses[0].data)
    bias, modulus = int.from_bytes(b"\x80" * width), 1 << 8 * width
    changes = _differences(_differences(int.from_bytes(pose.data) for pose in poses))
    rows = b"".join(((change + bias) % modulus).to_bytes(width) for change in changes)
    columns = b"".join(rows[column::width] for column in range(width))
    return _differences(pose.tick for pose in poses), [pose.take for pose in poses], columns


def _unpack_run(tick_changes: list[int], takes: list[int], columns: bytes) -> Iterator[PoseRecord]:
    count = len(takes)
    width = len(columns) // count
    bias, modulus = int.from_bytes(b"\x80" * width), 1 << 8 * width
    changes = (int.from_bytes(columns[row::count]) - bias for row in range(count))
    data = ((value % modulus).to_bytes(width) for value in accumulate(accumulate(changes)))
    return map(PoseRecord, accumulate(tick_changes), takes, data)


def _differences(values: Iterable[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise([0, *values])]


def _decompress_entry(entry: bytes, previous: bytes) -> bytes:
    if entry[:1] == _ZSTANDARD:
        return _decompress(entry[1:], previous)
    plain: bytes = lz4.block.decompress(entry[1 + _CHECKSUM_BYTES :], dict=previous)
    if not entry.startswith(_LZ4 + _checksum(plain)):
        raise ValueError("A step does not match its checksum.")
    return plain


def _checksum(plain: bytes) -> bytes:
    return zlib.crc32(plain).to_bytes(_CHECKSUM_BYTES)


def _compress(plain: bytes, similar: bytes) -> bytes:
    return zstd.compress(plain, options=_QUICK, zstd_dict=_prefix(similar))


def _decompress(data: bytes, similar: bytes) -> bytes:
    return zstd.decompress(data, _prefix(similar))


def _prefix(similar: bytes) -> tuple[zstd.ZstdDict, int] | None:
    """Zstandard can refer back to these bytes, provided that there are at least eight."""
    return zstd.ZstdDict(similar, is_raw=True).as_prefix if len(similar) >= 8 else None
