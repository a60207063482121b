"""Hashes and compares passwords.

A room's password is stored as its scrypt hash, which takes 32 MB and about 0.1 s to compute.
"""

import hashlib
import hmac
import secrets
import unicodedata
from dataclasses import dataclass
from typing import Self

COST = 15
"""The base-2 logarithm of scrypt's N. At a lower cost, glibc would not release the memory."""


@dataclass(frozen=True)
class PasswordHash:
    salt: bytes
    cost: int
    digest: bytes

    @classmethod
    def of(cls, password: str, like: "PasswordHash | None" = None) -> Self:
        """Hash a password. This is slow, so do not call it on the event loop.

        To check a password, pass the stored hash as `like`, which reuses its salt and cost.
        """
        salt, cost = (like.salt, like.cost) if like else (secrets.token_bytes(16), COST)
        digest = hashlib.scrypt(
            _normalise(password),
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
    """Compare two plain-text passwords in constant time. This is for those that are not stored."""
    return hmac.compare_digest(_normalise(given), _normalise(wanted))


def _normalise(password: str) -> bytes:
    """Encode a password in Unicode's NFC form.

    An accented letter is typed as one character on some systems, and as two on others.
    """
    return unicodedata.normalize("NFC", password).encode(errors="surrogateescape")
