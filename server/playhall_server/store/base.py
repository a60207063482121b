"""The interface of a store. It keeps rooms and matches as blobs, and does not look into them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from playhall.errors import ErrorCode, PlayhallError
from playhall_server.ratings import RatedResult, Rating


class StoreError(PlayhallError):
    """A store could not be opened, read or written."""

    def __init__(self, code: str, message: str, cause: str | None = None) -> None:
        super().__init__(code, message)
        self.cause = cause or message
        """The reason in words that players may see. It names no file and no host."""


def too_new(store: object, found: int, known: int) -> StoreError:
    return StoreError(
        ErrorCode.TOO_NEW,
        f"{store} is in store format {found}, and this Playhall reads up to {known}. It has not "
        "been touched. Update Playhall to open it.",
    )


class RoomRow(NamedTuple):
    summary: bytes
    """The part of the room that stays in memory while it is unloaded."""
    record: bytes
    match: str | None


class MatchRow(NamedTuple):
    room: str
    header: bytes
    state: bytes
    """The latest state, including the secret of the dice."""
    result: bytes | None
    ended: float | None
    """When the match ended, in seconds since 1970."""
    audience: str | None
    """The players who may see the match, separated by spaces, or `None` for anyone."""
    unattended: bool
    """Whether no person played in it."""


class StoredMatch(NamedTuple):
    match: MatchRow
    steps: list[bytes]
    poses: list[bytes]


class Ban(NamedTuple):
    subject: str
    """The banned player's id, or the banned address."""
    name: str
    """The name that the player had when they were banned."""
    reason: str
    until: float | None
    """When the ban ends, in seconds since 1970, or `None` for never."""

    def holds(self, now: float) -> bool:
        return self.until is None or now < self.until


@dataclass
class Batch:
    """Writes that happen together or not at all."""

    number: int
    rooms: dict[str, RoomRow | None] = field(default_factory=dict)
    """`None` deletes a room. An unfinished match is deleted once no room refers to it."""
    matches: dict[str, MatchRow] = field(default_factory=dict)
    steps: list[tuple[str, int, bytes]] = field(default_factory=list)
    poses: list[tuple[str, int, bytes]] = field(default_factory=list)
    """Each is a match's id, the last tick in the blob, and a blob of poses."""
    values: dict[str, bytes | None] = field(default_factory=dict)
    """Data that belongs to no room, by key."""
    rated_results: list[RatedResult] = field(default_factory=list)
    """Each is applied to the ratings, unless its match is missing or has been rated already."""

    def __bool__(self) -> bool:
        return bool(self.rooms or self.matches or self.values)


class Store(ABC):
    """Its methods block, are called one at a time from any thread, and raise `StoreError`."""

    instant: bool = False
    """Whether no call ever waits for a disk or a network, so that none needs a thread."""
    UNATTENDED_KEPT: ClassVar[int] = 50

    @abstractmethod
    def write(self, batch: Batch) -> None:
        """Write a batch, and return once it would survive a power cut."""

    @abstractmethod
    def summaries(self) -> dict[str, bytes]:
        """Return every room's summary by its code, the most recently changed first."""

    @abstractmethod
    def room(self, code: str) -> RoomRow | None:
        """Claim a room for loading. Return `None` if it is missing or another node has it."""

    @abstractmethod
    def match(self, match: str, last_steps: int | None = None) -> StoredMatch | None:
        """Return a match. With `last_steps`, it has only that many steps, and no poses."""

    @abstractmethod
    def finished(self, player: str, most: int) -> list[MatchRow]:
        """Return the finished matches that the player may see, the latest first."""

    @abstractmethod
    def ratings(self, game: str, best: int, players: Sequence[str]) -> list[Rating]:
        """Return the `best` highest ratings and those of these players, in no order."""

    @abstractmethod
    def ratings_above(self, game: str, mean: float) -> int: ...

    @abstractmethod
    def rating_changes(self, match: str) -> list[tuple[int, int]]:
        """Return each seat's points before and after a match."""

    @abstractmethod
    def get_value(self, name: str) -> bytes | None:
        """Return the value that is stored under a key, such as the lobby's chat."""

    @abstractmethod
    def bans(self) -> list[Ban]: ...

    @abstractmethod
    def change_bans(self, add: Sequence[Ban], remove: Sequence[str]) -> None: ...

    @abstractmethod
    def quarantine(self, code: str) -> None:
        """Move a room that cannot be loaded to a table where it and its match are kept."""

    @abstractmethod
    def prune(self, ended_before: float) -> int:
        """Delete a few old matches, and return how many.

        A match is old if it ended before this time, or if no person played in it and it is not
        among the latest `UNATTENDED_KEPT` of its kind.
        """

    @abstractmethod
    def close(self) -> None: ...
