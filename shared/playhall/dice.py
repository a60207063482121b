"""Seeded random numbers, which anyone who has the key can reproduce.

Draw number `n` (from 0) of the stream `name` is the 8-byte BLAKE2b digest of `"{name}:{n}"`, keyed
with the match's 32-byte key and read as a big-endian integer. Only a draw advances a stream, and
streams are independent, so nothing that one seat does can change the rolls of another.
"""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")

KEY_BYTES = 32
_DRAW_BYTES = 8
_FLOAT_BITS = 53


def key_from_seed(seed: int) -> bytes:
    """Return the key of a match that was created with a seed."""
    return blake2b(f"seed:{seed}".encode(), digest_size=KEY_BYTES).digest()


class Stream:
    """A sequence of random draws. Each method makes one draw; `shuffled` makes one per item."""

    def __init__(self, key: bytes, name: str, drawn: int = 0) -> None:
        self._prefix = blake2b(f"{name}:".encode(), key=key, digest_size=_DRAW_BYTES)
        self._key, self._name = key, name
        self.drawn = drawn

    def __reduce__(self) -> tuple[type["Stream"], tuple[bytes, str, int]]:
        """Let a match be pickled for another process, which a hash in progress cannot be."""
        return type(self), (self._key, self._name, self.drawn)

    def _draw(self) -> int:
        digest = self._prefix.copy()
        digest.update(b"%d" % self.drawn)
        self.drawn += 1
        return int.from_bytes(digest.digest())

    def below(self, bound: int) -> int:
        """Return an integer from 0 to `bound - 1`. The modulo bias is under `bound / 2**64`."""
        return self._draw() % bound

    def between(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def roll(self) -> int:
        """Roll a six-sided die."""
        return 1 + self._draw() % 6

    def fraction(self) -> float:
        """Return a float from 0 up to, but not including, 1."""
        return (self._draw() >> (8 * _DRAW_BYTES - _FLOAT_BITS)) / (1 << _FLOAT_BITS)

    def uniform(self, low: float, high: float) -> float:
        """Return a float from `low` up to `high`."""
        return low + (high - low) * self.fraction()

    def chance(self, probability: float) -> bool:
        """Return `True` with this probability, from 0 to 1."""
        return self.fraction() < probability

    def choice(self, items: Sequence[T]) -> T:
        """Return one of the items, each as likely as any other."""
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Return a new list of the items, in a random order."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


class Dice:
    """All the random streams of one match. The rules draw from them; bots and clients cannot."""

    def __init__(self, key: bytes, drawn: Mapping[str, int] | None = None) -> None:
        self.key = key
        self._streams = {name: Stream(key, name, count) for name, count in (drawn or {}).items()}

    def stream(self, name: str) -> Stream:
        """Return the stream with this name. Drawing from one never changes another."""
        if name not in self._streams:
            self._streams[name] = Stream(self.key, name)
        return self._streams[name]

    def seat(self, seat: int) -> Stream:
        """Return the stream that this seat rolls."""
        return self.stream(f"seat{seat}")

    @property
    def table(self) -> Stream:
        """The stream for draws that belong to no seat, such as the deal or who starts."""
        return self.stream("table")

    def drawn(self) -> dict[str, int]:
        """Return the number of draws made from each stream. With the key, it is the whole state."""
        return {name: stream.drawn for name, stream in self._streams.items() if stream.drawn}

    def derive(self, purpose: str) -> int:
        """Return a seed for some other generator. It reveals nothing about any stream."""
        digest = blake2b(purpose.encode(), key=self.key, digest_size=16, person=b"derive")
        return int.from_bytes(digest.digest())
