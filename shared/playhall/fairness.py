"""The commit-reveal scheme that makes a match's key, so that nobody can choose that key.

docs/players/fair-dice.md says what the scheme proves.

commitment    the SHA-256 of a secret or a share, in hexadecimal
key           the 32-byte BLAKE2b of the secret and then each share, in the order listed;
              with no share, the secret itself
"""

import hashlib
from dataclasses import dataclass

from playhall.dice import KEY_BYTES


@dataclass(frozen=True, kw_only=True)
class Share:
    """The random bytes that one player contributes to the key."""

    player: str
    commitment: str
    value: bytes | None = None
    """This is `None` until the share is revealed. An unrevealed share is left out of the key."""


@dataclass(frozen=True, kw_only=True)
class Commitment:
    """What is public about the key during a match. The server's secret is revealed at the end."""

    commitment: str
    shares: list[Share]
    seeded: bool = False
    """Whether the room's creator chose the secret, by giving a seed."""

    def key(self, secret: bytes) -> bytes:
        values = [share.value for share in self.shares if share.value is not None]
        if not values:
            return secret
        return hashlib.blake2b(b"".join([secret, *values]), digest_size=KEY_BYTES).digest()

    def opened_by(self, secret: bytes) -> bool:
        """Return whether the secret and every revealed share match their commitments."""
        pairs = [(secret, self.commitment), *((s.value, s.commitment) for s in self.shares)]
        return all(
            value is None or (len(value) == KEY_BYTES and commit(value) == commitment)
            for value, commitment in pairs
        )


def commit(value: bytes) -> str:
    return hashlib.sha256(value).hexdigest()


Seal = Commitment
"""An alias of `Commitment`, kept for programs that were written for release 1.0."""
