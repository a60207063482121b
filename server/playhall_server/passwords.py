"""A room's password is kept as its scrypt hash, which takes 32 MB and a tenth of a second."""

import hashlib
import hmac
import secrets
import unicodedata
from dataclasses import dataclass
from typing import Self

COST = 15
"""The base-2 logarithm of scrypt's N. With any less, glibc would keep the memory afterwards."""


@dataclass(frozen=True)
class PasswordHash:
    salt: bytes
    cost: int
    digest: bytes

    @classmethod
    def of(cls, password: str, like: "PasswordHash | None" = None) -> Self:
        """Slow: call it off the loop. To try a password, hash it `like` the right one."""
        salt, cost = (like.salt, like.cost) if like else (secrets.token_bytes(16), COST)
        digest = hashlib.scrypt(
            _as_typed_anywhere(password),
            salt=salt,
            n=1 << cost,
            r=8,
            p=1,
            maxmem=2048 << cost,
            dklen=32,
        )
        return cls(salt, cost, digest)

    def matches(self, other: "PasswordHash") -> bool:
        return hmac.compare_digest(self.digest, other.digest)


def same(given: str, wanted: str) -> bool:
    """For a password that the server is handed as text, and never stores."""
    return hmac.compare_digest(_as_typed_anywhere(given), _as_typed_anywhere(wanted))


def _as_typed_anywhere(password: str) -> bytes:
    """An accented letter is one character on some systems, and two on others."""
    return unicodedata.normalize("NFC", password).encode(errors="surrogateescape")
