"""How a match's key is made, so that nobody can choose it. docs/fair-dice.md says what this proves.

commitment    the SHA-256 of a secret or a share, in hexadecimal
key           the 32-byte BLAKE2b of the secret and then each share, in the order listed;
              with no share, the secret itself
"""

import hashlib
from dataclasses import dataclass

from playhall.dice import KEY_BYTES


@dataclass(frozen=True, kw_only=True)
class Share:
    """One player's own randomness."""

    player: str
    commitment: str
    value: bytes | None = None
    """`None` until it is revealed. One that never is, is left out of the key."""


@dataclass(frozen=True, kw_only=True)
class Commitment:
    """What everyone knows of the key before the match. The secret comes out at its end."""

    commitment: str
    shares: list[Share]
    seeded: bool = False
    """Whether the room's maker chose the secret, by giving a seed."""

    def key(self, secret: bytes) -> bytes:
        values = [share.value for share in self.shares if share.value is not None]
        if not values:
            return secret
        return hashlib.blake2b(b"".join([secret, *values]), digest_size=KEY_BYTES).digest()

    def opened_by(self, secret: bytes) -> bool:
        """Whether the secret and every share are the ones that were committed to."""
        pairs = [(secret, self.commitment), *((s.value, s.commitment) for s in self.shares)]
        return all(
            value is None or (len(value) == KEY_BYTES and commit(value) == commitment)
            for value, commitment in pairs
        )


def commit(value: bytes) -> str:
    return hashlib.sha256(value).hexdigest()


Seal = Commitment
"""The first release's name for it."""
