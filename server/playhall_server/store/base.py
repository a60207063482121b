"""The rows that a store keeps, its errors, and what it needs of a database."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, Self

from playhall.errors import ErrorCode, PlayhallError
from playhall.i18n import gettext
from playhall_server.ratings import CountedResult


class StoreError(PlayhallError):
    """A store could not be opened, read or written."""

    def __init__(self, code: str, message: str, cause: str | None = None) -> None:
        super().__init__(code, message)
        self.cause = cause or message
        """The reason in words that players may see. It names no file and no host."""


class StoreDamaged(StoreError):
    """The database has found that its own files are corrupt."""


def too_new(store: object, found: int, known: int) -> StoreError:
    return StoreError(
        ErrorCode.TOO_NEW,
        gettext(
            "{store} is in store format {found}, and this Playhall reads up to {known}. It has "
            "not been touched. Update Playhall to open it.",
            store=store,
            found=found,
            known=known,
        ),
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
    """The state that was last written here. It is empty if a step or a record holds it instead."""
    result: bytes | None
    ended: float | None
    """When the match ended, in seconds since 1970."""
    audience: str | None
    """The players who may see the match, separated by spaces, or `None` for anyone."""
    unattended: bool
    """Whether no person played in it."""
    tournament: str | None = None
    """The code of the tournament that keeps it, for as long as that exists."""
    game: str = ""


class StoredMatch(NamedTuple):
    """What is needed to go on with a match."""

    match: MatchRow
    steps: list[bytes]
    """Its latest steps, each packed as in a replay."""
    progress: bytes
    """What was stored with the last step, besides the step itself."""


class StoredRoom(NamedTuple):
    row: RoomRow
    match: StoredMatch | None


class MatchPlayer(NamedTuple):
    """A row of the index that finds a player's finished matches."""

    player: str
    ended: float
    match: str
    seated: bool
    """Whether they played. If not, the match is private and they may see it."""
    seat: int | None = None
    """Their first seat, where that is known."""

    @classmethod
    def all_of(
        cls, match: str, ended: float, seated: Sequence[str | None], audience: str | None
    ) -> list[Self]:
        """Take the player in each seat, and return a row for everyone who may look the match up."""
        seats = {player: seated.index(player) for player in seated if player}
        players = seats if audience is None else dict.fromkeys(audience.split())
        return [cls(each, ended, match, each in seats, seats.get(each)) for each in players]


class TrophyRow(NamedTuple):
    player: str
    tournament: str
    """A text that is unique to the tournament, which its code is not."""
    title: str
    place: int
    entrants: int
    ended: float
    private: bool


BanKind = Literal["ban", "newcomers", "mute"]
"""`newcomers` keeps out of an address only those who first came after the ban."""


class Ban(NamedTuple):
    subject: str
    """The banned player's id, or the banned address or range."""
    name: str
    """The name that the player had when they were banned."""
    reason: str
    until: float | None
    """When the ban ends, in seconds since 1970, or `None` for never."""
    kind: BanKind = "ban"
    since: float = 0.0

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
    """Each is a match's id, the step's number, and its compressed entry."""
    poses: list[tuple[str, int, bytes]] = field(default_factory=list)
    """Each is a match's id, the last tick in the blob, and a blob of poses."""
    records: dict[str, bytes] = field(default_factory=dict)
    """By id, the whole recordings of matches that were played in the background."""
    released: list[str] = field(default_factory=list)
    """The codes of tournaments whose matches so far may be pruned, as a deleted one's may."""
    players: list[MatchPlayer] = field(default_factory=list)
    played_in: set[str] = field(default_factory=set)
    """The rooms whose matches this batch writes to."""
    values: dict[str, bytes | None] = field(default_factory=dict)
    """Data that belongs to no room, by key. It is stored in the table `notes`."""
    counted_results: list[CountedResult] = field(default_factory=list)
    """Each is counted, unless its match is missing or has been counted already."""
    trophies: list[TrophyRow] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.rooms or self.played_in or self.values)


class StoreSize(NamedTuple):
    on_disk: int
    """The bytes that the store takes up, with the unused space inside it."""
    free: int | None
    """The bytes that are free on its disk, where that can be known."""


class Database(Protocol):
    """A connection to SQLite or PostgreSQL. Its methods block, and raise `StoreError`."""

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run a statement, in which each `?` stands for a value, and return its rows."""

    def many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run a statement once for each row of values."""

    def snapshot(self) -> AbstractContextManager[None]:
        """Open a transaction whose queries all see the store as it was at one moment."""

    def size(self) -> StoreSize: ...

    def used_bytes(self) -> int:
        """Return the size that `max_store_mb` limits, which falls as soon as a match is deleted."""

    def faults(self) -> list[str]:
        """Run the database's own checks, and describe what they find."""

    def close(self) -> None: ...
