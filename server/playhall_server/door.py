"""Who may come into a room."""

import hmac
import secrets
from typing import Self

from typing_extensions import TypedDict

from playhall.errors import Refused


class DoorRecord(TypedDict):
    salt: bytes
    digest: bytes | None
    admitted: list[str]
    removed: list[str]


class Door:
    """A password lets a player in once and for all, until they are removed."""

    def __init__(self, password: str | None) -> None:
        self._salt = secrets.token_bytes(16)
        self._digest = self._hash(password) if password else None
        self._admitted: set[str] = set()
        self._removed: set[str] = set()

    @property
    def private(self) -> bool:
        return self._digest is not None

    def admit(self, player: str, password: str | None) -> None:
        """Raise `Refused` unless the player may come in."""
        if player in self._removed:
            raise Refused("removed", "The owner has removed you from that room.")
        if self._digest is None or player in self._admitted:
            return
        if not password:
            raise Refused("password_needed", "That room has a password. Ask its owner for it.")
        if not hmac.compare_digest(self._hash(password), self._digest):
            raise Refused("wrong_password", "That is not the room's password.")
        self._admitted.add(player)

    def audience(self) -> str | None:
        """Who may see its matches later, with spaces between; `None` for anyone."""
        return " ".join(sorted(self._admitted - self._removed)) if self.private else None

    def record(self) -> DoorRecord:
        admitted, removed = sorted(self._admitted), sorted(self._removed)
        return {
            "salt": self._salt,
            "digest": self._digest,
            "admitted": admitted,
            "removed": removed,
        }

    @classmethod
    def from_record(cls, record: DoorRecord) -> Self:
        door = cls(None)
        door._salt, door._digest = record["salt"], record["digest"]
        door._admitted, door._removed = set(record["admitted"]), set(record["removed"])
        return door

    def shut_out(self, player: str) -> None:
        self._removed.add(player)

    def _hash(self, password: str) -> bytes:
        return hmac.digest(self._salt, password.encode(), "sha256")
