"""What a store must do. It keeps rooms and matches as blobs, which it does not look into."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from playhall.errors import ErrorCode, PlayhallError
from playhall_server.ratings import RatedResult, Rating


class StoreError(PlayhallError):
    """The store could not do it."""

    def __init__(self, code: str, message: str, cause: str | None = None) -> None:
        super().__init__(code, message)
        self.cause = cause or message
        """Fit for players to read: it names no file and no host."""


def too_new(store: object, found: int, known: int) -> StoreError:
    return StoreError(
        ErrorCode.TOO_NEW,
        f"{store} is in store format {found}, and this Playhall reads up to {known}. It has not "
        "been touched. Update Playhall to open it.",
    )


class RoomRow(NamedTuple):
    summary: bytes
    """All that is kept in memory while the room rests."""
    record: bytes
    match: str | None


class MatchRow(NamedTuple):
    room: str
    header: bytes
    state: bytes
    """The latest, with the secret."""
    result: bytes | None
    ended: float | None
    """In seconds since 1970."""
    audience: str | None
    """The players who may see it, with spaces between; `None` for anyone."""
    unattended: bool


class StoredMatch(NamedTuple):
    match: MatchRow
    steps: list[bytes]
    poses: list[bytes]


class Ban(NamedTuple):
    subject: str
    """A player's id, or an address."""
    name: str
    """Who it was aimed at."""
    reason: str
    until: float | None
    """In seconds since 1970; `None` is for ever."""

    def holds(self, now: float) -> bool:
        return self.until is None or now < self.until


@dataclass
class Batch:
    """Writes that happen together or not at all."""

    number: int
    rooms: dict[str, RoomRow | None] = field(default_factory=dict)
    """`None` deletes a room. A match that is unfinished goes when its room no longer names it."""
    matches: dict[str, MatchRow] = field(default_factory=dict)
    steps: list[tuple[str, int, bytes]] = field(default_factory=list)
    poses: list[tuple[str, int, bytes]] = field(default_factory=list)
    """Each is a match, the last tick in the blob, and the blob."""
    notes: dict[str, bytes | None] = field(default_factory=dict)
    decisions: list[RatedResult] = field(default_factory=list)
    """Each is applied to the ratings, unless its match is not there or has been rated already."""

    def __bool__(self) -> bool:
        return bool(self.rooms or self.matches or self.notes)


class Store(ABC):
    """Its methods block, are called one at a time from any thread, and raise `StoreError`."""

    instant: bool = False
    """Whether no call ever waits for a disk or a network, so that none needs a thread."""
    UNATTENDED_KEPT: ClassVar[int] = 50

    @abstractmethod
    def write(self, batch: Batch) -> None:
        """Returns once it would survive a power cut."""

    @abstractmethod
    def summaries(self) -> dict[str, bytes]:
        """Of every room, the latest to have changed first."""

    @abstractmethod
    def room(self, code: str) -> RoomRow | None:
        """To wake it. `None` if it is not there, or another server of the hall has it."""

    @abstractmethod
    def match(self, match: str, last_steps: int | None = None) -> StoredMatch | None:
        """With `last_steps`, only that many of the latest, and no poses."""

    @abstractmethod
    def finished(self, player: str, most: int) -> list[MatchRow]:
        """Those that the player may see, the latest first."""

    @abstractmethod
    def ratings(self, game: str, best: int, players: Sequence[str]) -> list[Rating]:
        """So many of the best, and those of these players, in no order."""

    @abstractmethod
    def ratings_above(self, game: str, mean: float) -> int: ...

    @abstractmethod
    def rating_changes(self, match: str) -> list[tuple[int, int]]:
        """Each seat's points, before and after."""

    @abstractmethod
    def note(self, name: str) -> bytes | None: ...

    @abstractmethod
    def bans(self) -> list[Ban]: ...

    @abstractmethod
    def change_bans(self, add: Sequence[Ban], remove: Sequence[str]) -> None: ...

    @abstractmethod
    def set_aside(self, code: str) -> None:
        """Keep a room that cannot be loaded, and its match, where nothing will touch them."""

    @abstractmethod
    def prune(self, ended_before: float) -> int:
        """Delete a few matches that are older than this, or that have no person in them and are
        not among the latest `UNATTENDED_KEPT`. Returns how many."""

    @abstractmethod
    def close(self) -> None: ...
