"""Who may come into a room."""

from typing import Self

from typing_extensions import TypedDict

from playhall.errors import ErrorCode, Refused
from playhall_server.passwords import PasswordHash


class AccessRecord(TypedDict):
    password: PasswordHash | None
    admitted: list[str]
    removed: list[str]


class RoomAccess:
    """A password lets a player in once and for all, until they are removed."""

    def __init__(self, password: PasswordHash | None) -> None:
        self.password = password
        self._admitted: set[str] = set()
        self._removed: set[str] = set()

    @property
    def private(self) -> bool:
        return self.password is not None

    def asks(self, player: str) -> bool:
        """Whether this player needs the password."""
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

    def audience(self) -> str | None:
        """Who may see its matches later, with spaces between; `None` for anyone."""
        return " ".join(sorted(self._admitted - self._removed)) if self.private else None

    def record(self) -> AccessRecord:
        admitted, removed = sorted(self._admitted), sorted(self._removed)
        return {"password": self.password, "admitted": admitted, "removed": removed}

    @classmethod
    def from_record(cls, record: AccessRecord) -> Self:
        door = cls(record["password"])
        door._admitted, door._removed = set(record["admitted"]), set(record["removed"])
        return door

    def shut_out(self, player: str) -> None:
        self._removed.add(player)
