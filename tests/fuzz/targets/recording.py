"""The store's compressed recordings: a running match's entries, and a finished one's record.

Damage raises one of `UNREADABLE`, for which the server reports the match and goes on.
"""

import msgpack

from playhall.replay import PoseRecord
from playhall_server.store.recording import (
    UNREADABLE,
    EntryWriter,
    Record,
    RowRecording,
    pack_record,
    zstd,
)

_LONG = bytes(range(256))
"""This is too much for LZ4, so its entry is in Zstandard."""
STEPS = [msgpack.packb([number, view]) for number, view in enumerate([b"a", b"ab", _LONG, _LONG])]
POSES = [PoseRecord(1, 0, b"\0\1"), PoseRecord(2, 0, b"\0\3"), PoseRecord(3, 1, b"abc")]


def seeds():
    writer, entries = EntryWriter(), []
    for number, step in enumerate(STEPS):
        entries.append(writer.compress(number, step, b"progress"))
        writer.advance()
    record = pack_record(STEPS, POSES, b"state")
    *others, poses = msgpack.unpackb(record)
    return [
        record,
        msgpack.packb([entries, [msgpack.packb(POSES)], b"state"]),
        msgpack.packb([*others, msgpack.unpackb(zstd.decompress(poses))]),
    ]


def read(data):
    """Read the data as a record, as rows, and as a record whose poses are not yet compressed.

    The last form is needed because no mutation survives Zstandard's checksum.
    """
    return sum(_is_whole(form, data) for form in (Record, _rows, _with_plain_poses)) > 0


def _is_whole(form, data):
    try:
        recording = form(data)
        pack_record(recording.steps(), recording.poses(), recording.state())
    except UNREADABLE:
        return False
    return True


def _rows(data):
    return RowRecording(*msgpack.unpackb(data))


def _with_plain_poses(data):
    *others, poses = msgpack.unpackb(data)
    return Record(msgpack.packb([*others, zstd.compress(msgpack.packb(poses))]))
