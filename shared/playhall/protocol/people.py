"""The messages about people: profiles, challenges, and carrying an identity elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from playhall.protocol.fields import RequestId

__all__ = ["ChallengeInfo", "Challenges", "Identity", "Profile", "Standing", "Tally", "Trophy"]


@dataclass(frozen=True)
class Tally:
    """A count of matches by their outcome."""

    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.won + other.won, self.drawn + other.drawn, self.lost + other.lost)


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A player's place on one game's ladder."""

    rating: int
    provisional: bool
    rank: int
    """The place from 1, or 0 while the rating is provisional."""
    played: int
    won: int
    history: Sequence[int]
    """The rating before the oldest match that is remembered, and then after each one."""


@dataclass(frozen=True, kw_only=True)
class Trophy:
    """One of the first three places in a tournament."""

    title: str
    place: int
    entrants: int
    ended: float
    """The end time, in seconds since 1970."""


@dataclass(frozen=True, kw_only=True)
class Profile:
    """What the hall knows of a player, or of one of its bots."""

    type: Literal["profile"] = "profile"
    id: RequestId = None
    player: str
    name: str
    kind: Literal["person", "program", "bot"]
    online: bool
    since: float | None
    """When they first came, in seconds since 1970."""
    ratings: dict[str, Standing]
    """Their standing in each game in which they have a rated match."""
    record: dict[str, Tally]
    """Their matches by game, rated or not."""
    head_to_head: Tally
    """Their matches against you, as they went for them."""
    against_bots: dict[str, dict[str, Tally]]
    """Their matches by game, and then by the level of the bot."""
    trophies: list[Trophy]
    """The latest come first."""


@dataclass(frozen=True, kw_only=True)
class ChallengeInfo:
    """A challenge to you. Accept it by joining its room."""

    room: str
    player: str
    name: str
    game: str
    clock: float
    rated: bool


@dataclass(frozen=True, kw_only=True)
class Challenges:
    """All the challenges that wait for your answer. It is sent whenever they change."""

    type: Literal["challenges"] = "challenges"
    challenges: list[ChallengeInfo]


@dataclass(frozen=True, kw_only=True)
class TransferCode:
    """The answer to `transfer`."""

    type: Literal["code"] = "code"
    id: RequestId = None
    code: str


@dataclass(frozen=True, kw_only=True)
class Identity:
    """The answer to `redeem`: what to `connect` with, to be the player who made the code."""

    type: Literal["identity"] = "identity"
    id: RequestId = None
    name: str
    token: str
