"""The messages that a server sends.

Each holds the whole state of its subject, so that a client needs no earlier one. The exceptions are
`PageChanges` and `TournamentChanges`. Those about people, predictions and tournaments have modules
of their own, and `Message` is the union of them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, cast, get_args

from pydantic import TypeAdapter, ValidationError

from playhall.errors import ErrorCode, Invalid, explain
from playhall.fairness import Commitment, Share
from playhall.game import Data, Event, Result
from playhall.i18n import gettext
from playhall.protocol.fields import Phase as Phase
from playhall.protocol.fields import RequestId as RequestId
from playhall.protocol.fields import Speed as Speed
from playhall.protocol.limits import MESSAGES_PER_SECOND
from playhall.protocol.people import Challenges, Identity, Profile, TransferCode
from playhall.protocol.predictions import OwnPredictions, PredictionTable
from playhall.protocol.shapes import ShapedAs, Tagged
from playhall.protocol.tournaments import Fixture, TournamentChanges, TournamentInfo, Tournaments
from playhall.protocol.wording import Wording, fill_wording, translatable

__all__ = [
    "Draw", "Frame", "Left", "Listing", "Lobby", "PastMatch", "Playhead", "RoomInfo", "RoomPage",
    "Rung", "Said", "Snapshot", "Update", "Welcome",
]  # fmt: skip

T = TypeVar("T")
ResultData = Annotated[Data, ShapedAs(Result)]


@dataclass(frozen=True, kw_only=True)
class GameInfo:
    """A game that the server offers."""

    key: str
    title: str
    version: int
    bots: list[str]
    quick: bool = False
    """Whether it has quick play."""
    rated: bool = False


@dataclass(frozen=True, kw_only=True)
class Person:
    """Someone who is online."""

    player: str
    """A public id, which is the same on every connection that presents the same token."""
    name: str
    bot: bool
    """Whether the client declared itself to be a program."""


@dataclass(frozen=True, kw_only=True)
class SeatInfo:
    """A seat of a room, and who plays it."""

    kind: Literal["open", "person", "bot"]
    name: str
    level: str | None = None
    """The level of the server's bot that plays the seat. On a person's seat, it is a stand-in."""
    player: str | None = None
    connection: int | None = None
    """The connection that holds the seat, or `None` while its player is away."""
    wins: int = 0
    program: bool = False
    """Whether the seat's player declared itself to be a program."""


@dataclass(frozen=True, kw_only=True)
class MatchInfo:
    """A room's running or latest match."""

    number: int
    """The match's number within its room, counted from 1."""
    names: list[str]
    """The names at the start of the match, by seat or side. They do not change if people leave."""
    id: str
    """An id that is unique among all of the server's matches."""
    seal: Commitment
    """The commitment to the key of the dice."""
    rated: bool = False
    continues_at: int | None = None
    """The step of a finished match from which this one plays on, if it does."""


@dataclass(frozen=True, kw_only=True)
class Rung:
    """A row of a leaderboard."""

    rank: int
    """The place from 1, or 0 while the rating is provisional."""
    player: str
    """The player's public id, or the level if this is one of the server's bots."""
    name: str
    kind: Literal["person", "program", "bot"]
    rating: int
    played: int
    won: int
    provisional: bool = False


@dataclass(frozen=True, kw_only=True)
class RatingChange:
    """A seat's rating before and after a match."""

    before: int
    after: int

    @property
    def gain(self) -> int:
        return self.after - self.before


@dataclass(frozen=True, kw_only=True)
class PastMatch:
    """A finished match, as the history lists it."""

    match: str
    game: str
    names: list[str]
    result: ResultData
    ended: float
    """The end time, in seconds since 1970."""
    players: Sequence[str | None] = ()
    """The id of the player in each seat, or a bot's level, where that is known."""
    changes: Sequence[RatingChange] = ()
    """Each seat's rating before and after, if the match counted."""
    continues_at: int | None = None
    """The step of another match from which this one played on, if it did."""


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A room, as the lobby shows it. A private or empty one is shown only to its players."""

    code: str
    game: str
    phase: Phase
    names: list[str]
    players: list[str]
    away: list[str]
    """The players whose seats no connection holds."""
    open_seats: int
    spectators: int
    private: bool
    exhibition: bool
    quick: bool = False
    clock: float = 0
    rated: bool = False
    seeded: bool = False
    options: Data = field(default_factory=dict)
    """Those of the game's options that differ from its defaults, unless they are long."""
    to_move: str | None = None
    """The player whose move it is, if they are away or the clock is slow."""
    turn_ends: float | None = None
    """With a slow clock, when that player's time runs out, in seconds since 1970."""
    invited: str | None = None
    """The player for whom the open seat is kept, if the room is a challenge."""
    seeking: tuple[int, float] | None = None
    """In quick play, the mean rating of those who wait, and the time at which they began to."""
    replay: bool = False
    """Whether the room plays a finished match, for people to watch together."""


@dataclass(frozen=True, kw_only=True)
class Welcome:
    """The answer to `hello`."""

    type: Literal["welcome"] = "welcome"
    id: RequestId = None
    protocol: int
    version: str
    player: str
    connection: int
    name: str
    token: str
    games: list[GameInfo]
    messages_per_second: float = MESSAGES_PER_SECOND
    addresses: Sequence[str] = ()
    """Each `host:port` at which others can reach the server, for making invites."""
    nodes: Sequence[str] = ()
    """In a hall of several servers, the `host:port` of each, with this one first."""
    features: Sequence[str] = ()
    """What the server can do that release 1.0 could not. `pages` means that it answers `browse`,
    `tournaments` that it has tournaments and predictions, and `seat_options` that each player
    may choose their own. `people` means profiles, challenges, rematch offers and reports,
    `together` that a room can play a replay, and `positions` that a match can start from a given
    position. It also lists each variant that it has, as `game.option`."""


@dataclass(frozen=True, kw_only=True)
class Nodes:
    """The hall's current nodes. It is sent when a server joins the hall or leaves it."""

    type: Literal["nodes"] = "nodes"
    nodes: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Done:
    """The answer to a request that succeeded and has no specific answer."""

    type: Literal["done"] = "done"
    id: RequestId = None
    room: str | None = None
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class Error:
    """The answer to a refused request. If every request has an `id`, an error without one says
    why the connection is closing."""

    type: Literal["error"] = "error"
    id: RequestId = None
    code: str
    message: str
    node: str | None = None
    """The `host:port` to ask instead, if the code is `elsewhere`."""
    wording: Wording | None = field(default=None, compare=False, repr=False)
    """The key and the parameters of `message`, by which a client can translate it."""

    def __post_init__(self) -> None:
        fill_wording(self, "message")

    @property
    def translatable(self) -> str:
        """`message`, marked so that the window shows it in the player's language."""
        return translatable(self.message, self.wording)


@dataclass(frozen=True, kw_only=True)
class Lobby:
    """The answer to `look`."""

    type: Literal["lobby"] = "lobby"
    id: RequestId = None
    rooms: list[Listing]
    people: list[Person]
    """The first few hundred of the people who are online."""
    online: int


@dataclass(frozen=True, kw_only=True)
class RoomPage:
    """The answer to `browse`: some of the lobby's rooms, with those that have open seats first."""

    type: Literal["page"] = "page"
    id: RequestId = None
    rooms: list[Listing]
    total: int
    """How many rooms match, on all pages."""
    own: list[Listing]
    """The rooms that you own or sit in, whether or not they match."""
    people: list[Person]
    """The first few hundred of the people who are online."""
    online: int
    waiting: dict[str, int]
    """How many players are waiting in quick play, by game."""
    tournaments: int = 0
    """A number that changes whenever the list of tournaments has."""


@dataclass(frozen=True, kw_only=True)
class PageChanges:
    """What has changed in the page that you follow. A field that is `None` has not changed."""

    type: Literal["changes"] = "changes"
    rooms: dict[str, Annotated[Data, ShapedAs(Listing, partly=True)] | None] | None = None
    """By code, the fields of a listing that are new or changed, or `None` if it has gone."""
    total: int | None = None
    own: list[Listing] | None = None
    people: dict[str, Annotated[Data, ShapedAs(Person, partly=True)] | None] | None = None
    """By name, in the same way as `rooms`."""
    online: int | None = None
    waiting: dict[str, int] | None = None
    tournaments: int | None = None


@dataclass(frozen=True, kw_only=True)
class Said:
    """A chat line. If `player` is `None`, it is a notice from the server."""

    type: Literal["said"] = "said"
    room: str | None
    number: int
    """A number that rises with each line of this room or lobby, so that none is shown twice."""
    player: str | None
    name: str
    text: str
    after: tuple[int, int] | None = None
    """The number of the room's latest match when this was said, and its step then."""
    removes: str | None = None
    """A player whose earlier lines the host has removed with this notice."""
    wording: Wording | None = field(default=None, compare=False, repr=False)
    """The key and the parameters of `text`, by which a client can translate it."""

    def __post_init__(self) -> None:
        fill_wording(self, "text")

    @property
    def translatable(self) -> str:
        """`text`, marked so that the window shows it in the player's language."""
        return translatable(self.text, self.wording)


@dataclass(frozen=True, kw_only=True)
class RoomInfo:
    """A room's settings, seats and members. It is sent whenever they change."""

    type: Literal["room"] = "room"
    room: str
    game: str
    options: Data
    phase: Phase
    match: MatchInfo | None
    seats: list[SeatInfo]
    spectators: list[Person]
    """The first few spectators. `watching` counts all of them."""
    watching: int
    owner: str | None
    private: bool
    exhibition: bool
    starting: bool
    """Whether play starts as soon as no seat is open."""
    repeat: bool
    paused: bool
    speed: Speed
    clock: float
    """The seconds that a person has for a turn, or 0 for no limit."""
    drawing: bool
    """Whether the seed exchange is running. The match starts once its players answer the `Draw`."""
    rated: bool = False
    """Whether the room's matches are rated, where the seats allow it."""
    quick: bool = False
    """Whether quick play created the room. It becomes an ordinary room after its first match."""
    bots_offered: bool = False
    """Whether, in quick play, any seated player may `Fill` the open seats with bots."""
    ranks: Sequence[int] = ()
    """Each seat's place in the match that has just finished."""
    fixture: Fixture | None = None
    """The room's place in a tournament, if it is one's."""
    predictions: PredictionTable | None = None
    seeded: bool = False
    """Whether the room's maker chose the seed of its dice, and so can know them."""
    unrated: str | None = None
    """In a room that is set to rated, why its running or next match does not count."""
    counted: Sequence[int] = ()
    """The seats for which a rated match counts so far: bots, and people who have moved."""
    absent: Sequence[int] = ()
    """The seats for which it can no longer count, since a bot stood in before their first move."""
    stood_in: Sequence[int] = ()
    """The seats that a bot finished for a person. Ratings and tournaments place them last."""
    pauses: Sequence[int] = ()
    """How many pauses each seat has left, in a match in which they are limited."""
    rematch: Sequence[str] = ()
    """The players who have offered or accepted a rematch."""
    invited: str | None = None
    """The player who has been challenged to take the open seat."""
    replay: bool = False
    """Whether `match` is a finished one that is being watched together. See `Playhead`."""
    unrated_wording: Wording | None = field(default=None, compare=False, repr=False)
    """The key and the parameters of `unrated`, by which a client can translate it."""

    def __post_init__(self) -> None:
        fill_wording(self, "unrated", "unrated_wording")


@dataclass(frozen=True, kw_only=True)
class Playhead:
    """Where a room is in its replay. It is sent on entering, and whenever the owner moves it.

    The server sends no steps in such a room. Each client downloads the replay, and plays it.
    """

    type: Literal["playhead"] = "playhead"
    room: str
    step: int
    seconds: float
    """How far past that step the room is, at normal speed. It may be past the replay's end."""
    paused: bool
    speed: Speed


@dataclass(frozen=True, kw_only=True)
class Update:
    """A match after one step."""

    type: Literal["update"] = "update"
    room: str
    match: int
    step: int
    tick: int
    turn: int
    seat: int | None
    """The seat whose action made this step."""
    events: Sequence[Annotated[Event, ShapedAs(Tagged)]]
    """What happened. Their fields are the game's own."""
    view: Data
    """The whole match as you may see it. Its fields are the game's own."""
    to_move: int | None
    legal: list[Annotated[Data, ShapedAs(Tagged)]]
    """The legal actions. The list is empty except for the connection that holds the seat to move.
    """
    out: list[int]
    """The seats that can no longer win, while the others play on."""
    clock: float | None
    """The seconds that are left of this turn, or `None` if no turn clock is running."""
    result: ResultData | None
    secret: bytes | None
    """The secret that `MatchInfo.seal` committed to. It is sent only with the result."""
    public_view: Data | None = None
    """In a hidden game, a connection with several seats also gets the spectators' view, to show
    between hands. Its `view` is that of its seat to move, or else of its first seat."""


@dataclass(frozen=True, kw_only=True)
class Snapshot(Update):
    """A match's current state, for a client that missed steps. `events` holds the latest few."""

    type: Literal["snapshot"] = "snapshot"  # type: ignore[assignment]
    serials: list[int]
    """The last serial that each seat used."""
    event_steps: Sequence[int] = ()
    """The step at which each of the events happened. Release 1.0 does not send it."""


@dataclass(frozen=True, kw_only=True)
class Left:
    """A notice that you are no longer in the room, with the reason."""

    type: Literal["left"] = "left"
    room: str
    code: str
    message: str
    wording: Wording | None = field(default=None, compare=False, repr=False)
    """The key and the parameters of `message`, by which a client can translate it."""

    def __post_init__(self) -> None:
        fill_wording(self, "message")

    @property
    def translatable(self) -> str:
        """`message`, marked so that the window shows it in the player's language."""
        return translatable(self.message, self.wording)


@dataclass(frozen=True, kw_only=True)
class Draw:
    """A step of the seed exchange, which asks the client for its share of the randomness.

    With no `shares`, the client answers with `Commit`. With them, it answers with `Reveal`.
    """

    type: Literal["draw"] = "draw"
    room: str
    commitment: str
    shares: list[Share] | None


@dataclass(frozen=True, kw_only=True)
class History:
    """The answer to `past`."""

    type: Literal["history"] = "history"
    id: RequestId = None
    matches: list[PastMatch]


@dataclass(frozen=True, kw_only=True)
class Chunk:
    """A part of a replay file."""

    type: Literal["chunk"] = "chunk"
    id: RequestId = None
    size: int
    """The size of the whole file, in bytes."""
    data: bytes


@dataclass(frozen=True, kw_only=True)
class Leaderboard:
    """The answer to `leaderboard`."""

    type: Literal["ladder"] = "ladder"
    id: RequestId = None
    rungs: list[Rung]


@dataclass(frozen=True, kw_only=True)
class RatingChanges:
    """The answer to `ratings`."""

    type: Literal["rerated"] = "rerated"
    id: RequestId = None
    changes: list[RatingChange]
    """One change for each seat. The list is empty if the match is unrated or not over."""


class Frame(NamedTuple):
    """A pose. It is the one message that is an array, because it is sent 20 times a second."""

    room: str
    match: int
    number: int
    """A number that rises by one with each frame. A slow client may miss some frames."""
    tick: int
    take: int
    """A number that changes at a jump. Do not blend two poses in which it differs."""
    data: bytes
    """The positions, in the game's own layout."""


Message = (
    Welcome | Nodes | Done | Error | Lobby | Said | RoomInfo | Snapshot | Update | Left
    | RoomPage | PageChanges | Draw | History | Chunk | Leaderboard | RatingChanges | Frame
    | TournamentInfo | TournamentChanges | Tournaments | OwnPredictions
    | Profile | Challenges | TransferCode | Identity | Playhead
)  # fmt: skip

Answer = (
    Done | Lobby | RoomPage | History | Chunk | Leaderboard | RatingChanges | Tournaments
    | Profile | TransferCode | Identity
)  # fmt: skip
"""The messages that answer a successful request."""

_KINDS = {kind.type: kind for kind in get_args(Message) if kind is not Frame}


def parse_message(value: object) -> Message | None:
    """Return the message that a decoded value holds, or `None` if its type is unknown."""
    if isinstance(value, list):
        return parse_part(Frame, value[: len(Frame._fields)])
    if not (isinstance(value, dict) and (kind := _KINDS.get(str(value.get("type"))))):
        return None
    try:
        message = parse_part(kind, value)
    except Invalid:  # A wording that cannot be read is dropped, since its English is enough.
        message = parse_part(kind, value | {"wording": None, "unrated_wording": None})
    return cast(Message, message)


def parse_part(kind: type[T], value: object) -> T:
    """Return a message, or a part of one, of this type. Raises `Invalid`."""
    try:
        return cast(T, _adapter(cast(type, kind)).validate_python(value))
    except ValidationError as error:
        raise Invalid(
            ErrorCode.MALFORMED,
            gettext("The server sent a bad message: {reason}", reason=explain(error)),
        ) from None


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
