"""Who may enter a room: its password, and the players whom its owner has removed."""

from collections.abc import Collection
from typing import Self

from typing_extensions import TypedDict

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall_server.passwords import PasswordHash

PLAYERS_REMEMBERED = 256
"""A room remembers this many of the players whom it let in, and as many of those removed."""


class AccessRecord(TypedDict):
    """A `RoomAccess` as it is stored."""

    password: PasswordHash | None
    admitted: list[str]
    removed: list[str]


class RoomAccess:
    """A room's password and its lists of players. Whoever gave the password is not asked again."""

    def __init__(self, password: PasswordHash | None) -> None:
        self.password = password
        self._admitted: dict[str, None] = {}
        self._removed: dict[str, None] = {}
        """Both are in order, with the oldest first."""

    @property
    def private(self) -> bool:
        return self.password is not None

    def needs_password(self, player: str) -> bool:
        return self.private and player not in self._admitted

    def admit(
        self, player: str, tried: PasswordHash | None, keep: Collection[str | None] = ()
    ) -> None:
        """Raise `Refused` unless the player may come in. Those in `keep` are never forgotten."""
        if player in self._removed:
            raise Refused(ErrorCode.REMOVED, gettext("The owner has removed you from that room."))
        if self.password is None or player in self._admitted:
            return
        if not tried:
            raise Refused(
                ErrorCode.PASSWORD_NEEDED,
                gettext("That room has a password. Ask its owner for it."),
            )
        if not tried.matches(self.password):
            raise Refused(ErrorCode.WRONG_PASSWORD, gettext("That is not the room's password."))
        self._admitted[player] = None
        if len(self._admitted) > PLAYERS_REMEMBERED:
            del self._admitted[next(each for each in self._admitted if each not in keep)]

    def is_removed(self, player: str) -> bool:
        return player in self._removed

    def remove(self, player: str) -> None:
        """Keep a player out from now on."""
        self._admitted.pop(player, None)
        self._removed[player] = None
        if len(self._removed) > PLAYERS_REMEMBERED:
            del self._removed[next(iter(self._removed))]

    def allowed_players(self) -> str | None:
        """Return who may see the room's matches, separated by spaces, or `None` for anyone."""
        return (
            " ".join(sorted(self._admitted.keys() - self._removed.keys())) if self.private else None
        )

    def record(self) -> AccessRecord:
        admitted, removed = list(self._admitted), list(self._removed)
        return {"password": self.password, "admitted": admitted, "removed": removed}

    @classmethod
    def from_record(cls, record: AccessRecord) -> Self:
        access = cls(record["password"])
        access._admitted = dict.fromkeys(record["admitted"])
        access._removed = dict.fromkeys(record["removed"])
        return access
