"""Who may enter a room: its password, and the players whom its owner has removed."""

from typing import Self

from typing_extensions import TypedDict

from playhall.errors import ErrorCode, Refused
from playhall_server.passwords import PasswordHash


class AccessRecord(TypedDict):
    """A `RoomAccess` as it is stored."""

    password: PasswordHash | None
    admitted: list[str]
    removed: list[str]


class RoomAccess:
    """A player who has given the password once is not asked for it again."""

    def __init__(self, password: PasswordHash | None) -> None:
        self.password = password
        self._admitted: set[str] = set()
        self._removed: set[str] = set()

    @property
    def private(self) -> bool:
        return self.password is not None

    def needs_password(self, player: str) -> bool:
        return self.private and player not in self._admitted

    def admit(self, player: str, tried: PasswordHash | None) -> None:
        """Raise `Refused` unless the player may come in."""
        if player in self._removed:
            raise Refused(ErrorCode.REMOVED, "The owner has removed you from that room.")
        if self.password is None or player in self._admitted:
            return
        if not tried:
            raise Refused(
                ErrorCode.PASSWORD_NEEDED, "That room has a password. Ask its owner for it."
            )
        if not tried.matches(self.password):
            raise Refused(ErrorCode.WRONG_PASSWORD, "That is not the room's password.")
        self._admitted.add(player)

    def remove(self, player: str) -> None:
        """Keep a player out from now on."""
        self._removed.add(player)

    def allowed_players(self) -> str | None:
        """Return who may see the room's matches, separated by spaces, or `None` for anyone."""
        return " ".join(sorted(self._admitted - self._removed)) if self.private else None

    def record(self) -> AccessRecord:
        admitted, removed = sorted(self._admitted), sorted(self._removed)
        return {"password": self.password, "admitted": admitted, "removed": removed}

    @classmethod
    def from_record(cls, record: AccessRecord) -> Self:
        access = cls(record["password"])
        access._admitted, access._removed = set(record["admitted"]), set(record["removed"])
        return access
