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
    """To make a packer costs more than most messages do, so each thread keeps one."""

    def __init__(self) -> None:
        self.packer = msgpack.Packer(default=vars)


_packers = _Packers()


def pack(value: object) -> bytes:
    """Plain data as msgpack. A dataclass or a model in it becomes a map of its fields."""
    return _packers.packer.pack(value)


def encode(message: object) -> bytes:
    body = pack(message)
    return len(body).to_bytes(PREFIX_BYTES) + body


class Decoder:
    """Collects bytes as they come, and gives out whole values."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._buffer = bytearray()

    def feed(self, data: bytes | bytearray) -> Iterator[object]:
        """Every value that is now complete. After `Invalid` the stream is beyond repair."""
        self.add(data)
        return self._values()

    def add(self, data: bytes | bytearray) -> None:
        self._buffer += data

    @property
    def buffered(self) -> int:
        return len(self._buffer)

    @property
    def ready(self) -> bool:
        """Whether `take` has a value. A message that is too long is refused on its prefix."""
        if len(self._buffer) < PREFIX_BYTES:
            return False
        if (length := int.from_bytes(self._buffer[:PREFIX_BYTES])) > self._max_bytes:
            limit = self._max_bytes // 1024
            raise Invalid(
                ErrorCode.TOO_LARGE, f"A message has at most {limit} KiB, not {length} bytes."
            )
        return len(self._buffer) >= PREFIX_BYTES + length

    def take(self) -> object:
        end = PREFIX_BYTES + int.from_bytes(self._buffer[:PREFIX_BYTES])
        body = self._buffer[PREFIX_BYTES:end]
        del self._buffer[:end]
        return _unpack(body)

    def _values(self) -> Iterator[object]:
        while self._buffer and self.ready:
            yield self.take()


def _unpack(body: bytearray) -> object:
    try:
        return msgpack.unpackb(body)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        reason = "text that is not UTF-8" if isinstance(error, UnicodeError) else "invalid msgpack"
        raise Invalid(
            ErrorCode.MALFORMED, f"The message is malformed: it holds {reason}."
        ) from None
