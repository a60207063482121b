"""What a server sends about tournaments. Their parts are in `playhall.tournament.model`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from playhall.game import Data
from playhall.protocol.fields import Phase, RequestId
from playhall.protocol.predictions import PredictionTable
from playhall.protocol.shapes import ShapedAs
from playhall.tournament.model import Entrant, Format, Pairing, Plan, Row


@dataclass(frozen=True, kw_only=True)
class Fixture:
    """What a tournament's room is playing."""

    tournament: str
    """The tournament's code."""
    title: str
    pairing: int
    stage: str
    pacer: str | None
    """The player who may pause the match and change its speed, if anyone may."""


@dataclass(frozen=True, kw_only=True)
class LiveMatch:
    """A match of a tournament that has a room, and is not over."""

    pairing: int
    room: str
    seats: list[int]
    """The entrant in each seat."""
    begun: bool
    score: list[int]
    """The score by seat. It is empty before the start, and in a game that reports none."""
    forfeit_in: float | None
    """The seconds until a player who is away forfeits, if any is away."""


@dataclass(frozen=True, kw_only=True)
class TournamentInfo:
    """A whole tournament, for a client that has begun to follow it. Entrants go by their index."""

    type: Literal["tournament"] = "tournament"
    room: str
    """The tournament's code."""
    title: str
    organiser: str | None
    """The organiser's id, or `None` for the server's own exhibition."""
    private: bool
    plan: Plan
    preset: str | None
    entrants: list[Entrant]
    phase: Phase
    round: int
    in_break: bool
    """Whether the round has yet to begin, so that it can still be predicted."""
    skipping: Literal["round", "end"] | None
    """How far the organiser has asked for it to be played at full speed, if at all."""
    starts_in: float | None
    """The seconds until the tournament or the round begins by itself, if it will."""
    pairings: list[Pairing]
    live: list[LiveMatch]
    featured: list[int]
    """The pairings of this round that have no people, and are played live all the same."""
    tables: list[list[Row]]
    ranks: list[int]
    still_in: list[int]
    withdrawn: list[int]
    predictions: PredictionTable | None
    """This is `None` in a seeded tournament, which takes no predictions."""
    following: int

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def entrants_of(self, player: str) -> list[int]:
        return [number for number, each in enumerate(self.entrants) if each.player == player]

    def live_match(self, pairing: int) -> LiveMatch | None:
        return next((each for each in self.live if each.pairing == pairing), None)

    def live_match_of(self, player: str) -> LiveMatch | None:
        """Return the match in which this player has a seat now."""
        own = set(self.entrants_of(player))
        return next(
            (each for each in self.live if own.intersection(self.pairings[each.pairing].playing)),
            None,
        )


@dataclass(frozen=True, kw_only=True)
class TournamentChanges:
    """What has changed in a tournament that you follow."""

    type: Literal["progress"] = "progress"
    room: str
    fields: Annotated[Data, ShapedAs(TournamentInfo, partly=True)]
    """The fields of `TournamentInfo` that have a new value, except for `pairings`."""
    pairings: list[Pairing]
    """The pairings that are new or have changed."""


@dataclass(frozen=True, kw_only=True)
class TournamentListing:
    """A tournament, as the lobby shows it."""

    code: str
    title: str
    games: list[str]
    format: Format
    phase: Phase
    stage: str
    """The name of the round that is being played, or an empty text if none is."""
    entrants: int
    people: int
    """How many of the entrants are people or their programs."""
    for_people: bool
    """Whether people can enter it, as opposed to a game's own competitors."""
    created: float
    """The time at which it was made, in seconds since 1970."""
    winner: str | None
    private: bool
    exhibition: bool
    yours: bool = False
    """Whether you organise it or have entered it."""


@dataclass(frozen=True, kw_only=True)
class Tournaments:
    """The answer to `tournaments`, with those that can be entered first."""

    type: Literal["tournaments"] = "tournaments"
    id: RequestId = None
    tournaments: list[TournamentListing]
