"""The values that describe a tournament. They are sent and stored as they are."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Format = Literal["knockout", "league", "groups"]

MIN_ENTRANTS, MAX_ENTRANTS = 2, 128
MAX_BEST_OF = 99
FINAL, THIRD_PLACE = "final", "third place"


class TableSize(NamedTuple):
    """How many entrants play one match of a game."""

    game: str
    usual: int = 2
    most: int = 2


@dataclass(frozen=True, kw_only=True)
class Plan:
    format: Format
    games: list[TableSize]
    """A game night has several games, which take turns. Any other tournament has one."""
    best_of: int = 1
    third_place: bool = False
    """Whether the losers of the semi-finals play each other."""


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """Someone who takes part in a tournament.

    With a `player` it is a person or their program, and with a `level` one of the server's bots.
    With neither, it is one of a game's own competitors, such as a nation.
    """

    name: str
    player: str | None = None
    level: str | None = None


@dataclass(frozen=True, kw_only=True)
class MatchResult:
    seats: list[int]
    """The entrant in each seat."""
    ranks: list[int]
    score: list[int]
    match: str | None = None
    """The id under which a server keeps the replay."""


@dataclass(frozen=True, kw_only=True)
class Pairing:
    """Entrants who meet in one round, for one match or for a series. One alone has a bye."""

    number: int
    """Its index among all of the tournament's pairings."""
    round: int
    """Rounds count from 0. One begins when the one before it is over."""
    stage: str
    """Its name for people, such as "group 3", "round 2" or "semi-final"."""
    game: str
    sides: list[int]
    group: int | None = None
    """The table that it counts for. It is `None` in a knockout, and 0 in a league."""
    advancing: int = 0
    """How many sides go on, in a knockout."""
    results: list[MatchResult] = field(default_factory=list)
    forfeited: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """The place of each side. The list is empty until the pairing is decided."""

    @property
    def knockout(self) -> bool:
        return self.group is None

    @property
    def playing(self) -> list[int]:
        """The sides that have not forfeited."""
        return [side for side in self.sides if side not in self.forfeited]

    @property
    def next_seats(self) -> list[int]:
        """The entrant in each seat of the next match. Seats move round by one for each match."""
        playing = self.playing
        shift = len(self.results) % len(playing)
        return playing[shift:] + playing[:shift]

    def place_of(self, entrant: int) -> int:
        return self.places[self.sides.index(entrant)]


class Row(NamedTuple):
    """A row of a league's or a group's table. It counts pairings, except for the scores."""

    entrant: int
    played: int = 0
    won: int = 0
    drawn: int = 0
    scored: int = 0
    conceded: int = 0
    points: int = 0

    @property
    def lost(self) -> int:
        return self.played - self.won - self.drawn

    @property
    def difference(self) -> int:
        return self.scored - self.conceded
