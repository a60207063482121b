"""Turns messages into bytes and back.

length    4 bytes, big-endian
value     that many bytes: one msgpack value
"""

import threading
from collections.abc import Iterator

import msgpack

from playhall.errors import ErrorCode, Invalid

PREFIX_BYTES = 4


class _Packers(threading.local):
    """One msgpack packer for each thread. Creating one costs more than packing most messages."""

    def __init__(self) -> None:
        self.packer = msgpack.Packer(default=vars)


_packers = _Packers()


def pack(value: object) -> bytes:
    """Encode a value as msgpack. A dataclass or a model in it becomes a map of its fields."""
    return _packers.packer.pack(value)


def encode(message: object) -> bytes:
    """Return the message as msgpack, after its length prefix."""
    body = pack(message)
    return len(body).to_bytes(PREFIX_BYTES) + body


def encode_with(fields: dict[str, object], name: str, packed: bytes) -> bytes:
    """Encode a message with one more field, whose value is msgpack already."""
    head = pack(fields | {name: None})[:-1]  # The `None` is the last byte.
    return b"".join([(len(head) + len(packed)).to_bytes(PREFIX_BYTES), head, packed])


def pack_list(items: list[bytes]) -> bytes:
    """Return the msgpack list of some values that are msgpack already."""
    return _packers.packer.pack_array_header(len(items)) + b"".join(items)


def decode(data: bytes) -> object:
    """Return the value of data that is exactly one message, or raise `Invalid`."""
    if int.from_bytes(data[:PREFIX_BYTES]) != len(data) - PREFIX_BYTES:
        raise Invalid(ErrorCode.MALFORMED, "The data is not exactly one message.")
    return _unpack(data[PREFIX_BYTES:])


class Decoder:
    """A buffer that collects received bytes and returns complete values."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._buffer = bytearray()

    def feed(self, data: bytes | bytearray) -> Iterator[object]:
        """Add data, and iterate over the complete values. After `Invalid`, close the stream."""
        self.add(data)
        return self._values()

    def add(self, data: bytes | bytearray) -> None:
        self._buffer += data

    @property
    def buffered(self) -> int:
        return len(self._buffer)

    @property
    def ready(self) -> bool:
        """Whether `take` has a value. Raises `Invalid` as soon as a prefix exceeds the limit."""
        if len(self._buffer) < PREFIX_BYTES:
            return False
        if (length := int.from_bytes(self._buffer[:PREFIX_BYTES])) > self._max_bytes:
            limit = self._max_bytes // 1024
            raise Invalid(
                ErrorCode.TOO_LARGE, f"A message has at most {limit} KiB, not {length} bytes."
            )
        return len(self._buffer) >= PREFIX_BYTES + length

    def take(self) -> object:
        """Remove and decode the next value. Call this only when `ready` is true."""
        end = PREFIX_BYTES + int.from_bytes(self._buffer[:PREFIX_BYTES])
        body = self._buffer[PREFIX_BYTES:end]
        del self._buffer[:end]
        return _unpack(body)

    def _values(self) -> Iterator[object]:
        while self._buffer and self.ready:
            yield self.take()


def _unpack(body: bytes | bytearray) -> object:
    try:
        return msgpack.unpackb(body)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        reason = "text that is not UTF-8" if isinstance(error, UnicodeError) else "invalid msgpack"
        raise Invalid(
            ErrorCode.MALFORMED, f"The message is malformed: it holds {reason}."
        ) from None
